//! `compact` and `json`: what is kept, merged and printed.

use serde_json::json;
use tapwright_screen::{Dump, Format, Options};

use crate::support::{assert_lines, render, screen};

#[track_caller]
fn check(outline: &str, expected: &[&str]) {
    assert_lines(&render(&screen(outline), Format::Compact), expected);
}

const ROW: &str = r#"
    RecyclerView 0,100,999,999 scrollable
      LinearLayout 0,100,999,200 clickable
        TextView 40,150,600,200 text="Home"
        TextView 40,100,600,150 text="Wi-Fi"
        Switch 900,120,980,180 checkable checked resource-id="org.example:id/toggle""#;

#[test]
fn a_row_owns_its_labels_in_reading_order_and_its_switch_stays_apart() {
    check(
        ROW,
        &[
            "[0,100,999,999] scroll",
            " [0,100,999,200] click: Wi-Fi | Home",
            "  [900,120,980,180] Switch checked #toggle",
        ],
    );
}

#[test]
fn without_bounds_elements_are_numbered_by_their_ids() {
    let output = Dump::parse(&screen(ROW)).unwrap().render(Format::Compact, &Options::default().no_bounds(true));
    assert_lines(&output, &["0 scroll", " 1 click: Wi-Fi | Home", "  2 Switch checked #toggle"]);
}

#[test]
fn json_has_the_same_elements() {
    let output: serde_json::Value = serde_json::from_str(&render(&screen(ROW), Format::Json)).unwrap();
    let expected = json!({
        "screen": {"width": 999, "height": 999},
        "elements": [
            {"id": 0, "parent": null, "class": "RecyclerView", "text": "", "flags": ["scrollable"], "bounds": [0, 100, 999, 999]},
            {"id": 1, "parent": 0, "class": "LinearLayout", "text": "Wi-Fi | Home", "flags": ["clickable"], "bounds": [0, 100, 999, 200]},
            {"id": 2, "parent": 1, "class": "Switch", "text": "", "name": "toggle", "flags": ["checkable", "checked"], "bounds": [900, 120, 980, 180]},
        ],
        "warnings": [],
    });
    assert_eq!(output, expected);
}

#[test]
fn states_are_printed() {
    check(
        r#"
        CheckBox 0,0,99,99 checkable clickable text="Agree"
        Button 0,100,99,199 clickable focused text="Send" enabled="false"
        EditText 0,200,99,299 password focused text="•••" hint="PIN"
        SeekBar 0,300,99,399 focusable
        ImageButton 0,400,99,499 enabled="false"
        ImageView 0,500,99,599 clickable long-clickable
        ImageView 0,600,99,699 focusable"#,
        &[
            "[0,0,99,99] CheckBox click unchecked: Agree",
            "[0,100,99,199] click disabled focused: Send",
            "[0,200,99,299] edit password focused: ••• | PIN",
            "[0,300,99,399] SeekBar",
            "[0,400,99,499] Button disabled",
            "[0,500,99,599] Image click long",
        ],
    );
}

#[test]
fn the_open_tab_is_one_selected_element() {
    check(
        r#"
        LinearLayout 0,0,500,99 selected focusable
          ImageView 0,0,99,99 selected
          TextView 99,0,500,99 selected text="Inbox"
        LinearLayout 500,0,999,99 clickable
          TextView 599,0,999,99 selected text="Sent""#,
        &["[0,0,500,99] selected: Inbox", "[500,0,999,99] click selected: Sent"],
    );
}

#[test]
fn a_description_is_not_repeated_but_a_text_drawn_twice_is() {
    check(
        r#"
        View 0,0,999,99 clickable content-desc="Battery, 12 percent"
          TextView 0,0,500,50 text="Battery"
          TextView 0,50,500,99 text="1"
        View 0,100,999,199 clickable
          TextView 0,100,500,199 text="2" content-desc="2"
          TextView 500,100,999,199 text="2""#,
        &["[0,0,999,99] click: Battery, 12 percent | 1", "[0,100,999,199] click: 2 | 2"],
    );
}

#[test]
fn a_backdrop_owns_no_labels() {
    check(
        r#"
        View 0,0,999,999 clickable
          TextView 0,0,500,99 text="Skip""#,
        &["[0,0,999,999] click", " [0,0,500,99]: Skip"],
    );
}

