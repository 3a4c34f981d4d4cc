//! Other forms of each kind of quirk: the same screen must come out.

use tapwright_screen::{Dump, Format, Options, Warning};

use crate::support::{CLEAN, CLEAN_APPIUM, render, screen};

/// Applies `spoil` to a one-line dump and to an indented one, both with text that is awkward to escape.
#[track_caller]
fn check(spoil: impl Fn(&str) -> String) {
    for clean in [CLEAN, CLEAN_APPIUM] {
        let clean = clean.replace("Seed list", r"Bob's &quot;peas&quot; &amp; é 😀 C:\new&#10;+ &amp;lt;");
        let spoilt = spoil(&clean);
        let dump = Dump::parse(&spoilt).unwrap_or_else(|error| panic!("{error}\n{spoilt}"));
        assert_eq!(dump.render(Format::Json, &Options::default()), render(&clean, Format::Json), "{spoilt}");
    }
}

fn json(text: &str) -> String {
    serde_json::to_string(text).unwrap()
}

fn ascii_json(text: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() && !b"<>&='".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json(text).encode_utf16().map(escape).collect()
}

fn python(text: &str) -> String {
    format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'").replace('\r', r"\r").replace('\n', r"\n"))
}

fn html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

fn without_declaration(text: &str) -> &str {
    &text[text.find("<hierarchy").unwrap()..]
}

/// Each line, cut into pieces of `width` characters.
fn pieces(text: &str, width: usize) -> Vec<String> {
    let cut = |line: &str| line.chars().collect::<Vec<_>>().chunks(width).map(String::from_iter).collect::<Vec<_>>();
    text.lines().flat_map(cut).collect()
}

#[test]
fn text_around_the_dump() {
    check(|xml| {
        format!("Why is my <hierarchy> so long?\n\n```xml\n{xml}\n```\nThe <hierarchy> ends with </hierarchy>.")
    });
    check(|xml| format!("PS C:\\> adb shell cat /sdcard/d.xml\r\n{xml}\r\nPS C:\\> "));
    check(|xml| format!("{xml}\n$ grep -c '<hierarchy ' d.xml\n1\n$ cat d.xml | grep \"<hierarchy rotation\"\n"));
    check(|xml| format!("{xml}\n$ echo the <hierarchy tag is there\n"));
    check(|xml| format!("I/ActivityManager: Killed 123 org.example\nERROR:root:slow\n{xml}"));
    check(|xml| format!("<logs><entry><![CDATA[{xml}]]></entry></logs>"));
    check(|xml| format!("\u{feff}\u{feff}{xml}\0\0"));
    check(|xml| format!("ERROR: could not get idle state.\nUI hierchary dumped to: /sdcard/d.xml\n{xml}"));
    check(|xml| xml.replace("?>", "?><!DOCTYPE hierarchy><!-- <node> -->"));
}

