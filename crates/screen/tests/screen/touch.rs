//! What lies on top: which elements are covered, and where a touch on the others lands.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tapwright_screen::{Dump, Element, Flag, Format, Rect};

use crate::support::{assert_lines, nodes, render, screen};

fn covered(xml: &str) -> Vec<String> {
    let elements = Dump::parse(xml).unwrap().elements().into_iter();
    elements.filter(|it| it.flags.has(Flag::Covered)).map(|it| it.text).collect()
}

#[track_caller]
fn check(outline: &str, expected: &[&str]) {
    assert_eq!(covered(&screen(outline)), expected);
}

/// Checks the windows in both orders.
#[track_caller]
fn check_windows(windows: [&str; 2], expected: &[&str]) {
    for [first, second] in [windows, [windows[1], windows[0]]] {
        assert_eq!(covered(&format!("<hierarchy>{}{}</hierarchy>", nodes(first), nodes(second))), expected);
    }
}

fn find(dump: &Dump, text: &str) -> Element {
    dump.elements().into_iter().find(|it| it.text == text).unwrap()
}

#[test]
fn an_open_drawer_covers_the_page_and_says_with_what() {
    let xml = include_str!("../screens/covered-drawer.xml");
    assert_eq!(covered(xml), ["My plants", "Water now", "Add a photo"]);
    let dump = Dump::parse(xml).unwrap();
    assert_eq!(find(&dump, "Water now").covered_by, Some(find(&dump, "Remove all plants").id));
    assert_eq!(find(&dump, "My plants").covered_by, None);
    assert_eq!(dump.element_at((310, 480)).unwrap().text, "Remove all plants");
    assert!(render(xml, Format::Compact).contains("[56,167,518,233] click covered: Water now\n"));
    let json = r#""flags":["clickable","covered"],"bounds":[60,400,560,560],"covered_by":4}"#;
    assert!(render(xml, Format::Json).contains(json));
}

#[test]
fn a_drawer_covers_from_either_side_in_any_order_unless_it_is_closed() {
    let page = "\n View 0,0,999,999\n  Button 0,0,99,99 clickable text=\"Menu\"";
    let drawer = |edges| format!("\n View {edges}\n  Button 900,500,999,599 clickable text=\"Help\"");
    check(&format!("DrawerLayout 0,0,999,999{}{page}", drawer("300,0,999,999")), &["Menu"]);
    check(&format!("DrawerLayout 0,0,999,999{page}{}", drawer("999,0,1700,999")), &[]);
    check(&format!("FrameLayout 0,0,999,999{page}{}", drawer("300,0,999,999")), &[]);
}

#[test]
fn a_web_pages_dialog_covers_what_lies_under_it_in_any_order() {
    let page = "\n Button 300,450,700,550 clickable text=\"Join\"\n Button 0,900,99,999 clickable text=\"Top\"";
    let dialog = "\n Dialog 100,300,900,700\n  Button 200,600,800,680 clickable text=\"Accept\"";
    check(&format!("WebView 0,0,999,999{page}{dialog}"), &["Join"]);
    check(&format!("WebView 0,0,999,999{dialog}{page}"), &["Join"]);
}

#[test]
fn a_floating_button_lies_on_the_list_that_follows_it_and_under_a_sheet() {
    let page = "View 0,0,999,999\n FloatingActionButton 450,850,550,950 clickable text=\"Add\"\n \
                RecyclerView 0,0,999,999 scrollable\n  View 0,800,999,999 clickable text=\"Bob\"";
    check(page, &[]);
    let dump = Dump::parse(&screen(page)).unwrap();
    assert!(!find(&dump, "Add").bounds.holds(dump.touch_point(find(&dump, "Bob").bounds)));
    check(&format!("{page}\n View 0,700,999,999 clickable text=\"Share\""), &["Add", "Bob"]);
}

#[test]
fn a_layer_that_takes_no_touches_covers_nothing() {
    assert!(covered(include_str!("../screens/overlay-empty.xml")).is_empty());
    for (layer, expected) in [
        ("clickable", &["Pay", "Total"][..]),
        ("long-clickable", &["Pay", "Total"]),
        ("clickable enabled=\"false\"", &["Pay", "Total"]),
        ("focusable", &[]),
        ("scrollable", &[]),
        ("clickable visible-to-user=\"false\"", &[]),
    ] {
        let page = "Button 0,0,99,99 clickable text=\"Pay\"\nTextView 0,100,99,199 text=\"Total\"";
        check(&format!("{page}\nView 0,0,999,999 {layer}"), expected);
    }
}

