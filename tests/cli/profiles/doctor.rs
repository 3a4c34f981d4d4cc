//! `tapwright doctor --policy`, with models that each have one way of answering, however they are asked.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tapwright_engine::probe::{ProbeConfig, probe};
use tapwright_engine::{Hooks, PolicyConfig};

use crate::phones::lab::Lab;
use crate::phones::model::{Mock, Request};

/// The label in the task, if the request has one.
fn label(request: &Request) -> Option<String> {
    Some(request.body.split_once(r#"Tap \""#)?.1.split_once(r#"\""#)?.0.to_owned())
}

/// The middle of each element that is asked for, in the screen's pixels. It is learnt from the `general` list.
static PLACES: LazyLock<HashMap<String, [f64; 2]>> = LazyLock::new(|| {
    let places = Arc::new(Mutex::new(HashMap::new()));
    let learnt = places.clone();
    let reader = Mock::model(move |request| {
        let Some(label) = label(request) else { return String::new() };
        let body: Value = serde_json::from_str(&request.body).unwrap();
        let mut lines = body["messages"][1]["content"].as_str().unwrap().lines().map(str::trim);
        let line = lines.find(|line| line.starts_with('[') && line.contains(&label)).unwrap();
        let edges: [f64; 4] = serde_json::from_str(&line[..=line.find(']').unwrap()]).unwrap();
        learnt.lock().unwrap().insert(label, [0, 1].map(|axis| (edges[axis] + edges[axis + 2]) / 2.0));
        format!(r#"do(action="Tap", element={edges:?})"#)
    });
    let line = verdict(&reader, "--text-only --coordinates screen-pixels", 0);
    assert!(line.starts_with("ok") && line.contains("4 of 4 replies parse and 4 of 4 taps land"), "{line}");
    places.lock().unwrap().clone()
});

/// A model that takes the screen to be this large, and writes `X` and `Y` into `form`.
fn pointing(form: &'static str, [width, height]: [f64; 2]) -> Mock {
    let places = &*PLACES;
    Mock::model(move |request| {
        let [x, y] = label(request).map_or([0.0; 2], |label| places[&label]);
        let [x, y] = [x * width / 1080.0, y * height / 2400.0].map(|it| it.round().to_string());
        form.replace('X', &x).replace('Y', &y)
    })
}

#[track_caller]
fn verdict(model: &Mock, flags: &str, code: i32) -> String {
    let report = Lab::new(0).run(&format!("doctor --policy {} {flags}", model.name()));
    assert_eq!(report.code, code, "{}", report.stdout);
    assert!(report.stdout.lines().any(|line| line.starts_with("ok") && line.contains("the server has parrot")));
    report.stdout.lines().find(|line| line.contains(" replies ")).expect(&report.stdout).to_owned()
}

const DO: &str = r#"do(action="Tap", element=[X,Y])"#;
const UI_TARS: &str = "Thought: There.\nAction: click(start_box='(X,Y)')";
const MAI_UI: &str = r#"<thinking>There.</thinking>
<tool_call>{"name":"mobile_use","arguments":{"action":"click","coordinate":[X,Y]}}</tool_call>"#;
const GUI_OWL: &str = r#"Action: Tap it.
<tool_call>{"name": "mobile_use", "arguments": {"action": "click", "coordinate": [X, Y]}}</tool_call>"#;

#[test]
fn it_names_the_flags_that_make_a_model_s_taps_land() {
    for (form, size, flags) in [
        (DO, [670.0, 1490.0], "--profile general --coordinates image-pixels"),
        (DO, [1080.0, 2400.0], "--profile general --coordinates screen-pixels"),
        (MAI_UI, [999.0; 2], "--profile maiui --coordinates thousandths"),
        (UI_TARS, [1092.0, 2408.0], "--profile uitars --coordinates image-pixels"),
        (UI_TARS, [1000.0; 2], "--profile uitars --coordinates thousandths"),
    ] {
        let model = pointing(form, size);
        let line = verdict(&model, "", 1);
        assert!(line.starts_with("BROKEN") && line.contains(&format!("mend it with {flags}: 4 of 4")), "{line}");
        // The replies point the way, so at most three rounds are needed.
        assert!(model.requests().iter().filter_map(label).count() <= 12);
        assert!(verdict(&model, flags, 0).starts_with("ok"));
    }
}

#[test]
fn a_model_that_passes_in_another_s_profile_is_told_of_its_own() {
    let line = verdict(&pointing(GUI_OWL, [1000.0; 2]), "--profile qwen3vl --text-only", 0);
    assert!(line.starts_with("ok") && line.contains("like a model of --profile guiowl"), "{line}");
}

#[test]
fn no_flags_are_named_for_a_model_that_cannot_point() {
    let line = verdict(&Mock::model(|_| DO.replace(['X', 'Y'], "500")), "--text-only", 1);
    assert!(line.contains("4 of 4 replies parse and 0 of 4 taps land") && line.contains("no other flags"), "{line}");
    let line = verdict(&Mock::model(|_| "I see a \u{1b}[2J phone.".to_owned()), "--text-only", 1);
    assert!(line.contains("0 of 4 replies parse") && !line.contains('\u{1b}'), "{line}");
}

#[test]
fn a_server_s_refusal_is_reported() {
    let (lab, parrot) = (Lab::new(0), Mock::saying(&[""]));
    let blind = Mock::new(|request| match request.body.contains("image_url") {
        true => (400, json!({ "error": { "message": "this model does not support image input" } })),
        false => (200, json!({ "choices": [{ "message": { "content": "" } }] })),
    });
    for (name, words) in [(parrot.name().replace("parrot", "crow"), "parrot"), (blind.name(), "--text-only")] {
        let report = lab.run(&format!("doctor --policy {name}")).expect(1, &["1 of the checks"]).stdout;
        assert!(report.lines().any(|line| line.starts_with("BROKEN   model") && line.contains(words)), "{report}");
    }
}

#[test]
fn a_model_that_never_answers_is_not_waited_for() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut config = ProbeConfig::new(PolicyConfig::named(format!("openai:http://{}#m", silent.local_addr().unwrap())));
    (config.time_limit, config.policy.prompt.text_only) = (Duration::from_millis(300), true);
    let report = probe(&config, &Hooks::default()).unwrap();
    assert!(report.is_cut_short && report.given.replies == 0 && !report.given.passes(), "{report:?}");
}
