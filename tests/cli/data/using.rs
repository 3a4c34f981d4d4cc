//! Measuring and training on sets.

use serde_json::json;

use super::Desk;

pub const QUICK: &str = "train sft --set sft.epochs=1 --set sft.rehearsal=0 --set run.validation_episodes=0";

#[test]
fn saved_episodes_are_imported_and_score_their_own_policy_perfectly() {
    let desk = Desk::new();
    for (task, policy) in [("notes.open", "expert"), ("contacts.add", "expert"), ("notes.add", "noop")] {
        desk.run(&format!("run {task} --policy {policy} --out saved/{task}/episode.zip")).expect(0, &[]);
    }
    desk.write("saved/photos.zip", "PK");
    let counts =
        desk.run("data import saved --from page --out set --json").expect(0, &["photos.zip: not an episode"]).json();
    assert_eq!((&counts["episodes"], &counts["damaged"]), (&json!(3), &json!(1)));

    let [expert, noop] =
        ["expert", "noop"].map(|it| desk.run(&format!("eval --data set --policy {it} --json")).expect(0, &[]).json());
    let steps = counts["steps"].as_f64().unwrap() - 1.0;
    assert_eq!(
        (expert["steps"].as_f64(), &expert["strict_accuracy"], &expert["left_out"]),
        (Some(steps), &json!(1.0), &json!(1))
    );
    assert_eq!((noop["step_accuracy"].as_f64(), &noop["episode_accuracy"]), (Some(2.0 / steps), &json!(0.0)));
    desk.run("eval --data set --instructions low").expect(1, &["instruction of its own"]);
}

#[test]
fn evaluation_takes_the_test_part_and_either_level_of_instruction() {
    let desk = Desk::with_android_control();
    let figures = |flags: &str| desk.run(&format!("eval --data {flags} --json")).expect(0, &[]).json();
    assert_eq!(
        [&figures("ac")["steps"], &figures("ac --validation")["steps"], &figures("ac/train")["steps"]],
        [2, 1, 10]
    );
    // "Tap Hat" and "Go back" need no training beyond single steps.
    assert_eq!(figures("ac --instructions low --policy single-step")["step_accuracy"], 1.0);
    assert_eq!(figures("ac/train --instructions low --episodes 2")["steps"], 9);
    assert!(
        desk.run("eval --data ac --policy noop").expect(0, &["in `test`"]).stdout.contains("Right in 0.0% of 2 steps")
    );
    desk.run("eval --data ac --split app").expect(2, &["cannot be used with"]);
}

#[test]
fn a_run_is_resumed_only_with_the_demonstrations_that_it_had() {
    let desk = Desk::with_android_control();
    desk.run(&format!("{QUICK} --data ac --out run")).expect(0, &[]);
    // As a run is that was stopped in its first stage.
    std::fs::remove_dir_all(desk.path("run/sft")).unwrap();
    desk.run("train --out run --resume --data low:ac").expect(1, &["another value of tasks.demonstrations"]);
    desk.run("run notes.open --policy expert --out ac/more.zip").expect(0, &[]);
    desk.run("train --out run --resume").expect(1, &["other demonstrations"]);
    std::fs::remove_file(desk.path("ac/more.zip")).unwrap();
    desk.run("train --out run --resume").expect(0, &["Done"]);
}

#[test]
fn training_takes_mixtures_and_never_the_test_part() {
    let desk = Desk::with_android_control();
    let examples = |out: &str| {
        let record = crate::train::metrics(&desk.path(out)).into_iter().find(|it| it["event"] == "examples").unwrap();
        record["steps"].as_u64().unwrap() + record["inexpressible"].as_u64().unwrap()
    };
    // The 10 steps of `train`, and a Finish for each episode. 9 have an instruction of their own.
    desk.run(&format!("{QUICK} --data ac --out one")).expect(0, &["held-out loss"]);
    desk.run(&format!("{QUICK} --data ac --data low:ac --out both")).expect(0, &[]);
    desk.run(&format!("{QUICK} --data ac=0.25 --data low:ac=0.75 --out weighted"))
        .expect(0, &["which make 6 of each epoch"]);
    assert_eq!(["one", "both", "weighted"].map(examples), [12, 12 + 9, 12 + 3 * 9]);

    desk.write("settings/mix.toml", "[tasks]\ndemonstrations = ['../ac=1', 'expert=1']\ntemplates = ['notes.open']");
    desk.run(&format!("{QUICK} --config settings/mix.toml --out mixed")).expect(0, &["2 episodes, which make 20"]);
    desk.run("train sft --out mixed --resume").expect(0, &["finished already"]);

    desk.run(&format!("{QUICK} --data ac/test --out no")).expect(1, &["kept for validation or for the test"]);
    // A copy knows its part, and one that does not is known by its twin.
    desk.write("copies/mine.zip", desk.read("ac/test/20002.zip"));
    desk.run(&format!("{QUICK} --data copies --out no")).expect(1, &["kept for validation or for the test"]);
    std::fs::remove_file(desk.path("shards/splits.json")).unwrap();
    desk.run("data import shards --from androidcontrol --out unsorted").expect(0, &[]);
    desk.write("copies/train/twin.zip", desk.read("unsorted/20002.zip"));
    assert_eq!(
        desk.run("data check copies --json").expect(0, &["twin.zip: it is a copy of"]).json()["parts"],
        json!({"test": 2})
    );
    desk.run(&format!("{QUICK} --data ac=0 --out no")).expect(1, &["a weight is above 0"]);
    desk.run(&format!("{QUICK} --data ac=1e9 --data low:ac --out no")).expect(1, &["these weights make an epoch of"]);
    assert!(!desk.path("no").exists());
}
