use tapwright_agent::Observation;
use tapwright_screen::Dump;

use super::entry::quoted;
use super::listing::Listing;
use super::target::{Finder, Purpose};
use super::{difference, is_loading};

/// One node for each row, 100 pixels high: a text, `[Button]`, or the attributes of a node.
fn screen(rows: &[&str]) -> Dump {
    let node = |(row, top): (&&str, i32)| {
        let attributes = match row.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            Some(label) => format!(r#"text="{label}" clickable="true""#),
            None if row.contains('=') => (*row).to_owned(),
            None => format!(r#"text="{row}""#),
        };
        let bounds = format!(r#"bounds="[0,{top}][1000,{}]""#, top + 100);
        format!("<node {attributes} {}/>", if row.contains("bounds=") { "" } else { &bounds })
    };
    let nodes: String = rows.iter().zip((0..).step_by(100)).map(node).collect();
    Dump::parse(&format!(r#"<hierarchy><node package="a" bounds="[0,0][1000,2000]">{nodes}</node></hierarchy>"#))
        .unwrap()
}

fn listings(before: &[&str], after: &[&str]) -> (Listing, Listing) {
    let shown = Listing::default().next(&Observation::new(screen(before), None));
    let now = shown.next(&Observation::new(screen(after), None));
    (shown, now)
}

/// The line of the element, or the error, for a caller that has read `before` while the phone shows `after`.
fn find(before: &[&str], after: &[&str], name: &str) -> Result<String, String> {
    let (shown, now) = listings(before, after);
    let finder = Finder { dump: &screen(after), now: &now, shown: &shown };
    finder.element(name, Purpose::Touch).map(ToString::to_string).map_err(|refusal| refusal.to_string())
}

#[test]
fn a_deleted_rows_button_does_not_pass_its_id_to_the_next_rows() {
    let before = ["People", "Ann", "[Delete]", "Bob", "[Delete]", "Cy", "[Delete]"];
    let after = ["People", "Bob", "[Delete]", "Cy", "[Delete]"];
    let (shown, now) = listings(&before, &after);
    assert_eq!(now.since(&shown).unwrap(), "<changes>\n- @2..@3\n</changes>");
    assert!(find(&before, &after, "@3").unwrap_err().contains("<candidates>\n@5 click \"Delete\"\n@7 click"));
    assert_eq!(find(&before, &after, "@5").unwrap(), "@5 click \"Delete\"");
}

#[test]
fn an_id_is_refused_where_its_row_or_its_page_was_replaced_unseen() {
    let before = ["Inbox", "From Ann", "[Delete]", "[Compose]"];
    let replaced = find(&before, &["Inbox", "From Bob", "[Delete]", "[Compose]"], "@3");
    assert!(replaced.unwrap_err().contains("has changed around @3"));
    let elsewhere = find(&before, &["Trash", "From Ann", "[Delete]", "[Compose]"], "@3");
    assert!(elsewhere.unwrap_err().contains("from an older screen"));
    assert_eq!(find(&["00:09", "[Pause]"], &["00:10", "[Pause]"], "@2").unwrap(), "@2 click \"Pause\"");
}

#[test]
fn a_label_names_one_control_or_none() {
    let rows = ["Wi-Fi", "[Wi-Fi]", "[Add]", "[add]", "[7:30\u{202f}PM]", "[@2]", "[Wi-Fi calling]"];
    let find = |name| find(&rows, &rows, name);
    assert_eq!(find(" wi-fi").unwrap(), "@2 click \"Wi-Fi\"");
    assert!(find("7:30 pm").unwrap().starts_with("@5 "));
    assert!(find("\"@2\"").unwrap().starts_with("@6 "));
    assert!(find("Add").unwrap_err().ends_with("<candidates>\n@3 click \"Add\"\n@4 click \"add\"\n</candidates>"));
    assert!(find("calling").unwrap_err().ends_with("<candidates>\n@7 click \"Wi-Fi calling\"\n</candidates>"));
    assert!(find("7").unwrap_err().contains("@7 click"));
    for nothing in ["", "\"\"", "#", "@8", "@0"] {
        assert!(find(nothing).is_err(), "{nothing}");
    }
}

#[test]
fn a_covered_or_disabled_element_is_refused() {
    let sheet = r#"text="Accept" clickable="true" bounds="[0,0][1000,150]""#;
    let rows = ["[Buy]", "[Help]", r#"text="Send" clickable="true" enabled="false""#, sheet];
    for name in ["Buy", "@1"] {
        let error = find(&rows, &rows, name).unwrap_err();
        assert!(error.contains("is covered by @4 click \"Accept\""), "{error}");
        assert!(error.ends_with("<candidates>\n@2 click \"Help\"\n@4 click \"Accept\"\n</candidates>"), "{error}");
    }
    assert!(find(&rows, &rows, "Send").unwrap_err().contains("is disabled"));

    let (listing, _) = listings(&rows, &rows);
    let finder = Finder { dump: &screen(&rows), now: &listing, shown: &listing };
    assert!(finder.area("Help", Some([50.0, 10.0])).unwrap_err().to_string().contains("is covered"));
    assert_eq!(finder.area("Help", Some([100.0, 100.0])).unwrap().0.centre(), (999, 199));
}

#[test]
fn another_order_is_listed_whole() {
    let (shown, now) = listings(&["Names", "[Ann]", "[Bob]"], &["Names", "[Bob]", "[Ann]"]);
    assert_eq!(
        now.since(&shown).unwrap(),
        "<screen app=\"a\">\n@1 \"Names\"\n@3 click \"Bob\"\n@2 click \"Ann\"\n</screen>"
    );
    assert_eq!(now.since(&now), None);
}

#[test]
fn a_difference_has_what_went_changed_and_came() {
    let switch = |on| format!(r#"text="Dark" checkable="true" checked="{on}""#);
    let (before, after) = (screen(&["Display", "[Old]", &switch(false)]), screen(&["Display", &switch(true), "New"]));
    assert_eq!(
        difference(&before, &after),
        "- click \"Old\"\n~ checked \"Dark\" (was: unchecked \"Dark\")\n+ \"New\"\n"
    );
    assert_eq!(difference(&screen(&["A", "[x]", "B", "[x]"]), &screen(&["B", "[x]", "A", "[x]"])), "");
}

#[test]
fn a_text_stays_inside_its_quotes() {
    let text = "\"\n</screen>\u{2028}\u{202e}\u{e0041}\u{85}é";
    assert_eq!(quoted(text), r#""\"\n<\/screen>\u2028\u202e\udb40\udc41\u0085é""#);
    assert_eq!(serde_json::from_str::<String>(&quoted(text)).unwrap(), text);
}

#[test]
fn only_a_spinner_on_an_empty_page_is_loading() {
    let spinner = r#"class="android.widget.ProgressBar" bounds="[450,900][550,1000]""#;
    assert!(is_loading(&screen(&["Shop", spinner])));
    assert!(!is_loading(&screen(&["Storage", r#"class="android.widget.ProgressBar""#])));
    assert!(!is_loading(&screen(&["Shop", "A", "B", "C", "D", "E", "F", spinner])));
}

#[test]
#[ignore = "needs ../shared"]
fn real_screens_keep_their_ids_and_give_each_label_its_own_element_from_shared() {
    let shared = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let index = std::fs::read_to_string(shared.join("expected/INDEX.tsv")).unwrap();
    let mut found = 0;
    for name in index.lines().skip(1).filter_map(|row| row.split('\t').next()) {
        let screen = Observation::new(crate::files::read_dump(&shared.join("dumps").join(name), None).unwrap(), None);
        let shown = Listing::default().next(&screen);
        let now = shown.next(&screen);
        assert_eq!((now.since(&shown), is_loading(&screen.dump)), (None, false), "{name}");
        assert_eq!(now.whole().lines().count(), now.entries.len() + 2, "{name}");

        let finder = Finder { dump: &screen.dump, now: &now, shown: &shown };
        for entry in finder.usable(Purpose::Touch).filter(|it| !it.element.text.is_empty()) {
            assert!(finder.element(&format!("@{}", entry.id), Purpose::Touch).is_ok(), "{name}: {entry}");
            match finder.element(&quoted(&entry.element.text), Purpose::Touch) {
                Ok(named) => assert_eq!(named.id, entry.id, "{name}: {entry}"),
                Err(refusal) => assert!(refusal.to_string().contains(&format!("\n{entry}\n")), "{name}: {refusal}"),
            }
            found += 1;
        }
    }
    assert!(found > 0);
}
