//! Where each element stands: on the screen, among its peers, and beside its neighbours.
//!
//! A small model cannot learn to count rows from coordinates in the time it has, so it is told.

use tapwright_screen::{Element, Flag, Rect, Size};

use super::features::FeatureBuffer;

/// Left, right, above, below, parent, previous, next.
pub const RELATIONS: usize = 7;
pub const BOX_FEATURES: usize = 17;
pub const RANK_FEATURES: usize = 6 * 12 + 9;

/// As the network was trained to read flags: only a field counts as focused.
pub fn has(element: &Element, flag: Flag) -> bool {
    element.flags.has(flag) && (flag != Flag::Focused || element.flags.has(Flag::Editable))
}

pub fn featurize_box(bounds: Rect, screen: Size, features: &mut FeatureBuffer) {
    let (width, height) = (screen.width.max(1) as f32, screen.height.max(1) as f32);
    let (x, y) = bounds.centre();
    let (x, y) = (x as f32 / width, y as f32 / height);
    let edges = [bounds.left as f32 / width, bounds.top as f32 / height];
    let far_edges = [bounds.right as f32 / width, bounds.bottom as f32 / height];
    features.extend(edges.into_iter().chain(far_edges).chain([x, y]).map(|fraction| 2.0 * fraction - 1.0));
    let log_size = |pixels: i32| (pixels.max(1) as f32 / width.min(height)).ln();
    let (log_width, log_height) = (log_size(bounds.width()), log_size(bounds.height()));
    features.extend([log_width / 2.0 + 0.5, log_height / 2.0 + 1.0, (log_width - log_height) / 2.0]);
    features.one_hot(((x * 3.0) as usize).min(2), 3);
    features.one_hot([0.13, 0.35, 0.65, 0.85].iter().filter(|&&edge| y > edge).count(), 5);
}

pub fn same_row(a: Rect, b: Rect) -> bool {
    let shared = a.bottom.min(b.bottom).saturating_sub(a.top.max(b.top));
    shared > a.height().min(b.height()) / 2 && a.height().max(b.height()) / 5 < a.height().min(b.height())
}

pub fn same_column(a: Rect, b: Rect) -> bool {
    a.right.min(b.right) > a.left.max(b.left)
}

fn alike(a: i32, b: i32) -> bool {
    a.abs_diff(b) <= a.max(b).unsigned_abs() / 8
}

/// The place of `elements[index]` in each group that "the third …" or "the last …" may count in.
pub fn featurize_ranks(index: usize, elements: &[Element], screen: Size, features: &mut FeatureBuffer) {
    let me = &elements[index];
    let here = me.bounds;
    // The open tab is often the one that is not clickable.
    let include = |element: &Element| element.is_control() || element.flags.has(Flag::Selected);
    let peers = || elements.iter().filter(|other| include(other) == include(me));
    // Some toolkits give everything one class, so what an element does counts too.
    let does_the_same = |other: &Element| {
        [Flag::Editable, Flag::Checkable].iter().all(|&flag| other.flags.has(flag) == me.flags.has(flag))
    };
    let same_kind = |other: &Element| other.class == me.class && does_the_same(other);
    let groups: [&dyn Fn(&Element) -> bool; 6] = [
        &|other| same_row(here, other.bounds) && alike(here.height(), other.bounds.height()),
        &|other| same_kind(other) && same_column(here, other.bounds) && alike(here.width(), other.bounds.width()),
        &|other| other.parent == me.parent && alike(here.width(), other.bounds.width()),
        &|other| other.parent == me.parent,
        &same_kind,
        &|other| other.text == me.text && other.name == me.name,
    ];
    for in_group in groups {
        let (mut before, mut after) = (0, 0);
        for other in peers().filter(|other| other.id != me.id && in_group(other)) {
            let there = other.bounds;
            let earlier = if same_row(here, there) { there.left < here.left } else { there.top < here.top };
            *(if earlier { &mut before } else { &mut after }) += 1;
        }
        // Alone in a group, an element is neither its first nor its last.
        let alone = before + after == 0;
        features.one_hot(if alone { usize::MAX } else { before.min(6) }, 7);
        features.one_hot(if alone { usize::MAX } else { after }, 3);
        features.flag(!alone && before == after);
        features.extend([((1 + before + after) as f32).ln() / 2.0]);
    }
    // Whether it is the closest of its peers to each corner, to the middle of each edge, and to the centre.
    for spot in 0..9 {
        let distance = |bounds: Rect| {
            let (x, y) = bounds.centre();
            let across = x as f32 - screen.width as f32 * (spot % 3) as f32 / 2.0;
            across.hypot(y as f32 - screen.height as f32 * (spot / 3) as f32 / 2.0)
        };
        features.flag(peers().all(|other| distance(other.bounds) >= distance(here)));
    }
}

/// The index of the nearest element in each of the [`RELATIONS`].
pub fn neighbours(index: usize, elements: &[Element]) -> [Option<usize>; RELATIONS] {
    let me = &elements[index];
    let here = me.bounds;
    // `gap` is negative for an element on the wrong side; touch targets often overlap a little.
    let nearest = |in_line: fn(Rect, Rect) -> bool, gap: &dyn Fn(Rect) -> i64, slack: i32| {
        let (x, y) = here.centre();
        let candidates = elements.iter().enumerate().filter(|&(other, element)| {
            other != index && in_line(here, element.bounds) && gap(element.bounds) >= -i64::from(slack / 4)
        });
        let distance = |there: Rect| {
            let off_line = i64::from(there.centre().0.abs_diff(x)) + i64::from(there.centre().1.abs_diff(y));
            gap(there).max(0) * 8 + off_line
        };
        candidates.min_by_key(|(_, element)| distance(element.bounds)).map(|(other, _)| other)
    };
    let between = |from: i32, to: i32| i64::from(to) - i64::from(from);
    [
        nearest(same_row, &|there| between(there.right, here.left), here.width()),
        nearest(same_row, &|there| between(here.right, there.left), here.width()),
        nearest(same_column, &|there| between(there.bottom, here.top), here.height()),
        nearest(same_column, &|there| between(here.bottom, there.top), here.height()),
        me.parent.and_then(|parent| elements.iter().position(|element| element.id == parent)),
        index.checked_sub(1),
        (index + 1 < elements.len()).then_some(index + 1),
    ]
}
