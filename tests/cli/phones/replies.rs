//! What a served model's reply means, and what the model is told of its effect.

use std::fs;

use serde_json::{Value, json};
use tapwright_agent::{Action, Profile, Screenshot};
use tapwright_screen::Size;

use super::lab::Lab;
use super::model::Mock;

const SCREEN: &str = r#"<hierarchy><node bounds="[0,0][1080,2400]">
    <node text="Light" clickable="true" bounds="[0,680][1080,880]"/>
    <node text="Mint" clickable="true" bounds="[0,2100][1080,2300]"/>
</node></hierarchy>"#;

/// The text of a request's last message.
fn last_words(body: &str) -> String {
    let body: Value = serde_json::from_str(body).unwrap();
    let content = &body["messages"].as_array().unwrap().last().unwrap()["content"];
    let of_parts = || content.as_array().unwrap().iter().filter_map(|part| part["text"].as_str()).collect();
    content.as_str().map_or_else(of_parts, str::to_owned)
}

#[test]
fn coordinates_are_read_as_they_are_declared() {
    let lab = Lab::new(0);
    lab.write("screen.xml", SCREEN);
    let blank = Screenshot::from_rgb(Size { width: 1080, height: 2400 }, vec![255; 3 * 1080 * 2400]).unwrap();
    lab.write("screen.png", blank.to_png());
    let act = |numbers: &str, flags: &str| {
        let model = Mock::saying(&[format!(r#"do(action="Tap", element={numbers})"#)]);
        lab.run(&format!(
            "act --dump screen.xml --screenshot screen.png --task x --json --policy {} {flags}",
            model.name()
        ))
    };
    assert_eq!(act("[0,283,1000,366]", "").expect(0, &[]).json()["action"]["element"], json!([0, 680, 1080, 880]));
    for numbers in ["[0.5,0.325]", "[335,1366]"] {
        assert_eq!(act(numbers, "").expect(1, &["--coordinates"]).json()["action"]["name"], "Unreadable");
    }
    // The picture that is sent is 670x1490.
    let decision = act("[335,1366]", "--coordinates image-pixels").expect(0, &[]).json();
    assert_eq!((&decision["action"]["point"], &decision["label"]), (&json!([540, 2200]), &json!("Mint")));
    assert_eq!(
        act("[335,780]", "--coordinates screen-pixels").expect(0, &[]).json()["action"]["point"],
        json!([335, 780])
    );
    act("[5,5]", "--coordinates inches").expect(2, &["thousandths, image-pixels or screen-pixels"]);
    lab.run("act --dump screen.xml --task x --coordinates thousandths").expect(2, &["need --policy openai:"]);
}

#[test]
fn every_profile_is_told_that_no_app_was_opened() {
    let lab = Lab::new(1);
    for profile in Profile::ALL {
        for flags in ["--text-only", "--max-pixels 9000", "--text-only --phone adb --yes --settle 0"] {
            // The layouts differ, and the phones' words are the same for all of them.
            if flags.contains("adb") && crate::profiles::VISUAL.contains(profile) {
                continue;
            }
            let actions = [Action::Launch { app: "Fernleaf".into() }, Action::Wait, Action::Finish { message: None }];
            let model = Mock::saying(&actions.map(|action| crate::profiles::reply(*profile, action)));
            lab.run(&format!("run x --profile {profile} {flags} --policy {}", model.name())).expect(0, &[]);
            let told = |at: usize| {
                last_words(&model.requests()[at].body)
                    .contains("last action did nothing: no app is called \"Fernleaf\"")
            };
            assert_eq!([0, 1, 2].map(told), [false, true, false], "{profile} {flags}");
        }
    }
}

#[test]
fn an_export_has_the_prompts_that_the_model_got() {
    let lab = Lab::new(0);
    let replies = [r#"do(action="Launch", app="Fernleaf")"#, r#"do(action="Tap", element=[20,1100])"#];
    let (model, flags) = (Mock::saying(&replies), "--text-only --coordinates screen-pixels");
    lab.run(&format!("run x {flags} --out set/e.zip --policy {}", model.name())).expect(0, &[]);
    lab.run(&format!("data export set --to llamafactory {flags} --out lf")).expect(0, &[]);
    let samples: Vec<Value> = serde_json::from_slice(&fs::read(lab.path("lf/set.json")).unwrap()).unwrap();
    let exported = samples.iter().map(|sample| sample["messages"][1]["content"].as_str().unwrap().to_owned());
    assert_eq!(Vec::from_iter(exported), [0, 1, 2].map(|at| last_words(&model.requests()[at].body)));
    assert!(samples[1]["messages"][2]["content"].as_str().unwrap().contains("element=[20,1100,20,1100]"));
    assert!(samples[1].to_string().contains("did nothing: no app is called"));
}
