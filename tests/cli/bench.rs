//! `tapwright bench`. Times depend on the machine and the build, so only sizes are judged here.

use serde_json::Value;

use crate::support::{json_of, tapwright};

#[test]
fn memory_grows_in_step_with_the_nodes() {
    let run = tapwright(&["bench", "prune", "clean.xml", "dollar-in-tag.xml", "--json", "--millis", "0"]);
    let report: Value = serde_json::from_str(&run.expect(0, &["left out 1 file"]).stdout).unwrap();
    assert_eq!(report["files"], 1);
    assert!(report["ratio_to_roxmltree"].as_f64().unwrap() > 0.0);
    let rows = report["scaling"].as_array().unwrap();
    assert_eq!(rows.len(), 4);
    for row in rows {
        assert!((5.0..=12.0).contains(&row["memory_ratio"].as_f64().unwrap()), "{row}");
    }
}

#[test]
fn inputs_that_cannot_be_compared_are_an_error() {
    tapwright(&["bench", "prune", "empty.txt"]).expect(1, &["nothing to compare"]);
}

#[test]
fn a_thousand_phones_take_under_a_megabyte_each_and_write_dumps_of_a_real_size() {
    let report = json_of(&["bench", "sim", "--json", "--millis", "0"]);
    assert_eq!(report["phones"], 1000);
    for kind in [&report, &report["described"]] {
        assert!((10_000..1_000_000).contains(&kind["bytes_per_phone"].as_u64().unwrap()), "{report}");
        let [median, worst] = ["median_reset_ms", "worst_reset_ms"].map(|name| kind[name].as_f64().unwrap());
        assert!(0.0 < median && median <= worst, "{report}");
    }
    assert!(report["described_ratio_xml"].as_f64().unwrap() > 0.0);
    assert!(report["median_xml_bytes"].as_u64().unwrap() >= 15 * 1024, "{report}");
    assert!(["xml", "pixels"].iter().all(|path| report[format!("steps_per_second_{path}")].as_f64().unwrap() > 0.0));
}

#[test]
fn every_everyday_wording_has_a_task_that_the_expert_does_and_doing_nothing_does_not() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/everyday.jsonl");
    for (policy, rate) in [("expert", 1.0), ("noop", 0.0)] {
        let report = json_of(&["bench", "wordings", file, "--policy", policy, "--json"]);
        for group in ["en", "zh"].map(|name| &report["groups"][name]) {
            assert_eq!((&group["episodes"], &group["success_rate"]), (&100.into(), &rate.into()), "{report}");
        }
    }
}

#[test]
fn training_is_timed_without_pytorch_too() {
    let run = tapwright(&["bench", "train", "--json", "--rounds", "1", "--python", "no-such-python"]);
    let report: Value = serde_json::from_str(&run.expect(0, &["PyTorch is left out"]).stdout).unwrap();
    assert!(report["training"]["tapwright"].as_f64().unwrap() > 0.0 && report["training"]["ratio"].is_null());
}

/// The command fails if the two disagree on the steps' log-probabilities.
#[test]
#[ignore = "needs PYTHON to be a Python with torch and safetensors"]
fn the_pytorch_twin_is_the_same_model() {
    let report = json_of(&["bench", "train", "--json", "--rounds", "1", "--python", &std::env::var("PYTHON").unwrap()]);
    assert!(["training", "inference"].iter().all(|work| report[work]["pytorch"].as_f64().unwrap() > 0.0), "{report}");
}