#[test]
fn drawing_order_counts_among_siblings_only() {
    let outline = |page, bar| {
        format!(
            r#"
            View 0,0,999,999 drawing-order="{page}"
              Button 0,900,999,999 clickable text="Buy" drawing-order="1"
            View 0,900,999,999 drawing-order="{bar}"
              Button 0,900,500,999 clickable text="Home" drawing-order="8"
              Button 500,900,999,999 clickable text="Me" drawing-order="9""#
        )
    };
    check(&outline(10, 2), &["Home", "Me"]);
    check(&outline(2, 10), &["Buy"]);
    check(&outline(0, 0), &["Buy"]);
}

#[test]
fn a_scrolling_sheet_covers_only_with_its_content() {
    check(
        r#"
        Button 0,0,99,99 clickable text="Layers"
        Button 0,700,99,799 clickable text="Zoom"
        ScrollView 0,0,999,999 scrollable
          View 0,0,999,999
            TextView 0,600,999,650 text="Cafe"
            TextView 0,900,999,999 text="Open now""#,
        &["Zoom"],
    );
}

#[test]
fn children_cover_a_control_that_they_fill_but_not_a_list_or_a_label() {
    check(
        r#"
        ListView 0,0,999,99 clickable content-desc="List"
          View 0,0,999,99 clickable text="Row"
        View 0,100,999,199 clickable content-desc="Pair"
          Button 0,100,500,199 clickable text="No"
          Button 500,100,999,199 clickable text="Yes"
        View 0,200,999,299 clickable content-desc="Play"
          View 0,200,999,299 clickable
        TextView 0,300,500,399 text="Card"
        View 0,300,999,399 clickable"#,
        &["Pair"],
    );
}

#[test]
fn a_keyboard_covers_in_either_order_and_only_with_its_keys() {
    assert_eq!(covered(include_str!("../screens/under-keyboard.xml")), ["Save schedule"]);
    let app = r#"
        FrameLayout 0,0,999,999 package="org.example"
          Button 0,100,99,199 clickable text="Back"
          Button 400,800,600,899 clickable text="Save""#;
    for (top, package) in [(600, "org.unknown"), (50, "com.samsung.android.honeyboard")] {
        let keyboard = format!(
            r#"
            FrameLayout 0,{top},999,999 package="{package}"
              View 0,600,300,999 clickable text="a"
              View 700,600,999,999 clickable text="b""#
        );
        check_windows([app, &keyboard], &["Save"]);
    }
}

#[test]
fn a_dialog_lies_over_its_app_and_under_the_keyboard() {
    let window = |edges, package, text| {
        format!("FrameLayout {edges} package=\"{package}\"\n Button 400,600,500,650 clickable text=\"{text}\"")
    };
    let dialog = window("300,400,700,700", "org.example", "OK");
    check_windows([&window("0,0,999,999", "org.example", "Page"), &dialog], &["Page"]);
    check_windows([&window("0,550,999,999", "com.android.inputmethod.latin", "g"), &dialog], &["OK"]);
}

#[test]
fn a_dump_of_all_windows_gives_their_layers() {
    let window = |layer, text| {
        let root =
            nodes(&format!("FrameLayout 0,0,999,999\n Button 0,{layer}00,99,{layer}99 clickable text=\"{text}\""));
        format!(
            r#"<window layer="{layer}" type="TYPE_APPLICATION" bounds="[0,0][999,999]"><hierarchy>{root}</hierarchy></window>"#
        )
    };
    let xml = format!("<displays><display>{}{}</display></displays>", window(2, "Front"), window(1, "Behind"));
    assert_eq!(covered(&xml), ["Behind"]);
}

#[test]
fn scrolling_parents_and_web_views_clip_and_others_do_not() {
    let xml = include_str!("../screens/web-under-toolbar.xml");
    assert_eq!(covered(xml), ["Print this page"]);
    let dump = Dump::parse(xml).unwrap();
    assert_eq!(find(&dump, "Print this page").covered_by, Some(find(&dump, "Sign out").id));

    let outline = |parent| {
        format!("{parent}\n Button 0,0,99,99 clickable text=\"Gone\"\n Button 0,100,99,220 clickable text=\"Half\"")
    };
    check(&outline("View 0,200,999,800"), &[]);
    check(&outline("View 0,200,999,800 scrollable"), &["Gone"]);
    let dump = Dump::parse(&screen(&outline("ScrollView 0,200,999,800"))).unwrap();
    assert_eq!(dump.touch_point(Rect::new(0, 100, 99, 220)), (49, 210));
}

