//! `tapwright bench prune`. Times depend on the machine and the build, so only the memory figures are judged here.

use serde_json::Value;

use crate::support::tapwright;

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
