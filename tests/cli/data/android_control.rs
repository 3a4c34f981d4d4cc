//! Shards that TensorFlow and android-env wrote; see `tests/data/android_control.py`.

use std::fs;
use std::io::Read;

use serde_json::json;
use tapwright_screen::{Format, Options};

use super::{Desk, calls};
use crate::phones::lab::wait_until;
use crate::support::command;

const FIRST: &str = "shards/android_control-00000-of-00002";
const SECOND: &str = "shards/android_control-00001-of-00002";

fn unpacked(desk: &Desk, shard: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(&desk.read(shard)[..]).read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn episodes_get_their_trees_actions_instructions_and_parts() {
    let desk = Desk::with_android_control();
    let names = Vec::from_iter(desk.episodes("ac").into_iter().map(|it| it.0));
    assert_eq!(names, ["test/20002.zip", "train/0.zip", "train/7.zip", "validation/20001.zip"]);

    let search = desk.episode("ac/train/0.zip");
    let expected = [
        r#"{"name":"Launch","app":"Shop"}"#,
        r#"{"name":"Tap","element":[40,120,1040,260]}"#,
        r#"{"name":"Type","text":"red shoes"}"#,
        // On the keyboard, and not on the row that it covers.
        r#"{"name":"Tap","element":[990,2200,990,2200]}"#,
        r#"{"name":"Wait"}"#,
        r#"{"name":"Tap","element":[0,300,1080,700]}"#,
    ];
    assert_eq!(
        (calls(&search), &*search.instruction),
        (expected.map(String::from).into(), "Find red shoes in the shop")
    );
    assert_eq!(Vec::from_iter(search.steps.iter().map(|step| step.observation.has_dump()))[..2], [false, true]);
    assert_eq!((&search.steps[4].instruction, search.steps[5].point), (&None, Some((100, 420))));
    assert_eq!(search.steps[5].instruction.as_deref(), Some("Tap Red shoes"));
    assert_eq!(search.end.screenshot.unwrap().size().to_string(), "108x240");
    let pruned = search.end.dump.render(Format::Compact, &Options::default());
    for (words, is_there) in [
        ("Search", true),
        ("Socks & <image> \"XL\"", true),
        ("Café 🍵", true),
        ("12:30", false),
        ("Out of sight", false),
    ] {
        assert_eq!(pruned.contains(words), is_there, "{words} in\n{pruned}");
    }

    let expected = [
        r#"{"name":"Swipe","direction":"up","dist":"medium"}"#,
        r#"{"name":"Long Press","element":[0,1500,1080,1900]}"#,
        r#"{"name":"Back"}"#,
        r#"{"name":"Home"}"#,
    ];
    assert_eq!(calls(&desk.episode("ac/train/7.zip")), expected);
    assert_eq!(calls(&desk.episode("ac/validation/20001.zip")), [r#"{"name":"Tap","element":[900,2050,1000,2150]}"#]);

    let stats = desk.run("data stats ac --json").expect(0, &[]).json();
    assert_eq!(stats["parts"], json!({"train": 2, "validation": 1, "test": 1}));
    assert_eq!(stats["steps_with"], json!({"instruction": 12, "reasoning": 0, "screenshot": 13, "tree": 12}));
    assert_eq!((&stats["actions"]["Tap"], &stats["packages"]["org.example.shop"]), (&json!(5), &json!(12)));
    assert!(desk.run("data stats ac").stdout.starts_with("4 episode(s) with 13 step(s), in 1 app(s)"));
    assert_eq!(desk.run("data check ac --json").expect(0, &[]).json(), stats);
}

#[test]
fn a_damaged_record_is_named_by_its_place_and_the_rest_are_kept() {
    let desk = Desk::with_android_control();
    let (whole, mut first, second) = (desk.episodes("ac"), unpacked(&desk, FIRST), desk.read(SECOND));
    first[100] ^= 1;
    desk.write(FIRST, &first);
    desk.write(SECOND, &second[..second.len() - 30]);
    desk.write("shards/android_control-00002-of-00002", "<html>Access denied</html>");
    let words = [
        "00000-of-00002, record 1 (at unpacked byte 0): its checksum is wrong",
        "00001-of-00002, record 2 (at unpacked byte ",
        "the file is cut off here",
        "this is no TFRecord file",
    ];
    for present in [0, 2] {
        let counts = desk.run("data import shards --from androidcontrol --out part --json").expect(0, &words).json();
        assert_eq!(counts, json!({"episodes": 2, "steps": 5, "present": present, "damaged": 3}));
    }
    assert!(desk.episodes("part") == whole[2..]);

    // Downloaded again, the first by a browser that unpacks it.
    first[100] ^= 1;
    desk.write(FIRST, first);
    desk.write(SECOND, second);
    let run = desk.run("data import shards --from androidcontrol --out part").expect(0, &[]);
    assert!(run.stdout.ends_with("2 of them from before; 1 damaged record(s) skipped\n"), "{}", run.stdout);
    assert!(desk.episodes("part") == whole);

    desk.write("ac/train/7.zip", &whole[2].1[..500]);
    desk.run("data check ac")
        .expect(1, &["train/7.zip: not an episode, or one that was cut off", "1 episode(s) are damaged"]);
    assert_eq!(desk.run("data stats ac --json").expect(0, &["7.zip"]).json()["episodes"], 3);
    desk.run("data import shards --from androidcontrol --out ac").expect(0, &[]);
    assert!(desk.episodes("ac") == whole);
}

#[test]
fn an_import_that_is_killed_goes_on_to_the_same_set() {
    let desk = Desk::with_android_control();
    // Gzip files may be joined. Each of these takes a while, and ends with episodes of its own.
    desk.write(FIRST, [desk.read(SECOND).repeat(150), desk.read(FIRST)].concat());
    let line = ["data", "import", "shards", "--from", "androidcontrol", "--out", "again"];
    let mut child = command(&desk.path(""), &line).spawn().unwrap();
    wait_until(|| desk.path("again/test/20002.zip").exists());
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!desk.path("again/train/7.zip").exists());
    desk.run(&line.join(" ")).expect(0, &[]);
    assert!(desk.episodes("again") == desk.episodes("ac"));

    fs::remove_file(desk.path("again/train/0.zip")).unwrap();
    desk.run(&line.join(" ")).expect(0, &[]);
    assert!(desk.episodes("again") == desk.episodes("ac"));
}

#[test]
fn splits_that_come_later_take_the_test_episodes_out_of_training() {
    let desk = Desk::with_android_control();
    fs::rename(desk.path("shards/splits.json"), desk.path("splits.json")).unwrap();
    let line = "data import shards --from AndroidControl --out late";
    desk.run(line).expect(0, &["no splits.json"]);
    assert!(desk.path("late/20002.zip").exists());
    desk.run(&format!("{line} --splits splits.json")).expect(0, &[]);
    assert!(desk.episodes("late") == desk.episodes("ac"));
    // Neither no splits nor other ones bring them back.
    desk.write("other.json", r#"{"Train": [20001.0, "20002"], "val": []}"#);
    for flags in ["", "--splits other.json"] {
        desk.run(&format!("{line} {flags}")).expect(0, &[]);
        assert!(desk.episodes("late") == desk.episodes("ac"));
    }
    desk.run("data import shards --from androidcontrol --splits other.json --out few")
        .expect(0, &["2 episode(s) of the set are in none"]);
    desk.write("other.json", r#"{"train": [0], "app_unseen": [7]}"#);
    for file in [FIRST, "other.json"] {
        desk.run(&format!("{line} --splits {file}")).expect(1, &["is no splits.json"]);
    }
    desk.run("data import shards --from mobilerl --out other").expect(1, &["shards has no traces/trace.jsonl"]);
    desk.run("data import nowhere --from page --out other").expect(1, &["cannot read nowhere"]);
    assert!(!desk.path("other").exists());
}

#[test]
#[ignore = "needs TensorFlow and android-env"]
fn shards_that_tensorflow_writes_now_give_the_same_episodes_in_flat_memory() {
    let desk = Desk::with_android_control();
    desk.python("TENSORFLOW_PYTHON", "android_control.py fresh");
    desk.run("data import fresh --from androidcontrol --out new").expect(0, &[]);
    let [old, new] = ["ac", "new"].map(|set| desk.run(&format!("data check {set} --json")).expect(0, &[]).json());
    assert_eq!((old, calls(&desk.episode("ac/train/0.zip"))), (new, calls(&desk.episode("new/train/0.zip"))));

    desk.python("TENSORFLOW_PYTHON", "android_control.py large --copies 100");
    let script = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr); \
                  print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // (1024 if sys.platform == 'darwin' else 1))";
    let mut measured = std::process::Command::new("python3");
    measured.args([
        "-c",
        script,
        env!("CARGO_BIN_EXE_tapwright"),
        "data",
        "import",
        "large",
        "--from=androidcontrol",
        "--out=big",
    ]);
    let peak = measured.current_dir(desk.path("")).output().unwrap().stdout;
    let kilobytes: u64 = String::from_utf8(peak).unwrap().trim().parse().unwrap();
    assert!(
        1024 * kilobytes < desk.path("large/android_control-00000-of-00001").metadata().unwrap().len() / 2,
        "{kilobytes}"
    );
}
