//! Names what the input holds instead of a dump, or beside one.

use super::locate;
use crate::label::one_line;
use crate::{Error, Position};

const GET_A_DUMP: &str = "get one with `adb exec-out uiautomator dump /dev/tty`, or from Appium's page source";
const OTHER_CLIENT: &str =
    "another automation client holds the phone; stop Appium or uiautomator2, or take the dump from it";
const CONNECT: &str = "check that `adb devices` lists the phone as `device`, and choose among several with `-s SERIAL`";
const UNREADABLE: &str = "no window was readable; wake and unlock the phone, wait a moment, then dump again";
const KILLED: &str = "Killed";

/// Words that uiautomator, adb, the shell or another tool print when dumping fails, and what to do then.
const FAILURES: [(&str, &str); 14] = [
    ("could not get idle state", "the screen never settled; stop animations, videos and timers, then dump again"),
    ("null root node", UNREADABLE),
    ("already registered", OTHER_CLIENT),
    (KILLED, OTHER_CLIENT),
    ("no devices/emulators found", CONNECT),
    ("more than one device", CONNECT),
    ("device offline", CONNECT),
    ("device unauthorized", CONNECT),
    ("error: device", CONNECT),
    ("adb: device", CONNECT),
    (".xml: No such file", "run `adb shell uiautomator dump` first, and read the path that it prints"),
    ("Accessibility service not available", "turn on droidrun's Portal in the phone's accessibility settings"),
    ("No active window or root", UNREADABLE),
    ("DumpLayout saved to:", "fetch that file with `hdc file recv`, and pass it"),
];

/// Marks of files that people take for dumps: what each is, and what to do.
const LOOKALIKES: [(&str, &str, &str); 9] = [
    ("XCUIElementType", "an iOS page source", "only Android is supported"),
    ("<AppiumAUT", "an iOS page source", "only Android is supported"),
    ("<manifest", "an app's manifest", GET_A_DUMP),
    (
        "android:layout_",
        "a layout resource from an app's source",
        "run the app, then dump its screen with `adb exec-out uiautomator dump /dev/tty`",
    ),
    ("schemas.android.com/apk", "a layout or other resource from an app's source", GET_A_DUMP),
    ("<html", "a web page", "in Appium, switch to the NATIVE_APP context before reading the page source"),
    ("View Hierarchy:", "the output of dumpsys, which has no texts", GET_A_DUMP),
    ("element_num,depth,", "Maestro's table of nodes", "run `maestro hierarchy` without `--compact`"),
    (
        "UI element 1: {",
        "the list of AndroidWorld's M3A, which has no boxes",
        "save `state.ui_elements` or T3A's prompt",
    ),
];

pub(super) fn no_dump(text: &str) -> Error {
    let not_a_dump = |found: &str, advice| Error::NotADump { found: found.to_owned(), advice };
    let head = &text[..text.floor_char_boundary(512)];
    if head.contains('\0') {
        let is_wide = ["h\0i\0e\0r\0", "b\0o\0u\0n\0d\0", "b\0b\0o\0x\0"].iter().any(|word| text.contains(word));
        // UTF-32's byte order mark can pass for UTF-16's, which leaves a NUL on both sides of each character.
        return if text.contains("h\0\0\0i\0\0\0e") || (is_wide && text.starts_with('\0') && text.ends_with('\0')) {
            not_a_dump("UTF-32", "save the file as UTF-8")
        } else if is_wide {
            not_a_dump("UTF-16 without a byte order mark", "save the file as UTF-8")
        } else if !head.starts_with("PK") && ["PNG", "JFIF", "Exif", "WEBP"].iter().any(|mark| head.contains(mark)) {
            not_a_dump("a picture", GET_A_DUMP)
        } else {
            not_a_dump("binary data", "if it is an archive, unpack it and pass the XML inside")
        };
    }
    if let Some(error) = lookalike(text) {
        return error;
    }
    if let Some((message, advice)) = failure(text) {
        return Error::DumpFailed { message, advice: advice.to_owned() };
    }
    if let Some(line) = text.lines().rfind(|line| line.contains("dumped to:")) {
        let advice = match line.rsplit("dumped to:").next().and_then(|rest| rest.split_whitespace().next()) {
            Some(path) if !path.starts_with("/dev/") => {
                format!("read the file with `adb exec-out cat {}`", excerpt(path))
            }
            _ => "use `adb exec-out` instead of `adb shell`, or dump to a file and read that".to_owned(),
        };
        return Error::DumpFailed { message: excerpt(line), advice };
    }
    if let Some(at) = text.find("/hierarchy>") {
        return Error::Truncated { cause: "its start, <hierarchy>, is missing", at: Position::new(text, at) };
    }
    let body = text.trim();
    let after_declaration =
        body.strip_prefix("<?").map(|rest| rest.split_once("?>").map_or("", |(_, rest)| rest.trim()));
    if locate::ROOTS.iter().any(|root| format!("<{root}").starts_with(after_declaration.unwrap_or(body))) {
        return Error::Truncated { cause: "the text ends before the first node", at: Position::new(text, text.len()) };
    }
    if is_pruned(body) {
        return not_a_dump("a screen that is pruned already", "give the XML that it was made from");
    }
    let kind = if body.starts_with(['{', '[']) { "JSON" } else { "text" };
    not_a_dump(
        &format!("{kind} with no <hierarchy> or other known tree in it (it starts `{}`)", excerpt(body)),
        GET_A_DUMP,
    )
}

