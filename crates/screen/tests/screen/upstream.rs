//! `mobilerl` and `androidlab`, with the faults that checkpoints were trained on.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tapwright_screen::{Format, Rect};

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

#[derive(Clone, Debug)]
struct Nest {
    bounds: Rect,
    children: Vec<Nest>,
}

impl Nest {
    /// Each node is put inside the one that is `up` levels above the node before it, at these hundredths of its box.
    fn new(places: &[(usize, [i32; 4])]) -> Self {
        let mut root = Self { bounds: Rect::new(0, 0, 999, 999), children: Vec::new() };
        let mut depth: usize = 0;
        for &(up, [x, y, width, height]) in places {
            depth = depth.saturating_sub(up);
            let parent = (0..depth).fold(&mut root, |node, _| node.children.last_mut().unwrap());
            let b = parent.bounds;
            let (left, top) = (b.left + b.width() * x / 100, b.top + b.height() * y / 100);
            let right = b.right.min(left + 1 + b.width() * width / 100);
            let bottom = b.bottom.min(top + 1 + b.height() * height / 100);
            parent.children.push(Self { bounds: Rect::new(left, top, right, bottom), children: Vec::new() });
            depth += 1;
        }
        root
    }

    fn outline(&self, level: usize) -> String {
        let Rect { left, top, right, bottom } = self.bounds;
        let line = format!("{}View {left},{top},{right},{bottom} clickable\n", " ".repeat(level));
        line + &self.children.iter().map(|child| child.outline(level + 1)).collect::<String>()
    }

    fn clear_of(self, cover: Rect) -> Vec<Self> {
        match self.bounds.intersection(cover) {
            None => vec![self],
            Some(_) => self.children.into_iter().flat_map(|child| child.clear_of(cover)).collect(),
        }
    }

    /// Android-Lab's rule, by trying every later sibling. Nodes that move up wait for the next round.
    fn without_overlapped(self) -> Self {
        let mut row: Vec<(usize, Self)> = self.children.into_iter().map(|child| (0, child)).collect();
        let mut round = 0;
        while row.iter().any(|&(due, _)| due == round) {
            let mut at = 0;
            while at < row.len() {
                let mut later = row[at + 1..].iter().map(|(_, other)| other.bounds);
                match later.find(|other| row[at].0 == round && other.intersection(row[at].1.bounds).is_some()) {
                    Some(cover) => {
                        let spared = row.remove(at).1.clear_of(cover);
                        row.splice(at..at, spared.into_iter().map(|node| (round + 1, node)));
                    }
                    None => at += 1,
                }
            }
            round += 1;
        }
        Self { bounds: self.bounds, children: row.into_iter().map(|(_, child)| child.without_overlapped()).collect() }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn androidlab_drops_what_trying_every_sibling_drops(places in prop::collection::vec((0..3_usize, [0..100, 0..100, 0..70, 0..70]), 0..120)) {
        let nest = Nest::new(&places);
        let output = render(&screen(&nest.outline(0)), Format::AndroidLab);
        let printed = output.lines().filter_map(|line| line.split_once("bounds: ")).map(|(indent, bounds)| {
            let edges = bounds.replace("][", ",").replace(['[', ']'], "");
            format!("{}View {edges} clickable\n", " ".repeat(indent.len() / 4 - 2))
        });
        prop_assert_eq!(printed.collect::<String>(), nest.without_overlapped().outline(0));
    }
}

#[test]
fn androidlab_keeps_a_vast_grid_in_any_order() {
    // Trying every pair would take minutes.
    let (side, stride) = (300, 7919);
    let cell = |number: i32| {
        let (x, y) = (number * stride % side, number * stride / side % side);
        format!(r#"<node text="a" bounds="[{x},{y}][{},{}]"/>"#, x + 1, y + 1)
    };
    let xml = format!("<hierarchy>{}</hierarchy>", (0..side * side).map(cell).collect::<String>());
    assert_eq!(render(&xml, Format::AndroidLab).matches("bounds: ").count(), 90_000);
}
