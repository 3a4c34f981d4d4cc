//! The driver over a scripted shell: the commands that it sends, and what it makes of each fault.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Duration;

use pollster::block_on;
use tapwright_agent::no_effect::NO_FOCUS;
use tapwright_agent::{Action, Decision, Direction, Distance, Observation, Screenshot};
use tapwright_screen::{Dump, Rect, Size};

use crate::{AdbPhone, Capture, PhoneError, PhoneSettings, SavedKeyboard, Shell, screen_changed};

const ADB_IME: &str = "com.android.adbkeyboard/.AdbIME";
const USER_IME: &str = "com.example.keys/.Ime";
const SCREEN: Size = Size { width: 1000, height: 2000 };
const SIZE_LINE: &str = "Physical size: 1000x2000\n";
const BUTTON: Rect = Rect::new(100, 600, 300, 800);
const LABEL: &str = r#"class="android.widget.Button" text="Save" clickable="true""#;
const FIELD: &str = r#"class="android.widget.EditText" text="Old" focused="true""#;

/// Answers each command with the next reply. Once there is none, commands succeed and print nothing.
#[derive(Default)]
struct ScriptedShell {
    /// `None` is a timeout.
    replies: RefCell<VecDeque<Option<Vec<u8>>>>,
    /// The commands, and among them each call of `save_keyboard`.
    log: RefCell<Vec<String>>,
    /// While there are some, `uiautomator dump` is not needed.
    live_dumps: RefCell<VecDeque<String>>,
}

impl ScriptedShell {
    fn prints(&self, output: impl AsRef<[u8]>) -> &Self {
        self.exits(0, output)
    }

    fn exits(&self, code: u8, output: impl AsRef<[u8]>) -> &Self {
        self.replies.borrow_mut().push_back(Some([output.as_ref(), format!("#{code}\n").as_bytes()].concat()));
        self
    }

    fn open(&self, settings: PhoneSettings) -> AdbPhone<&Self> {
        let phone = block_on(AdbPhone::open(self.prints("1\nstopped\n"), settings)).unwrap();
        self.log.take();
        phone
    }

    /// A phone whose last capture showed one node with these attributes.
    fn showing(&self, attributes: &str) -> AdbPhone<&Self> {
        let mut phone = self.open(PhoneSettings::default());
        self.prints(SIZE_LINE.to_owned() + &xml(attributes));
        block_on(phone.capture(None)).unwrap();
        self.log.take();
        phone
    }
}

impl Shell for &ScriptedShell {
    type Error = PhoneError;

    async fn exec(&self, line: &str, _: Duration) -> Result<Option<Vec<u8>>, PhoneError> {
        self.log.borrow_mut().push(line.strip_suffix("; echo \"#$?\"").unwrap().to_owned());
        Ok(self.replies.borrow_mut().pop_front().unwrap_or(Some(b"#0\n".to_vec())))
    }

    fn error(&self, error: PhoneError) -> PhoneError {
        error
    }

    async fn live_dump(&self) -> Result<Option<String>, PhoneError> {
        Ok(self.live_dumps.borrow_mut().pop_front())
    }

    async fn save_keyboard(&self, keyboard: Option<&SavedKeyboard>) {
        self.log.borrow_mut().push(format!("(saved: {})", keyboard.map_or("none", |it| &it.default_ime)));
    }
}

