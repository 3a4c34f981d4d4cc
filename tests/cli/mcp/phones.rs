//! A phone behind adb.

use std::sync::mpsc;

use serde_json::json;
use tapwright_adbd::Trouble;
use tapwright_agent::{Action, Episode};

use super::client::Client;
use super::episodes::stored;
use super::expert::{episodes, repeat};
use crate::phones::lab::Lab;
use crate::phones::model::Mock;

#[test]
fn a_task_is_done_and_judged_through_adb() {
    let lab = Lab::new(1);
    let types = |episode: &Episode| episode.steps.iter().any(|it| matches!(it.decision.action, Action::Type { .. }));
    let episode = episodes().find(types).unwrap();
    let server = || lab.command(&format!("mcp --phone adb:{} --out e.zip", lab.serial(0)));
    let plain = repeat(&episode, server(), |_| {});
    assert_eq!(stored(lab.path("e.zip")).success, Some(true));

    // These dumps have the status bar and the keyboard too, and this phone reacts late.
    lab.write("u2.jar", b"PK\x05\x06");
    lab.phones[0].inject(Trouble::Slow);
    let mut with_all_windows = server();
    with_all_windows.arg("--overwrite").env("TAPWRIGHT_UIAUTOMATOR2", "u2.jar");
    assert_eq!(repeat(&episode, with_all_windows, |_| {}), plain);
    assert!(stored(lab.path("e.zip")).end.dump.xml().contains("com.android.systemui"));
}

#[test]
fn an_id_is_refused_after_the_user_has_changed_the_screen() {
    let lab = Lab::new(1);
    let mut client = Client::of(lab.command("mcp --phone adb"));
    client.call("launch", json!({ "app": "Settings" }));
    let (id, _) = client.line("click");
    lab.shell("input keyevent KEYCODE_HOME");
    client.refused("tap", json!({ "element": id }), &["changed since you read it", "<screen app=\"Home\">"]);
    client.close().expect(0, &[]);
}

#[test]
fn the_phone_may_come_late_and_go_away_for_a_while() {
    let mut lab = Lab::new(0);
    let mut client = Client::of(lab.command("mcp --phone adb --out e.zip"));
    client.refused("look", json!({}), &["no phone"]);
    lab.add_phone(|_| {});
    client.call("launch", json!({ "app": "Clock" }));
    lab.adb(&["disconnect", &lab.serial(0)]);
    client.refused("key", json!({ "key": "home" }), &[]);
    lab.adb(&["connect", &lab.serial(0)]);
    assert!(client.call("key", json!({ "key": "home" })).contains("<screen app=\"Home\">"));
    client.close().expect(0, &["each call will look for the phone again"]);
    assert_eq!(stored(lab.path("e.zip")).end.app.as_deref(), Some("Home"));

    lab.add_phone(|_| {});
    lab.run("mcp --phone adb:all").expect(2, &["only one phone"]);
}

#[test]
fn a_cancelled_task_stops_and_the_next_answer_has_the_whole_screen() {
    let (asked, is_asked) = mpsc::channel();
    let (go_on, may_go_on) = mpsc::channel();
    let model = Mock::model(move |_| {
        asked.send(()).unwrap();
        may_go_on.recv().unwrap();
        r#"do(action="Launch", app="Settings")"#.to_owned()
    });
    let lab = Lab::new(1);
    let mut client = Client::of(lab.command(&format!("mcp --phone adb --policy {}", model.name())));
    let id = client.send("tools/call", json!({ "name": "run_task", "arguments": { "task": "Open settings" } }));
    is_asked.recv().unwrap();
    client.notify("notifications/cancelled", json!({ "requestId": id }));
    // The protocol is served while the phone is busy.
    for _ in 0..2 {
        assert!(client.request("ping", json!({}))["result"].is_object());
    }
    go_on.send(()).unwrap();
    assert!(client.call("wait_for", json!({ "text": "Settings" })).contains("<screen app=\"Home\">"));
    client.close().expect(0, &[]);
}
