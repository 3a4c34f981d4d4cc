//! `mobilerl` and `androidlab`, with the faults that checkpoints were trained on.

use tapwright_screen::Format;

use crate::support::{assert_lines, mask_ids, nodes, render, screen};

fn settings() -> String {
    let outline = r#"
        FrameLayout 0,0,1080,2400
          ImageButton 0,100,150,250 clickable content-desc="Up"
          RecyclerView 0,300,1080,2400 scrollable
            LinearLayout 0,300,1080,500 clickable
              TextView 40,320,600,400 text="Wi-Fi"
              TextView 40,400,600,480 text="Home"
              Switch 900,340,1040,460 checkable checked
            FrameLayout 0,1200,1080,1400 focusable
              TextView 0,1200,1080,1400 text="Note""#;
    format!("<hierarchy>{}</hierarchy>", nodes(outline))
}

#[test]
fn mobilerl_loses_the_switch_and_leaves_a_repeated_box_in_pixels() {
    assert_lines(
        &render(&settings(), Format::MobileRl),
        &[
            "The screenshot's size is 999x999. The value in bounds is relative to the screenshot's size.",
            "The tree structure description of the current screenshot is shown:",
            "    ImageButton;click; Up;[0,41,138,104]",
            "    RecyclerView;scroll;;[0,124,999,999]",
            "        LinearLayout;click;Wi-Fi|Home;[0,124,999,208]",
            "        FrameLayout;focusable;;[0,499,999,582]",
            "            TextView;;Note;[0,1200,1080,1400]",
        ],
    );
}

#[test]
fn mobilerl_moves_what_a_wrapper_held_to_just_before_the_last_sibling() {
    let xml = screen(
        r#"
        View 0,0,999,99 focusable
          View 0,0,500,99 focusable
            View 0,0,99,99 text="first [n1f]"
        View 0,100,99,199 text="second"
        View 0,200,99,299 clickable
          View 0,200,99,299 focusable
            View 0,200,50,299 text="a"
          View 50,200,99,299 text="b""#,
    );
    let output = render(&xml, Format::MobileRl);
    let expected = [
        "    View;;second;[0,100,99,199]",
        "    View;focusable;;[0,0,500,99]",
        "        View;;first ;[0,0,99,99]",
        "    View;click;|a|b;[0,200,99,299]",
    ];
    assert_eq!(output.lines().skip(2).collect::<Vec<_>>(), expected);
}

#[test]
fn androidlab_prints_two_lines_a_node() {
    let output = mask_ids(&render(&settings(), Format::AndroidLab));
    let expected = [
        "The current screenshot's description is shown: ",
        "    [nHHHH] ImageButton ;click ; ;;Up : ",
        "        bounds: [0,100][150,250]",
        "    [nHHHH] RecyclerView ;scroll ; ;;: ",
        "        bounds: [0,300][1080,2400]",
        "        [nHHHH] ;click ; ;;: ",
        "            bounds: [0,300][1080,500]",
        "            [nHHHH] TextView ;; ;;Wi-Fi : ",
        "                bounds: [40,320][600,400]",
        "            [nHHHH] TextView ;; ;;Home : ",
        "                bounds: [40,400][600,480]",
        "            [nHHHH] Switch ;check ; checked ;;: ",
        "                bounds: [900,340][1040,460]",
        "        [nHHHH] ;focusable ; ;;: ",
        "            bounds: [0,1200][1080,1400]",
        "            [nHHHH] TextView ;; ;;Note : ",
        "                bounds: [0,1200][1080,1400]",
    ];
    assert_lines(&output, &expected);
}

#[test]
fn androidlab_drops_what_a_later_sibling_overlaps() {
    let xml = screen(
        r#"
        View 0,0,999,999 scrollable
          View 0,0,999,99 text="clear"
          View 0,900,999,999 text="covered"
        View 900,900,999,999 text="cover""#,
    );
    let output = mask_ids(&render(&xml, Format::AndroidLab));
    let labels: Vec<_> = output.lines().skip(1).step_by(2).collect();
    assert_eq!(labels, ["    [nHHHH] ;; ;;clear : ", "    [nHHHH] ;; ;;cover : "]);
}
