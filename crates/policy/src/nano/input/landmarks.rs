//! Where an element stands to those that the instruction names, however far away they are.

use tapwright_screen::{Element, Rect, Size};

use super::features::FeatureBuffer;
use super::layout::{same_column, same_row};
use super::similarity::Similarity;

/// "The second image below X" is the furthest that is told apart.
const PLACES: usize = 3;
pub const LANDMARK_FEATURES: usize = 4 * PLACES + 4;

/// How far `there` lies from `here` to the left, to the right, above and below, if it is in line on that side.
fn distances(here: Rect, there: Rect) -> [Option<i32>; 4] {
    let ((x, y), (other_x, other_y)) = (here.centre(), there.centre());
    let (in_row, in_column) = (same_row(here, there), same_column(here, there));
    [
        (in_row && other_x < here.left).then(|| x.saturating_sub(other_x)),
        (in_row && other_x > here.right).then(|| other_x.saturating_sub(x)),
        (in_column && other_y < here.top).then(|| y.saturating_sub(other_y)),
        (in_column && other_y > here.bottom).then(|| other_y.saturating_sub(y)),
    ]
}

/// Whether people would call both by one noun.
fn is_alike(a: &Element, b: &Element) -> bool {
    let is_picture = |it: &Element| it.class.contains("Image");
    a.class == b.class || (is_picture(a) && is_picture(b))
}

/// The few elements that match the instruction best, each with its match.
pub struct Landmarks(Vec<(usize, f32)>);

impl Landmarks {
    const COUNT: usize = 3;

    pub fn new(similarities: &[&Similarity]) -> Self {
        // A label that is spelled out in full is a landmark, however small a part of the instruction it is.
        let strength = |it: &&Similarity| it.overall().max(0.0) + it.spelled_share();
        let mut all = Vec::from_iter(similarities.iter().map(strength).enumerate());
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all.truncate(Self::COUNT);
        Self(all)
    }

    pub fn featurize(&self, index: usize, elements: &[Element], screen: Size, features: &mut FeatureBuffer) {
        let (me, mut by_side) = (&elements[index], [[0.0_f32; PLACES]; 4]);
        let others = || self.0.iter().filter(|it| it.0 != index).map(|&(at, strength)| (&elements[at], strength));
        for (landmark, strength) in others() {
            for (side, distance) in distances(landmark.bounds, me.bounds).into_iter().enumerate() {
                let Some(distance) = distance else { continue };
                let is_nearer =
                    |it: &&Element| distances(landmark.bounds, it.bounds)[side].is_some_and(|d| d < distance);
                let place = elements.iter().filter(|it| is_alike(me, it)).filter(is_nearer).count();
                by_side[side].get_mut(place).into_iter().for_each(|best| *best = best.max(strength));
            }
        }
        features.extend(by_side.into_iter().flatten());
        features.extend(others().next().map_or([0.0; 4], |(landmark, strength)| {
            let ((x, y), (other_x, other_y)) = (me.bounds.centre(), landmark.bounds.centre());
            let [across, down] =
                [x as f32 - other_x as f32, y as f32 - other_y as f32].map(|it| it / screen.width as f32);
            let closeness = (-4.0 * across.hypot(down)).exp();
            [(8.0 * across).tanh(), (8.0 * down).tanh(), 2.0 * closeness, 1.0].map(|it| it * strength)
        }));
    }
}

#[cfg(test)]
mod tests {
    use tapwright_screen::Dump;

    use super::*;

    #[test]
    fn only_things_of_one_kind_count_towards_a_place() {
        let row =
            |(top, class)| format!(r#"<node class="{class}" clickable="true" bounds="[0,{top}][99,{}]"/>"#, top + 90);
        let rows = [(0, "TextView"), (100, "ImageView"), (200, "TextView"), (300, "ImageButton")].map(row).concat();
        let dump =
            Dump::parse(&format!(r#"<hierarchy><node bounds="[0,0][999,999]">{rows}</node></hierarchy>"#)).unwrap();
        let below = [1, 2, 3].map(|index| {
            let mut features = FeatureBuffer::default();
            Landmarks(vec![(0, 1.0)]).featurize(index, &dump.elements(), dump.screen(), &mut features);
            features.0[..4 * PLACES].iter().position(|&it| it > 0.0).map(|at| at - 3 * PLACES)
        });
        assert_eq!(below, [Some(0), Some(0), Some(1)]);
    }
}