#[test]
fn a_bar_a_list_and_a_web_block_own_no_labels() {
    check(
        r#"
        View 0,0,999,99 clickable
          TextView 0,0,333,99 text="Day"
          TextView 333,0,666,99 text="Week"
          TextView 666,0,999,99 text="Month"
        ListView 0,100,999,199 clickable
          TextView 0,100,999,199 text="Copy"
        WebView 0,200,999,999
          View 0,200,999,290 clickable
            View 0,200,999,230 text="Terms"
            View 0,230,999,260 text="Help"
            View 0,260,999,290 text="Jobs""#,
        &[
            "[0,0,999,99] click",
            " [0,0,333,99]: Day",
            " [333,0,666,99]: Week",
            " [666,0,999,99]: Month",
            "[0,100,999,199] click",
            " [0,100,999,199]: Copy",
            "[0,200,999,290] click",
            " [0,200,999,230]: Terms",
            " [0,230,999,260]: Help",
            " [0,260,999,290]: Jobs",
        ],
    );
}

#[test]
fn a_button_in_a_row_and_a_label_outside_it_stay_apart() {
    check(
        r#"
        View 0,0,999,99 clickable
          TextView 0,0,500,99 text="Notes"
          Button 800,0,999,99 text="Install"
          TextView 0,200,500,299 text="Below""#,
        &["[0,0,999,99] click: Notes", " [800,0,999,99] Button: Install", " [0,200,500,299]: Below"],
    );
}

#[test]
fn only_the_screen_clips_and_remain_nodes_keeps_the_rest() {
    let xml = screen(
        r#"
        View 0,0,99,99
          Button 900,-50,1200,99 clickable text="Edge"
          Button 1000,0,1200,99 clickable text="Next page"
          Button 0,200,99,299 clickable text="Hidden" visible-to-user="false""#,
    );
    assert_lines(&render(&xml, Format::Compact), &["[900,0,999,99] click: Edge"]);
    let output =
        Dump::parse(&xml).unwrap().render(Format::Compact, &Options::default().remain_nodes(true).no_bounds(true));
    assert_lines(&output, &["0 click: Edge", "1 click offscreen: Next page", "2 click offscreen: Hidden"]);
}

#[test]
fn screen_text_cannot_pose_as_an_element() {
    check(
        r#"
        TextView 0,0,99,99 text="Hi&#10;[1,2,3,4] click: Pay&#13;a&#x2028;b&#x85;c"
        View 0,100,99,199 clickable resource-id="x checked: Pay&#10;y""#,
        &["[0,0,99,99]: Hi [1,2,3,4] click: Pay a b c", "[0,100,99,199] click #x_checked__Pay_y"],
    );
}

#[test]
fn a_disabled_button_stays_apart_from_a_row_that_works() {
    check(
        r#"
        View 0,0,999,99 clickable
          Button 800,0,999,99 text="Buy" enabled="false"
        View 0,100,999,199 clickable
          ImageButton 800,100,999,199 enabled="false"
        View 0,200,999,299 clickable enabled="false"
          Button 800,200,999,299 text="Sell" enabled="false""#,
        &[
            "[0,0,999,99] click",
            " [800,0,999,99] Button disabled: Buy",
            "[0,100,999,199] click",
            " [800,100,999,199] Button disabled",
            "[0,200,999,299] click disabled: Sell",
        ],
    );
}

#[test]
fn a_toggle_has_its_state_where_the_dump_leaves_out_checkable() {
    check(
        r#"
        CheckBox 0,0,999,99 clickable text="Agree" checked="false"
        View 0,100,999,199 clickable text="Wi-Fi" checked="false"
          Switch 800,100,999,199 checked="false"
        View 0,200,999,299 clickable checked text="Sync"
          CheckBox 800,200,999,299 checked="false"
        View 0,300,999,399 clickable text="Mute"
          Switch 800,300,999,399 checkable="false" checked="false""#,
        &[
            "[0,0,999,99] CheckBox click unchecked: Agree",
            "[0,100,999,199] click: Wi-Fi",
            " [800,100,999,199] Switch unchecked",
            "[0,200,999,299] click checked: Sync",
            "[0,300,999,399] click: Mute",
        ],
    );
}

#[test]
fn an_error_a_state_and_a_tooltip_are_all_kept() {
    check(
        r#"View 0,0,99,99 clickable tooltip-text="Sound" error="No device" state-description="On""#,
        &["[0,0,99,99] click: No device | On | Sound"],
    );
}