fn xml(attributes: &str) -> String {
    let node = format!(r#"<node {attributes} bounds="[100,600][300,800]"/>"#);
    format!(
        r#"<hierarchy rotation="0"><node package="com.daymere.calendar" bounds="[0,0][1000,2000]">{node}</node></hierarchy>"#
    )
}

/// A tenth of the screen's size, with the grey that `shade` gives each row.
fn screenshot(shade: impl Fn(u32) -> u8) -> Screenshot {
    Screenshot::from_rgb(Size { width: 100, height: 200 }, (0..200).flat_map(|row| [shade(row); 300]).collect())
        .unwrap()
}

fn output(before: &str, png: &[u8], after: &str) -> Vec<u8> {
    [before.as_bytes(), png, after.as_bytes()].concat()
}

fn capture_of(outputs: &[&[u8]], require_dump: bool) -> Result<Capture, PhoneError> {
    let shell = ScriptedShell::default();
    let mut phone = shell.open(PhoneSettings { require_dump, ..PhoneSettings::default() });
    shell.prints("  mViewports=[DisplayViewport{type=INTERNAL, displayId=0, uniqueId='local:7'}]");
    for output in outputs {
        shell.prints(output);
    }
    let capture = block_on(phone.capture(Some(u32::MAX)));
    assert_eq!(shell.log.take().len(), 1 + outputs.len());
    capture
}

fn type_text(phone: &mut AdbPhone<&ScriptedShell>, text: &str) -> Result<Option<String>, PhoneError> {
    block_on(phone.perform(&Action::Type { text: text.to_owned() }))
}

#[test]
fn each_action_is_one_exact_command() {
    let swipe = |direction, distance, element| Action::Swipe { direction, distance, element };
    let shell = ScriptedShell::default();
    let mut phone = shell.showing(LABEL);
    for (action, command) in [
        (Action::Tap { element: BUTTON }, "input tap 200 700"),
        (Action::LongPress { element: BUTTON }, "input swipe 200 700 200 700 1000"),
        (Action::DoubleTap { element: BUTTON }, "input tap 200 700 & sleep 0.1; input tap 200 700"),
        (swipe(Direction::Up, Distance::Medium, None), "input swipe 500 1000 500 600 400"),
        (swipe(Direction::Down, Distance::Short, Some(BUTTON)), "input swipe 200 700 200 900 400"),
        (Action::SwipeBetween { start: BUTTON, end: Rect::new(9, 8, 9, 8) }, "input swipe 200 700 9 8 400"),
        (Action::Back, "input keyevent KEYCODE_BACK"),
        (Action::Home, "input keyevent KEYCODE_HOME"),
        (Action::Enter, "input keyevent KEYCODE_ENTER"),
    ] {
        assert_eq!(block_on(phone.perform(&action)), Ok(None));
        assert_eq!(shell.log.take(), [command]);
    }
    for action in [Action::Wait, Action::Note { message: "$(reboot)".to_owned() }, Action::Finish { message: None }] {
        assert_eq!(block_on(phone.perform(&action)), Ok(None));
    }
    assert_eq!(shell.log.take(), ["sleep 3"]);
}

#[test]
fn launch_starts_a_listed_activity_and_an_unknown_name_reaches_no_shell() {
    let intent = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER";
    let (list, listing) = (format!("cmd package query-activities --brief {intent}"), "  com.android.settings/.Main\n");
    let shell = ScriptedShell::default();
    let mut phone = shell.showing(LABEL);
    let mut launch = |app: &str| {
        shell.prints(listing);
        block_on(phone.perform(&Action::Launch { app: app.to_owned() })).unwrap()
    };
    assert_eq!(launch("settings"), None);
    let start = format!("am start -W {intent} -f 0x10200000 -n com.android.settings/.Main");
    assert_eq!(shell.log.take(), [list.as_str(), &start]);

    let refusal = launch("x; reboot");
    assert!(refusal.as_ref().unwrap().starts_with("no app is called \"x; reboot\""));
    assert_eq!(shell.log.take(), [list]);
    shell.prints(SIZE_LINE.to_owned() + &xml(LABEL));
    assert_eq!(block_on(phone.capture(None)).unwrap().observation.no_effect, refusal);
}

#[test]
fn the_users_keyboard_is_saved_before_typing_and_restored_after_it() {
    let shell = ScriptedShell::default();
    let mut phone = shell.showing(FIELD);
    shell.prints(ADB_IME).prints(USER_IME).prints(USER_IME);
    assert_eq!(type_text(&mut phone, &("好".repeat(400) + "\n😀")), Ok(None));
    assert_eq!(
        shell.log.take(),
        [
            "ime list -a -s",
            "settings get secure default_input_method",
            "ime list -s",
            &format!("(saved: {USER_IME})"),
            &format!("ime enable {ADB_IME} && ime set {ADB_IME} && sleep 1"),
            r#"dumpsys activity broadcasts | grep -E 'Action: "(ADB_INPUT_B64|android.intent.action.SCREEN_OFF)"'"#,
            "am broadcast -a ADB_CLEAR_TEXT",
            &format!("am broadcast -a ADB_INPUT_B64 --es msg {}", "5aW9".repeat(400)),
            "am broadcast -a ADB_INPUT_B64 --es msg CvCfmIA=",
            &format!("ime set {USER_IME} && ime disable {ADB_IME}"),
            "(saved: none)",
        ]
    );
}

#[test]
fn a_keyboard_that_cannot_be_restored_is_reported_and_stays_saved() {
    let shell = ScriptedShell::default();
    let mut phone = shell.showing(FIELD);
    shell.prints(ADB_IME).prints(USER_IME).prints(ADB_IME).prints("").prints("").exits(1, "").exits(1, "").exits(1, "");
    let Err(PhoneError::KeyboardNotRestored { command, .. }) = type_text(&mut phone, "a") else { panic!("no fault") };
    assert_eq!(command, format!("ime set {USER_IME}"));
    assert!(shell.log.take().ends_with(&[command.clone(), command.clone()]));

    shell.prints(ADB_IME);
    block_on(phone.restore_keyboard(None)).unwrap();
    assert_eq!(shell.log.take()[1..], [&command, "(saved: none)"]);
}

#[test]
fn a_keyboard_that_the_user_chose_after_a_lost_connection_stays() {
    let shell = ScriptedShell::default();
    let mut phone = shell.open(PhoneSettings::default());
    shell.prints("com.example.other/.Ime");
    let saved = SavedKeyboard { default_ime: USER_IME.to_owned(), adb_keyboard_enabled: false };
    block_on(phone.restore_keyboard(Some(saved))).unwrap();
    assert_eq!(shell.log.take()[1..], [&format!("ime disable {ADB_IME}"), "(saved: none)"]);
}

#[test]
fn without_adb_keyboard_ascii_is_typed_and_other_text_leaves_the_field_alone() {
    let shell = ScriptedShell::default();
    let mut phone = shell.showing(FIELD);
    assert_eq!(phone.focused_field(), Some(BUTTON));
    assert!(type_text(&mut phone, "Zoë").unwrap().unwrap().ends_with("not 'ë'"));
    assert!(type_text(&mut phone, &"a".repeat(10_001)).unwrap().unwrap().ends_with("over 10000 characters"));
    assert_eq!(shell.log.take(), ["ime list -a -s"]);

    let clear = "input keyevent 122 112 112 112";
    assert_eq!(type_text(&mut phone, "a 5%s;"), Ok(None));
    assert_eq!(shell.log.take()[1..], [clear, "input text 'a%s5%'", "input text 's;'"]);
    assert_eq!(type_text(&mut phone, ""), Ok(None));
    assert_eq!(shell.log.take()[1..], [clear]);
}

#[test]
fn backspace_is_pressed_only_where_nothing_else_clears_a_field() {
    let field =
        |attributes: &str| format!(r#"class="android.widget.MultiAutoCompleteTextView" focused="true" {attributes}"#);
    let two_lines = r#"text="a&#10;b""#;
    for (attributes, sdk, clearing) in [
        (r#"text="To" hint="To""#, "30", ""),
        (r#"text="To""#, "30", "input keyevent 122 112 112"),
        (two_lines, "33", "input keycombination 113 29; input keyevent 112"),
        (r#"password="true""#, "35", "input keycombination 113 29; input keyevent 112"),
        (two_lines, "32", "input keyevent 123 67 67 67 112 112 112"),
    ] {
        let shell = ScriptedShell::default();
        let mut phone = shell.showing(&field(attributes));
        shell.prints("").prints(sdk);
        assert_eq!(type_text(&mut phone, ""), Ok(None));
        let inputs = Vec::from_iter(shell.log.take().into_iter().filter(|command| command.starts_with("input ")));
        assert_eq!(inputs.join("; "), clearing, "{attributes} on {sdk}");
    }
}

#[test]
fn autoglms_swipes_take_one_to_two_seconds_and_a_pause_is_added_on_request() {
    let shell = ScriptedShell::default();
    let mut phone = shell.open(PhoneSettings { settle: Duration::from_millis(1500), ..PhoneSettings::default() });
    shell.prints(SIZE_LINE.to_owned() + &xml(LABEL));
    phone.suit_model(false, true);
    for (y, milliseconds) in [(600, 1000), (1900, 1440), (2900, 2000)] {
        block_on(phone.perform(&Action::SwipeBetween { start: BUTTON, end: Rect::new(200, y, 200, y) })).unwrap();
        let swipe = format!("input swipe 200 700 200 {y} {milliseconds}");
        assert!(shell.log.take().ends_with(&[swipe, "sleep 1.5".to_owned()]), "{y}");
    }
}

fn window(package: &str, label: &str, more: &str) -> String {
    let bounds = if package.ends_with("systemui") { "[0,0][1000,50]" } else { "[0,0][1000,2000]" };
    format!(r#"<node package="{package}" {more} bounds="{bounds}"><node text="{label}" bounds="{bounds}"/></node>"#)
}

/// The capture after an action, on a phone whose server gives a status bar that ticks and each of these labels in
/// turn, and then the last again. An empty one stands for no window. Also gives the number of readings.
fn settled(before: &str, labels: &[&str]) -> (Observation, usize) {
    let shell = ScriptedShell::default();
    let mut phone = shell.open(PhoneSettings::default());
    let mut capture = |labels: &[&str]| {
        let screens =
            labels.iter().chain(labels.last().into_iter().cycle()).take(40).enumerate().map(|(tick, label)| {
                let app = if label.is_empty() { String::new() } else { window("org.app", label, "") };
                format!("<hierarchy>{}{app}</hierarchy>", window("com.android.systemui", &tick.to_string(), ""))
            });
        shell.live_dumps.replace(screens.collect());
        shell.replies.take();
        (0..40).for_each(|_| _ = shell.prints(SIZE_LINE));
        block_on(phone.perform(&Action::Back)).unwrap();
        (block_on(phone.capture(None)).unwrap().observation, 40 - shell.live_dumps.take().len())
    };
    capture(&[before]);
    capture(labels)
}

#[test]
fn a_live_dump_is_polled_until_the_app_has_reacted_and_is_still() {
    for (labels, readings) in [
        (&["new"][..], 3),
        (&["old"], 5),
        (&["old", "old", "old", "old", "new"], 7),
        (&["splash", "splash", "", "", "", "", "new"], 9),
    ] {
        let (seen, count) = settled("old", labels);
        assert_eq!((&*seen.dump.app_elements()[0].text, count), (labels[labels.len() - 1], readings), "{labels:?}");
        assert_eq!((seen.foreground_app().package.as_deref(), seen.warnings.len()), (Some("org.app"), 0));
    }
    let (seen, count) = settled("old", &["0:01", "0:02"].repeat(20));
    assert!(seen.has_dump() && count == 17 && seen.warnings[0].contains("keeps changing"), "{count}");
}

#[test]
fn the_focused_app_comes_first_and_other_displays_are_left_out() {
    let shell = ScriptedShell::default();
    let mut phone = shell.open(PhoneSettings::default());
    let windows = [("com.android.systemui", 0), ("org.cover", 1), ("org.bubble", 0), ("org.app", 0)]
        .map(|(package, display)| window(package, package, &format!(r#"display-id="{display}""#)));
    shell.live_dumps.replace(vec![format!("<hierarchy>{}</hierarchy>", windows.concat()); 3].into());
    shell.prints("").prints(format!("{SIZE_LINE}  mCurrentFocus=Window{{1a u0 org.app/.Main}}\n"));
    let seen = block_on(phone.capture(None)).unwrap().observation;
    let labels = Vec::from_iter(seen.dump.xml().split(" text=\"").skip(1).filter_map(|it| it.split('"').next()));
    assert_eq!(labels, ["org.app", "org.bubble", "com.android.systemui"]);
}

#[test]
fn the_next_capture_tells_that_typing_reached_no_field() {
    let shell = ScriptedShell::default();
    let mut phone = shell.showing(LABEL);
    assert_eq!(type_text(&mut phone, "hi"), Ok(None));
    for no_effect in [Some(NO_FOCUS), None] {
        shell.prints(SIZE_LINE.to_owned() + &xml(LABEL));
        assert_eq!(block_on(phone.capture(None)).unwrap().observation.no_effect.as_deref(), no_effect);
    }
}

#[test]
fn each_failure_of_a_command_has_its_own_error() {
    let command = "input keyevent KEYCODE_BACK".to_owned();
    let shell = ScriptedShell::default();
    let mut phone = shell.open(PhoneSettings::default());
    for (reply, error) in [
        (None, PhoneError::Timeout { command: command.clone(), timeout: Duration::from_secs(30) }),
        (Some("half #0"), PhoneError::Truncated),
        (Some("requires INJECT_EVENTS permission\n#0\n"), PhoneError::InputDenied),
        (Some("no input\n#127\n"), PhoneError::CommandFailed { command, code: 127, output: "no input".to_owned() }),
    ] {
        shell.replies.borrow_mut().push_back(reply.map(Vec::from));
        assert_eq!(block_on(phone.perform(&Action::Back)), Err(error));
    }
    shell.prints("1\nrunning\n");
    assert_eq!(block_on(phone.check_health()), Err(PhoneError::Booting));
}

#[test]
fn a_turned_foldable_has_its_overridden_size_and_its_screenshot() {
    let png = screenshot(|_| 200).to_png();
    let messages = format!("{SIZE_LINE}Override size: 900x1800\n[Warning] Multiple displays were found\n");
    let turned = xml(LABEL).replace(r#"rotation="0""#, r#"rotation="1""#);
    let capture = capture_of(&[&output(&messages, &png, &turned)], true).unwrap();
    assert_eq!(capture.png, Some(png));
    assert_eq!(capture.observation.dump.screen(), Size { width: 1800, height: 900 });
    assert_eq!(capture.observation.app.as_deref(), Some("Daymere Calendar"));
    assert_eq!(capture.observation.warnings, [""; 0]);
}

#[test]
fn a_failed_dump_is_tried_three_times_and_a_restless_screen_once() {
    let png = screenshot(|_| 200).to_png();
    let stale = &output(SIZE_LINE, &png, &format!("ERROR: null root node\n{}", xml(LABEL)))[..];
    let restless = &output(SIZE_LINE, &png, "ERROR: could not get idle state.\n")[..];
    let focus = &output(SIZE_LINE, &png, "  mCurrentFocus=Window{1a u0 com.android.settings/.Main}\n")[..];
    assert!(capture_of(&[stale, stale, &output(SIZE_LINE, &png, &xml(LABEL))], true).unwrap().observation.has_dump());
    assert_eq!(capture_of(&[stale; 3], true).unwrap_err(), PhoneError::NoDump("ERROR: null root node".to_owned()));
    for (outputs, why) in [(&[stale, stale, stale, focus][..], "null root node"), (&[restless, focus], "never settles")]
    {
        let observation = capture_of(outputs, false).unwrap().observation;
        assert!(!observation.has_dump() && observation.screenshot.is_some());
        assert_eq!((observation.dump.screen(), observation.app.as_deref()), (SCREEN, Some("Settings")));
        assert!(observation.warnings[0].contains(why), "{:?}", observation.warnings);
    }
    assert!(matches!(capture_of(&[restless, SIZE_LINE.as_bytes()], false), Err(PhoneError::NoScreen { .. })));
}

#[test]
fn a_secure_screen_gives_its_dump_alone() {
    let black_below_the_status_bar = screenshot(|row| u8::from(row < 10)).to_png();
    for (png, why) in [(black_below_the_status_bar, "is black"), (Vec::new(), "refuses a screenshot")] {
        let Capture { observation, png } = capture_of(&[&output(SIZE_LINE, &png, &xml(LABEL))], true).unwrap();
        assert!(observation.has_dump() && observation.screenshot.is_none() && png.is_none());
        assert!(observation.warnings[0].contains(why), "{:?}", observation.warnings);
    }
}

#[test]
fn pixels_count_as_a_change_only_where_the_dump_cannot_tell() {
    let dump = |attributes| Dump::parse(&xml(attributes)).unwrap();
    let plain = screenshot(|_| 200);
    let at_the_button = screenshot(|row| if (60..80).contains(&row) { 9 } else { 200 });
    let elsewhere = screenshot(|row| if row > 150 { 9 } else { 200 });
    let (tap, point) = (Action::Tap { element: BUTTON }, Action::Tap { element: Rect::new(200, 700, 200, 700) });
    let changed = |before: &Observation, now: Observation, action: &Action| {
        screen_changed(before, &now, &Decision::new("", action.clone(), &before.dump))
    };

    let described = |image: &Screenshot| Observation::new(dump(LABEL), Some(image.clone()));
    let before = described(&plain);
    assert!(changed(&before, Observation::new(dump(FIELD), Some(plain.clone())), &tap));
    assert!(!changed(&before, described(&at_the_button), &tap));
    assert!(changed(&before, described(&at_the_button), &point));
    assert!(!changed(&before, described(&elsewhere), &point));

    let blank = |image: &Screenshot| Observation::without_dump(SCREEN, None, image.clone());
    let before = blank(&plain);
    assert!(changed(&before, blank(&at_the_button), &tap));
    assert!(!changed(&before, blank(&elsewhere), &tap));
    assert!(changed(&before, blank(&elsewhere), &Action::Back));
    assert!(!changed(&before, blank(&plain), &Action::Back));
}
