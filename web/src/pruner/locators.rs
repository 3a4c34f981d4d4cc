//! Ways to find a node from a test script, under Appium's names for the strategies.

use serde::Serialize;
use tapwright_screen::TracedNode;

use super::attributes::Key;

/// Attributes that may single a node out, those least likely to change first.
const CANDIDATES: [&[Key]; 5] =
    [&[Key::Id], &[Key::Description], &[Key::Text], &[Key::Id, Key::Description], &[Key::Id, Key::Text]];

/// How many of a container's descendants are tried as its landmark. Each try reads the whole dump.
const LANDMARKS_TRIED: usize = 12;

#[derive(Serialize)]
pub struct Locator {
    strategy: &'static str,
    value: String,
    /// How many nodes of this dump it finds.
    matches: usize,
}

/// The locators of `nodes[index]`. The UiSelector and the XPath always find that node alone.
pub fn of(nodes: &[TracedNode], index: usize) -> Vec<Locator> {
    let by = |strategy, key: Key| {
        let value = key.of(&nodes[index]);
        (!value.is_empty()).then(|| Locator {
            strategy,
            value: value.to_owned(),
            matches: Query::new(nodes, index, vec![key]).matches,
        })
    };
    let exact = |strategy, value| Some(Locator { strategy, value, matches: 1 });
    [
        by("accessibility id", Key::Description),
        by("id", Key::Id).filter(|locator| is_full_id(&locator.value)),
        exact("-android uiautomator", Query::best(nodes, index, &[]).ui_selector()),
        exact("xpath", xpath(nodes, index)),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn xpath(nodes: &[TracedNode], index: usize) -> String {
    let query = Query::best(nodes, index, &[Key::Class]);
    if query.matches == 1 {
        return query.xpath();
    }
    // A row that is named by the text inside it is still found after the list has scrolled.
    let depth = nodes[index].depth;
    let descendants = (index + 1..nodes.len()).take_while(|&inner| nodes[inner].depth > depth);
    let labelled =
        descendants.filter(|&inner| [Key::Text, Key::Description].iter().any(|key| has(&nodes[inner], *key)));
    for inner in labelled.take(LANDMARKS_TRIED) {
        let landmark = Query::best(nodes, inner, &[Key::Class]);
        if landmark.matches == 1 {
            return landmark.xpath() + &"/..".repeat(nodes[inner].depth - depth);
        }
    }
    query.xpath()
}

/// The nodes that share some attributes with `target`.
struct Query<'a> {
    target: &'a TracedNode,
    keys: Vec<Key>,
    matches: usize,
    /// How many of the matches come before `target`.
    rank: usize,
}

impl<'a> Query<'a> {
    fn new(nodes: &'a [TracedNode], index: usize, keys: Vec<Key>) -> Self {
        let target = &nodes[index];
        let count = |among: &[TracedNode]| {
            among.iter().filter(|node| keys.iter().all(|key| key.of(node) == key.of(target))).count()
        };
        let rank = count(&nodes[..index]);
        Self { target, matches: rank + count(&nodes[index..]), rank, keys }
    }

    /// The first candidate with the fewest matches, each taken together with the keys `always`.
    fn best(nodes: &'a [TracedNode], index: usize, always: &[Key]) -> Self {
        let present = |keys: &[Key]| keys.iter().copied().filter(|&key| has(&nodes[index], key)).collect::<Vec<_>>();
        CANDIDATES
            .into_iter()
            .filter(|keys| present(keys) == *keys)
            .map(|keys| Self::new(nodes, index, present(&[always, keys].concat())))
            .min_by_key(|query| query.matches)
            .unwrap_or_else(|| Self::new(nodes, index, present(&[Key::Class])))
    }

    fn ui_selector(&self) -> String {
        let mut selector = String::from("new UiSelector()");
        for key in &self.keys {
            let method = match key {
                Key::Class => "className",
                Key::Id => "resourceId",
                Key::Description => "description",
                Key::Text => "text",
            };
            selector += &selector_call(method, key.of(self.target));
        }
        if self.matches > 1 || self.keys.is_empty() {
            selector += &format!(".instance({})", self.rank);
        }
        selector
    }

    /// Over Appium's page source, where a node's tag is its class.
    fn xpath(&self) -> String {
        let class = Key::Class.of(self.target);
        // Appium rewrites a tag that is no XML name, such as that of an inner class.
        let is_tag = class.starts_with(|first: char| first.is_ascii_alphabetic())
            && class.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '.' | '_'));
        let tests: Vec<String> = (self.keys.iter())
            .filter(|&&key| key != Key::Class || !is_tag)
            .map(|key| format!("@{}={}", key.name(), xpath_string(key.of(self.target))))
            .collect();
        let path = match (if is_tag { class } else { "*" }, tests.is_empty()) {
            ("*", true) => "/hierarchy//*".to_owned(),
            (tag, true) => format!("//{tag}"),
            (tag, false) => format!("//{tag}[{}]", tests.join(" and ")),
        };
        if self.matches > 1 { format!("({path})[{}]", self.rank + 1) } else { path }
    }
}

fn has(node: &TracedNode, key: Key) -> bool {
    !key.of(node).is_empty()
}