/// By the first line that each format prints.
fn is_pruned(text: &str) -> bool {
    const HEADINGS: [&str; 3] =
        [r#"{"screen":{"width":"#, "The screenshot's size is", "The current screenshot's description"];
    let line = text.lines().next().unwrap_or_default();
    let is_box = |inside: &str| inside.split(',').filter(|number| number.parse::<i32>().is_ok()).count() == 4;
    let is_compact =
        line.strip_prefix('[').and_then(|rest| rest.split_once(']')).is_some_and(|(inside, _)| is_box(inside));
    let is_paper = line.matches(';').count() >= 3 && line.contains(";[") && line.ends_with(']');
    is_compact || is_paper || HEADINGS.iter().any(|heading| line.starts_with(heading))
}

pub(super) fn lookalike(text: &str) -> Option<Error> {
    let &(_, found, advice) = LOOKALIKES.iter().find(|(mark, ..)| text.contains(mark))?;
    Some(Error::NotADump { found: found.to_owned(), advice })
}

/// A failure reported just before or after the last dump. `cat` then prints the file of an earlier screen.
pub(super) fn failure_beside_dump(text: &str) -> Option<String> {
    // The screen itself may show such a message, so only the text outside the dumps counts.
    let before = &text[..last_start(text)?];
    let before = &before[last_end(before).unwrap_or_default()..];
    let after = &text[last_end(text)?..];
    // A later success makes up for a failure.
    let since_success = before.rsplit("dumped to:").next().unwrap_or(before);
    let known = failure(after).or_else(|| failure(since_success));
    // Every failure of uiautomator's own starts like this.
    let unknown = || since_success.lines().rfind(|line| line.starts_with("ERROR: ")).map(without_markup).map(excerpt);
    known.map(|(message, _)| message).or_else(unknown)
}

fn last_start(text: &str) -> Option<usize> {
    let openings = locate::openings(text);
    // An opening that is written another way than the first is text on a screen.
    let bracket = openings.first()?.bracket;
    let alike = || openings.iter().rev().filter(|opening| opening.bracket == bracket);
    alike().find(|opening| opening.root == "displays").or(alike().next()).map(|opening| opening.at)
}

fn last_end(text: &str) -> Option<usize> {
    let closers = ["/hierarchy>", "/hierarchy&", "/hierarchy\\"];
    closers.iter().filter_map(|closer| Some(text.rfind(closer)? + closer.len())).max()
}

fn failure(text: &str) -> Option<(String, &'static str)> {
    FAILURES.iter().find_map(|&(words, advice)| {
        let at = if words == KILLED { last_kill(text) } else { text.rfind(words) }?;
        // Keep the words in the excerpt, however long the line before them is.
        let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[line_start.max(text.floor_char_boundary(at.saturating_sub(40)))..].lines().next()?;
        Some((excerpt(Some(without_markup(line)).filter(|start| start.contains(words)).unwrap_or(line)), advice))
    })
}

/// The shell ends its line with the word, or names the command. Logs say it of other processes too.
fn last_kill(text: &str) -> Option<usize> {
    text.rmatch_indices(KILLED).map(|(at, _)| at).find(|&at| {
        let rest = &text[at + KILLED.len()..text.floor_char_boundary(at + 100)];
        let rest = without_markup(rest.lines().next().unwrap_or_default());
        rest.trim().is_empty() || rest.contains("uiautomator")
    })
}

/// A message up to the dump that follows on its line.
fn without_markup(line: &str) -> &str {
    line.split('<').next().unwrap_or(line)
}

fn excerpt(text: &str) -> String {
    one_line(&text[..text.floor_char_boundary(100)]).into_owned()
}