#[test]
fn string_literals() {
    check(|xml| format!(r#"{{"value": {}, "status": 0}}"#, json(xml)));
    check(ascii_json);
    check(|xml| json(&format!("{{\"text\":{}}}", json(xml))));
    check(|xml| json(&ascii_json(xml)));
    check(|xml| python(&json(xml)));
    check(|xml| format!("Out[3]: {}", python(without_declaration(xml))));
    check(|xml| format!("{{'value': {}}}", python(xml).replace('é', r"\xe9").replace('😀', r"\U0001f600")));
    check(|xml| format!("b'{}'", xml.as_bytes().escape_ascii()).replace("\\\"", "\""));
    check(|xml| format!("xml: {}", json(xml).replace('é', r"\303\251")));
    check(|xml| format!("Ok(\"{}\")", xml.escape_default()));
}

#[test]
fn strings_printed_as_several_literals() {
    check(|xml| xml.split_inclusive('\n').map(python).collect::<Vec<_>>().join(" +\n    "));
    check(|xml| format!("({})", xml.split_inclusive("\" ").map(python).collect::<Vec<_>>().join("\n ")));
    check(|xml| {
        xml.split_inclusive("<hierarchy ").zip([json, python]).map(|(piece, quote)| quote(piece) + "\n ").collect()
    });
    check(|xml| xml.split_inclusive('>').map(json).collect::<Vec<_>>().join("\n    + "));
}

#[test]
fn bytes_printed_as_several_literals() {
    let literal = |bytes: &[u8]| match bytes.escape_ascii().to_string() {
        text if text.contains('\'') && !text.contains('"') => format!("b\"{}\"", text.replace("\\'", "'")),
        text => format!("b'{}'", text.replace("\\\"", "\"")),
    };
    for width in (4..=76).step_by(4) {
        check(|xml| format!("({})", xml.as_bytes().chunks(width).map(literal).collect::<Vec<_>>().join("\n ")));
    }
}

#[test]
fn html_and_csv() {
    check(|xml| format!("<html><pre>{}</pre></html>", html(xml)));
    check(|xml| html(&html(xml)));
    check(|xml| html(&json(xml)));
    check(|xml| format!("step,xml\n1,\"{}\"\n", xml.replace('"', "\"\"")));
}

#[test]
fn log_prefixes_and_cut_messages() {
    let prefixes: [fn(usize) -> String; 7] = [
        |n| format!("12-25 19:47:20.{n:03}  4321  4350 D Dumper  : "),
        |_| "D/Dumper  ( 4321): ".to_owned(),
        |n| format!("2026-12-25 19:47:20.{n:03}  4321-4350  Dumper   org.example   I  "),
        |n| format!("2026-12-25T19:47:{:02}.1234567Z ", n % 60),
        |n| format!("{:>6}\t", n + 1),
        |_| "appium-1  | [debug] [W3C] ".to_owned(),
        |_| "> ".to_owned(),
    ];
    for prefix in prefixes {
        for width in [97, 200, 1024, 4000] {
            check(|xml| {
                pieces(xml, width).iter().enumerate().map(|(n, piece)| format!("{}{piece}\r\n", prefix(n))).collect()
            });
        }
    }
}

#[test]
fn other_log_messages_in_between() {
    check(|xml| {
        let line = |(n, piece)| {
            let lead = if n == 0 { "page source: " } else { "" };
            format!(
                "12-25 19:47:20.101  4321  4350 D Dumper: {lead}{piece}\n12-25 19:47:20.102   77    77 I zygote: GC freed <1MB...\n"
            )
        };
        pieces(xml, 500).iter().enumerate().map(line).collect()
    });
    check(|xml| {
        pieces(&json(xml), 700).iter().map(|piece| format!("I/okhttp( 12): {piece}\nW/System( 9): slow\n")).collect()
    });
}

#[test]
fn wrapped_lines() {
    for width in (60..=132).step_by(3) {
        check(|xml| pieces(xml, width).join("\r\n"));
        check(|xml| pieces(&json(xml), width).join("\n"));
        // A terminal drops the spaces at the end of a row.
        let trimmed: Vec<_> = pieces(CLEAN, width).iter().map(|row| row.trim_end().to_owned()).collect();
        assert_eq!(render(&trimmed.join("\n"), Format::Json), render(CLEAN, Format::Json), "{width}");
    }
    check(|xml| xml.replace("\" ", "\"\n"));
}

#[test]
fn what_terminals_browsers_and_editors_change() {
    check(|xml| xml.replace('\n', "\r\n"));
    check(|xml| xml.replace('<', "\x1b[1;34m<").replace("=\"", "\x1b[0m=\"\x1b[32m"));
    check(|xml| xml.replace("  ", "\u{a0} ").replace("\" ", "\"\u{a0}"));
    check(|xml| xml.replace("=\"", "=“").replace('"', "”"));
    check(|xml| xml.replace("<android", "- <android").replace("<node", "\n▼<node"));
    check(|xml| xml.replace("\"true\"", "\"True\"").replace(",1920]", ", 1920.0]"));
    check(|xml| xml.replace("android.widget.Button ", "1a$b:按钮 "));
}

#[test]
fn values_that_are_not_xml() {
    for (written, meant) in [
        ("say \"hi\" > \"bye\"", "say \"hi\" > \"bye\""),
        ("5\" disk", "5\" disk"),
        ("x=\"1\"", "x=\"1\""),
        ("<a href=\"x\" class=\"\">y</a>", "<a href=\"x\" class=\"\">y</a>"),
        ("a </hierarchy> b", "a </hierarchy> b"),
        ("<hierarchy/>", "<hierarchy/>"),
        ("<hierarchy rotation=\"0\">", "<hierarchy rotation=\"0\">"),
        ("R&D <b>&copy;</b> &#; &#xZ", "R&D <b>&copy;</b> &#; &#xZ"),
        ("&#xD83D;&#xDE00; &#55357; &#1114112;", "😀 \u{fffd} \u{fffd}"),
        ("a&#0;&#27;b\u{ffff}\x0cc&nbsp;d", "ab c\u{a0}d"),
        ("one\r\ntwo & three", "one two & three"),
    ] {
        let dump = Dump::parse(&CLEAN.replace("Seed list", written)).expect(written);
        assert_eq!(dump.elements()[0].text, meant);
        assert_eq!(Dump::parse(dump.xml()).unwrap().elements(), dump.elements());
    }
}

#[test]
fn big_endian_utf16() {
    let bytes: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(Dump::from_bytes(&bytes).unwrap().elements(), Dump::parse(CLEAN).unwrap().elements());
}

#[test]
fn the_last_of_several_dumps_is_used() {
    let last = CLEAN.replace("Seed list", "Last");
    let windows = include_str!("../quirks/windows-format.xml");
    for text in [
        format!("{CLEAN_APPIUM}{last}"),
        format!("{windows}\n{last}"),
        format!("{}^C\n$ cat d.xml\n{last}", &CLEAN[..900]),
        format!("[{}, {}]", json(CLEAN), json(&last)),
        format!("{CLEAN}\n{}", json(&last)),
        format!("{}\n{last}", json(CLEAN)),
    ] {
        let dump = Dump::parse(&text).unwrap();
        assert_eq!((&*dump.elements()[0].text, dump.warnings()), ("Last", &[Warning::SeveralDumps(2)][..]), "{text}");
    }
}

#[test]
fn a_failure_counts_beside_the_dump_and_not_on_its_screen() {
    let message = "ERROR: null root node returned by UiTestAutomationBridge.";
    for text in [format!("{message}\n{CLEAN}"), format!("{CLEAN}\n{message}"), format!("{message}{CLEAN}")] {
        assert_eq!(Dump::parse(&text).unwrap().warnings(), [Warning::Stale(message.to_owned())]);
    }
    for message in ["ERROR: something else broke", "Killed", "sh: line 1: 77 Killed uiautomator dump"] {
        let text = format!("{message}\r\n{CLEAN}");
        assert_eq!(Dump::parse(&text).unwrap().warnings(), [Warning::Stale(message.to_owned())]);
    }
    let on_screen = format!("$ cat d.xml\n{}", CLEAN.replace("Seed list", message));
    assert_eq!(Dump::parse(&on_screen).unwrap().warnings(), []);
}

#[test]
fn doubtful_dumps_are_read_with_a_warning() {
    for (xml, warning) in [
        (r#"<node text="Row" bounds="[0,0][9,9]"/>"#.to_owned(), Warning::Fragment),
        (CLEAN.replace("Seed list", "Caf\u{fffd}"), Warning::Encoding),
        (r#"<hierarchy><node text="a" bounds="[-500,0][-5,99]"/></hierarchy>"#.to_owned(), Warning::OffScreen),
        (screen("Button none clickable"), Warning::UnplacedNodes(1)),
        (screen("SurfaceView 0,0,999,999"), Warning::NothingDescribed),
    ] {
        assert_eq!(Dump::parse(&xml).unwrap().warnings(), [warning]);
    }
}