/// Whether Appium looks for this id as it is. It puts the app's package and `:id/` before any other.
fn is_full_id(id: &str) -> bool {
    let Some((package, rest)) = id.split_once(':') else { return false };
    let Some((kind, name)) = rest.split_once('/') else { return false };
    package.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && package.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '.' | '_'))
        && !kind.is_empty()
        && !name.is_empty()
        && !name.contains([' ', '\t', '\n', '\x0b', '\x0c', '\r'])
}

/// Appium's parser knows one escape, `\"`. So no string can end in a backslash, and a pattern stands in for it.
fn selector_call(method: &str, value: &str) -> String {
    if !value.ends_with('\\') {
        return format!(".{method}(\"{}\")", value.replace('"', "\\\""));
    }
    let literal = |c: char| if c.is_ascii_punctuation() { format!("\\x{:02x}", u32::from(c)) } else { c.to_string() };
    format!(".{method}Matches(\"{}\")", value.chars().map(literal).collect::<String>())
}

/// XPath 1.0 has no escapes, so a value with both kinds of quote is put together from pieces.
fn xpath_string(value: &str) -> String {
    match (value.contains('"'), value.contains('\'')) {
        (false, _) => format!("\"{value}\""),
        (true, false) => format!("'{value}'"),
        (true, true) => format!("concat(\"{}\")", value.replace('"', r#"", '"', ""#)),
    }
}

#[cfg(test)]
mod tests {
    use tapwright_screen::{Dump, Format, Options};

    /// `expected` has a line for each locator of the node at `index`: strategy, matches and value.
    fn check(nodes: &str, index: usize, expected: &[&str]) {
        let xml = format!(r#"<hierarchy><node class="a.Root" bounds="[0,0][100,100]">{nodes}</node></hierarchy>"#);
        let trace = Dump::parse(&xml).unwrap().trace(Format::Paper, &Options::default());
        let locators = super::of(&trace.nodes, index);
        let lines: Vec<_> = locators.iter().map(|l| format!("{} {} {}", l.strategy, l.matches, l.value)).collect();
        assert_eq!(lines, expected);
    }

    const ROWS: &str = r#"
        <node class="a.Row"><node class="a.Text" resource-id="app:id/title" text="Wi-Fi"/></node>
        <node class="a.Row"><node class="a.Text" resource-id="app:id/title" text="Sound"/></node>"#;

    #[test]
    fn a_shared_id_is_counted_and_passed_over() {
        let expected = [
            "id 2 app:id/title",
            r#"-android uiautomator 1 new UiSelector().text("Sound")"#,
            r#"xpath 1 //a.Text[@text="Sound"]"#,
        ];
        check(ROWS, 4, &expected);
    }

    #[test]
    fn a_bare_row_is_found_by_the_text_inside_it() {
        let expected = [
            r#"-android uiautomator 1 new UiSelector().className("a.Row").instance(1)"#,
            r#"xpath 1 //a.Text[@text="Sound"]/.."#,
        ];
        check(ROWS, 3, &expected);
    }

    #[test]
    fn twins_are_told_apart_by_their_order() {
        let expected = [
            "accessibility id 2 More",
            r#"-android uiautomator 1 new UiSelector().description("More").instance(1)"#,
            r#"xpath 1 (//a.Button[@content-desc="More"])[2]"#,
        ];
        check(&r#"<node class="a.Button" content-desc="More"/>"#.repeat(2), 2, &expected);
    }

    #[test]
    fn quotes_and_inner_classes_are_escaped() {
        let expected = [
            r#"-android uiautomator 1 new UiSelector().text("it's \"on\"")"#,
            r#"xpath 1 //*[@class="a.Bar$Tab" and @text=concat("it's ", '"', "on", '"', "")]"#,
        ];
        check(r#"<node class="a.Bar$Tab" text="it's &quot;on&quot;"/>"#, 1, &expected);
    }

    #[test]
    fn line_breaks_and_backslashes_stay_as_they_are() {
        let expected = [
            "-android uiautomator 1 new UiSelector().text(\"C:\\new\nTab 1\")",
            "xpath 1 //a.Tab[@text=\"C:\\new\nTab 1\"]",
        ];
        check(r#"<node class="a.Tab" text="C:\new&#10;Tab 1"/>"#, 1, &expected);
    }

    #[test]
    fn a_value_that_ends_in_a_backslash_becomes_a_pattern() {
        let expected = [
            r#"-android uiautomator 1 new UiSelector().textMatches("\x28C\x29 \x5c")"#,
            r#"xpath 1 //a.Key[@text="(C) \"]"#,
        ];
        check(r#"<node class="a.Key" text="(C) \"/>"#, 1, &expected);
    }

    #[test]
    fn an_id_that_appium_would_complete_is_not_offered_as_one() {
        for id in ["save_button", "screen:save", "my-app:id/save", "app:id/save all", "app:/save"] {
            let selector = format!(r#"-android uiautomator 1 new UiSelector().resourceId("{id}")"#);
            let xpath = format!(r#"xpath 1 //a.View[@resource-id="{id}"]"#);
            check(&format!(r#"<node class="a.View" resource-id="{id}"/>"#), 1, &[&selector, &xpath]);
        }
    }
}