#[test]
fn a_list_that_appium_cut_off_goes_on_to_the_screens_edge() {
    let outline = r#"
        FrameLayout 0,0,999,900
          ScrollView 0,0,999,900 scrollable
            Button 0,920,99,960 clickable displayed text="Terms""#;
    let xml = format!(r#"<hierarchy width="999" height="900">{}</hierarchy>"#, nodes(outline));
    assert!(render(&xml, Format::Compact).ends_with("click: Terms\n"));
}

#[test]
fn on_a_web_page_only_backdrops_and_bottom_bars_cover() {
    let page = r#"
        WebView 0,0,999,999
          Button 0,0,99,99 clickable text="Menu"
          Button 0,400,99,499 clickable text="Link"
          Button 0,900,99,999 clickable text="Footer""#;
    let with = |later| format!("{page}\n          View {later}");
    check(&with("0,0,999,120 clickable text=\"Scrolled under the header\""), &[]);
    check(&with("0,850,999,999 clickable text=\"Cookies\""), &["Footer"]);
    check(&with("0,0,999,999 clickable"), &["Menu", "Link", "Footer"]);
}

#[test]
fn a_background_that_comes_late_covers_nothing() {
    check("Button 0,900,99,999 clickable text=\"Dial\"\nImageView 0,900,999,999 clickable", &[]);
    let leaves: String = (0..9).map(|row| format!("Button 0,{row}00,99,{row}99 clickable text=\"{row}\"\n")).collect();
    check(&format!("{leaves}View 0,0,999,999 clickable\nView 0,0,99,99 clickable text=\"Twin\""), &[]);
}

#[test]
fn a_touch_goes_beside_what_lies_on_the_centre() {
    for (xml, text, point) in [
        (include_str!("../screens/centre-under-button.xml"), "Snake plant", (220, 2000)),
        (include_str!("../screens/centre-under-button.xml"), "Mint", (540, 2200)),
        (include_str!("../screens/centre-under-button.xml"), "Scan", (540, 2000)),
        (include_str!("../screens/centre-on-own-button.xml"), "Repotting guide", (150, 650)),
    ] {
        let dump = Dump::parse(xml).unwrap();
        let bounds = find(&dump, text).bounds;
        assert_eq!(dump.touch_point(bounds), point, "{text}");
        let copied = bounds.to_relative(dump.screen()).to_pixels(dump.screen());
        for area in [copied, Rect { top: copied.top + 3, right: copied.right - 2, ..copied }] {
            assert_eq!(dump.element_at(dump.touch_point(area)).unwrap().text, text);
        }
    }
}

#[test]
fn a_box_that_is_no_elements_is_touched_at_its_centre() {
    let dump = Dump::parse(include_str!("../screens/centre-under-button.xml")).unwrap();
    for area in [Rect::new(540, 2000, 540, 2000), Rect::new(100, 1900, 980, 2100), Rect::new(-9, -9, -1, -1)] {
        assert_eq!(dump.touch_point(area), area.centre());
    }
}

#[test]
fn a_swipe_may_start_on_a_row_but_not_on_a_floating_button() {
    let list = "View 0,0,999,999 scrollable\n View 0,0,999,999 clickable\n";
    let swipe_point = |outline: &str| Dump::parse(&screen(outline)).unwrap().swipe_point(Rect::new(0, 0, 999, 999));
    assert_eq!(swipe_point(list), (499, 499));
    assert_eq!(swipe_point(&format!("{list}Button 0,400,999,999 clickable")), (499, 200));
}

#[test]
fn a_covered_element_keeps_its_place_and_its_other_flags() {
    assert_lines(
        &render(&screen("Switch 0,0,99,99 clickable checkable\nView 0,0,999,999 clickable"), Format::Compact),
        &["[0,0,99,99] Switch click unchecked covered", "[0,0,999,999] click"],
    );
}

#[test]
fn in_a_list_of_leaves_a_later_large_node_hides_no_small_one() {
    let leaf = |text: &str, side: i32| {
        format!(
            r#"{{"text":"{text}","is_clickable":true,"bbox_pixels":{{"x_min":0,"x_max":{side},"y_min":0,"y_max":{side}}}}}"#
        )
    };
    let elements = Dump::parse(&format!("[{},{}]", leaf("Like", 100), leaf("Post", 900))).unwrap().elements();
    assert_eq!(Vec::from_iter(elements.iter().map(|it| it.flags.has(Flag::Covered))), [false; 2]);
}

/// Comparing each node with each would take billions of steps here.
#[test]
fn crowded_screens_are_marked_in_linear_time() {
    const COUNT: usize = 60_000;
    type Shape = fn(usize) -> [usize; 4];
    fn cell(n: usize) -> [usize; 4] {
        [n % 300 * 3, n / 300 * 3, n % 300 * 3 + 3, n / 300 * 3 + 3]
    }
    let shuffled: Shape = |n| cell(n * 7919 % COUNT);
    let pile: Shape = |_| [0, 0, 900, 900];
    let weave: Shape = |n| if n % 2 == 0 { [n, 0, n + 1, COUNT] } else { [0, n, COUNT, n + 1] };
    for (shape, expected) in [(cell as Shape, 0), (shuffled, 0), (pile, COUNT - 1), (weave, 0)] {
        let node = |[l, t, r, b]: [usize; 4]| format!(r#"<node clickable="true" bounds="[{l},{t}][{r},{b}]"/>"#);
        let nodes: String = (0..COUNT).map(shape).map(node).collect();
        let xml = format!(r#"<hierarchy><node package="a" bounds="[0,0][{COUNT},{COUNT}]">{nodes}</node></hierarchy>"#);
        let dump = Dump::parse(&xml).unwrap();
        let elements = dump.elements();
        assert_eq!(elements.iter().filter(|it| it.flags.has(Flag::Covered)).count(), expected);
        assert!(elements[0].bounds.holds(dump.touch_point(elements[0].bounds)));
    }
}

/// A labelled button: its parent among those before it, its drawing order and its box.
type Button = (Option<usize>, u32, Rect);

const SIDE: i32 = 12;

fn buttons() -> impl Strategy<Value = Vec<Button>> {
    prop::collection::vec((0..3_usize, 0..4_u32, 0..SIDE, 0..SIDE, 1..9, 1..9), 1..24).prop_map(|drawn| {
        let mut path: Vec<usize> = Vec::new();
        let button = |(at, (depth, order, x, y, width, height)): (usize, (usize, u32, i32, i32, i32, i32))| {
            path.truncate(depth);
            let parent = path.last().copied();
            path.push(at);
            // In steps of ten pixels, so that no box is within rounding of another.
            (parent, order, Rect::new(x * 10, y * 10, (x + width).min(SIDE) * 10, (y + height).min(SIDE) * 10))
        };
        drawn.into_iter().enumerate().map(button).collect()
    })
}

fn children(buttons: &[Button], parent: Option<usize>) -> impl Iterator<Item = usize> {
    (0..buttons.len()).filter(move |&at| buttons[at].0 == parent)
}

fn xml_of(buttons: &[Button], parent: Option<usize>) -> String {
    let node = |at: usize| {
        let ((_, order, Rect { left, top, right, bottom }), inner) = (buttons[at], xml_of(buttons, Some(at)));
        format!(
            r#"<node clickable="true" text="{at}" drawing-order="{order}" bounds="[{left},{top}][{right},{bottom}]">{inner}</node>"#
        )
    };
    children(buttons, parent).map(node).collect()
}

/// As a `ViewGroup` does it: to the child on top first, and then to itself.
fn dispatch(buttons: &[Button], parent: Option<usize>, point: (i32, i32)) -> Option<usize> {
    let mut children: Vec<usize> = children(buttons, parent).collect();
    children.sort_by_key(|&at| buttons[at].1);
    let inner = children.into_iter().rev().find_map(|child| dispatch(buttons, Some(child), point));
    inner.or(parent.filter(|&at| buttons[at].2.holds(point)))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn marks_and_points_agree_with_dispatching_every_touch(buttons in buttons()) {
        let xml = format!(r#"<hierarchy><node package="a" bounds="[0,0][120,120]">{}</node></hierarchy>"#, xml_of(&buttons, None));
        let dump = Dump::parse(&xml).unwrap();
        let reach = |point| dispatch(&buttons, None, point);
        let reached: Vec<_> = (0..SIDE * SIDE).map(|cell| reach((cell % SIDE * 10, cell / SIDE * 10))).collect();
        for Element { id, flags, bounds, covered_by, .. } in dump.elements() {
            prop_assert_eq!(flags.has(Flag::Covered), !reached.contains(&Some(id)));
            if flags.has(Flag::Covered) {
                prop_assert_eq!(covered_by, reach(bounds.centre()));
                continue;
            }
            let point = dump.touch_point(bounds);
            prop_assert_eq!(reach(point).map(|at| buttons[at].2), Some(bounds));
            prop_assert!(point == bounds.centre() || reach(bounds.centre()) != Some(id));
        }
    }
}
