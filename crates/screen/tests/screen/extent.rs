//! The screen's size, and dumps of several windows.

use tapwright_screen::{Dump, Size, Warning};

use crate::support::nodes;

fn dump(root_attributes: &str, outline: &str) -> Dump {
    Dump::parse(&format!("<hierarchy {root_attributes}>{}</hierarchy>", nodes(outline))).unwrap()
}

#[track_caller]
fn check(root_attributes: &str, outline: &str, size: &str) {
    assert_eq!(dump(root_attributes, outline).screen().to_string(), size);
}

#[test]
fn windows_give_the_size_and_their_contents_do_not() {
    check("", "View 0,0,1080,132\nView 0,132,1080,2400\n View 1080,132,2160,9000", "1080x2400");
    check("", "View 0,0,0,0\n View 0,0,720,1600", "720x1600");
}

#[test]
fn landscape_is_wide_whichever_way_appium_states_it() {
    check(r#"rotation="1""#, "View 0,0,2400,1080", "2400x1080");
    check(r#"rotation="1" width="2400" height="1080""#, "View 0,0,2274,1080", "2400x1080");
    check(r#"rotation="3" width="1080" height="2400""#, "View 0,0,2400,1080", "2400x1080");
}

#[test]
fn the_system_bars_count() {
    let stated = r#"width="1080" height="2209""#;
    check(
        stated,
        "View 0,0,1080,2209\n View 0,2337,1080,2400 resource-id=\"android:id/navigationBarBackground\"",
        "1080x2400",
    );
    check(stated, "View 0,0,1080,2209\n View 0,2220,500,2330 displayed", "1080x2330");
    check(stated, "View 0,0,1080,2209\n View 0,5000,500,5100 displayed", "1080x2209");
}

#[test]
fn a_lone_dialog_gives_a_guess_until_the_size_is_given() {
    let dialog = dump("", "View 28,568,1052,1288 clickable");
    assert_eq!(dialog.warnings(), [Warning::ScreenGuessed(Size { width: 1052, height: 1288 })]);
    let sized = dialog.with_screen("1080x1920".parse().unwrap());
    assert_eq!((sized.screen(), sized.warnings()), (Size { width: 1080, height: 1920 }, &[][..]));
}

#[test]
fn a_given_size_that_cuts_off_much_of_the_dump_is_warned_of() {
    let whole = dump("", "View 0,0,1080,2400 clickable");
    let warnings = |sizes: &[&str]| {
        sizes.iter().fold(whole.clone(), |dump, size| dump.with_screen(size.parse().unwrap())).warnings().to_vec()
    };
    let too_small = [Warning::ScreenTooSmall(Size { width: 1080, height: 2400 })];
    assert_eq!(warnings(&["540x1200"]), too_small);
    assert_eq!(warnings(&["2400x1080"]), too_small);
    assert_eq!(warnings(&["1080x2200"]), []);
    assert_eq!(warnings(&["540x1200", "4000x9000", "1080x2400"]), []);
}

#[test]
fn only_the_first_display_that_shows_something_is_read() {
    let display = |text| {
        format!(
            r#"<display><window><hierarchy><node text="{text}" bounds="[0,0][9,9]"/></hierarchy></window></display>"#
        )
    };
    let dump = Dump::parse(&format!("<displays><display/>{}{}</displays>", display("phone"), display("car"))).unwrap();
    assert_eq!(dump.elements().iter().map(|element| &element.text).collect::<Vec<_>>(), ["phone"]);
    assert_eq!(dump.warnings(), [Warning::SeveralDisplays(2)]);
}
