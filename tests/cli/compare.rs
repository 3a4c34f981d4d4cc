//! `tapwright compare`.

use std::fs;

use serde_json::json;

use crate::phones::lab::Lab;

fn evaluate(lab: &Lab, flags: &str) {
    lab.run(&format!("eval --template launcher.open notes.open {flags}")).expect(0, &[]);
}

#[test]
fn episodes_are_paired_by_their_task() {
    let lab = Lab::new(0);
    evaluate(&lab, "--policy noop --episodes 6 --out noop");
    evaluate(&lab, "--policy expert --episodes 4 --out expert");
    let report = lab.run("compare noop expert --json").expect(0, &[]).json();
    let figures = ["episodes", "difference", "gained", "lost", "only_a", "only_b"].map(|name| &report[name]);
    assert_eq!(json!(figures), json!([4, 1.0, 4, 0, 2, 0]));
    assert!((0.2..0.5).contains(&report["confidence_interval"][0].as_f64().unwrap()), "{report}");
    assert_eq!(report["settings"], json!({ "policy": ["noop", "expert"] }));
    assert!(report["changed"].as_array().unwrap().iter().all(|it| it["gained"] == true && it["cause"].is_string()));

    let text = lab.run("compare expert noop").expect(0, &[]).stdout;
    assert!(text.starts_with("lost    launcher.open-") && text.contains("B - A: -100.0 points"), "{text}");
    assert_eq!(lab.run("compare noop noop --json").json()["changed"], json!([]));

    // Neither a copy, nor a damaged file, nor an episode of `run` counts.
    let file = fs::read_dir(lab.path("expert")).unwrap().map(|it| it.unwrap().path()).min().unwrap();
    fs::copy(file, lab.path("expert/best.zip")).unwrap();
    lab.write("expert/cut.zip", "PK");
    lab.run("run notes.open --policy noop --out expert/mine.zip").expect(0, &[]);
    assert_eq!(lab.run("compare noop expert --json").expect(0, &["cut.zip is left out"]).json(), report);
}

#[test]
fn folders_that_cannot_be_compared_say_why() {
    let lab = Lab::new(0);
    evaluate(&lab, "--policy noop --episodes 1 --out first");
    evaluate(&lab, "--policy expert --episodes 1 --seed 1 --out second");
    lab.run("compare first second").expect(1, &["share no episode", "--seed is 0 in one and 1 in the other"]);
    lab.run("compare first .").expect(1, &[". holds no evaluation"]);
    lab.run("compare first nowhere").expect(1, &["cannot read nowhere"]);
    lab.run("compare first").expect(2, &["<B>"]);
}
