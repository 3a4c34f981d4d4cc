//! An episode that is being put together from another format.

use tapwright_agent::{Action, Decision, Episode, Observation, Screenshot, Step};
use tapwright_screen::{Dump, Element, Flag, Rect, Size};

use super::record::Converted;
use crate::dataset::DataSplit;
use crate::episode_file::write::write_with_images;

/// A screenshot is kept as its file, and not decoded: that takes a tenth of the memory, and changes no byte.
pub struct Screen<Image> {
    pub observation: Observation,
    image: Option<Image>,
}

pub struct EpisodeBuilder<Image> {
    steps: Vec<Step>,
    images: Vec<Option<Image>>,
}

impl<Image: AsRef<[u8]>> Screen<Image> {
    /// `dump` is given the screen's size, where that is known. It may find none, if there is an image.
    pub fn new(
        image: Option<Image>,
        size: impl FnOnce(Option<Size>) -> Option<Size>,
        dump: impl FnOnce(Option<Size>) -> Result<Option<Dump>, String>,
        package: Option<&str>,
    ) -> Result<Self, String> {
        let decoded = image.as_ref().map(|file| Screenshot::decode(file.as_ref())).transpose();
        let screenshot = decoded.map_err(|cause| format!("its screenshot is {cause}"))?;
        let size = size(screenshot.as_ref().map(Screenshot::size));
        let mut observation = match (dump(size)?, size, screenshot) {
            (Some(dump), Some(size), _) => Observation::new(dump.with_screen(size), None),
            (Some(dump), None, _) => Observation::new(dump, None),
            (None, Some(size), Some(screenshot)) => Observation::without_dump(size, package, screenshot),
            (None, ..) => return Err("it has neither a tree nor a screenshot".to_owned()),
        };
        observation.screenshot = None;
        Ok(Self { observation, image })
    }
}

impl<Image: AsRef<[u8]> + Clone> EpisodeBuilder<Image> {
    pub fn new() -> Self {
        Self { steps: Vec::new(), images: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn push(&mut self, screen: Screen<Image>, thought: &str, action: Action) -> &mut Step {
        let decision = Decision::new(thought, action, &screen.observation.dump);
        self.images.push(screen.image);
        self.steps.push_mut(Step::new(screen.observation, decision))
    }

    /// For where the screen after the last step was not recorded. `None` without a step.
    pub fn last_screen(&self) -> Option<Screen<Image>> {
        Some(Screen { observation: self.steps.last()?.observation.clone(), image: self.images.last()?.clone() })
    }

    /// `describe` fills in what is known of the episode.
    pub fn finish(
        self,
        end: Screen<Image>,
        name: String,
        split: DataSplit,
        describe: impl FnOnce(&mut Episode),
    ) -> Converted {
        let images: Vec<_> = self.images.iter().chain([&end.image]).map(|it| Some(it.as_ref()?.as_ref())).collect();
        let mut episode = Episode::new("", self.steps, end.observation);
        episode.split = (split != DataSplit::Unassigned).then(|| split.name().to_owned());
        describe(&mut episode);
        Converted { name, split, bytes: write_with_images(&episode, &images), steps: episode.steps.len() }
    }
}

/// Bounded, so that no arithmetic on it overflows.
pub fn pixel(coordinate: f64) -> i32 {
    coordinate.round().clamp(-1e6, 1e6) as i32
}

pub fn spot((x, y): (i32, i32)) -> Rect {
    Rect::new(x, y, x, y)
}

/// The box for a policy to name, so that its touch does what one at `point` did: that of the smallest control there,
/// or else of the smallest element. It is the point itself where the box's centre would be another place.
pub fn target_of(point: (i32, i32), dump: &Dump) -> Rect {
    let (elements, Size { width, height }) = (dump.elements(), dump.screen());
    let takes_touch = |element: &Element| {
        [Flag::Clickable, Flag::LongClickable, Flag::Checkable, Flag::Editable].iter().any(|&it| element.flags.has(it))
    };
    // A map, a page or a list is one element with many places on it.
    let is_one_place =
        |it: &&Element| !it.flags.has(Flag::Scrollable) && it.bounds.area() <= u64::from(width) * u64::from(height) / 4;
    let at = |point| {
        let under = elements.iter().filter(|element| element.bounds.holds(point)).filter(is_one_place);
        under.min_by_key(|element| (!takes_touch(element), element.bounds.area())).map(|element| element.bounds)
    };
    at(point).filter(|bounds| at(bounds.centre()) == Some(*bounds)).unwrap_or(spot(point))
}

/// The element that `area` stands for, after it has been through 0-999 and back. Otherwise `area`.
pub fn snapped(area: Rect, dump: &Dump) -> Rect {
    let Size { width, height } = dump.screen();
    let slack = 2 * width.max(height).div_ceil(999);
    let distance = |it: &Rect| {
        let edges = [(it.left, area.left), (it.top, area.top), (it.right, area.right), (it.bottom, area.bottom)];
        edges.iter().map(|(a, b)| a.abs_diff(*b)).max()
    };
    let nearest = dump.elements().into_iter().map(|element| element.bounds).min_by_key(distance);
    nearest.filter(|bounds| distance(bounds) <= Some(slack)).unwrap_or(area)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: &str = r#"<hierarchy><node bounds="[0,0][1000,2000]">
        <node text="Wi-Fi" clickable="true" bounds="[0,100][1000,300]">
            <node class="android.widget.Switch" checkable="true" clickable="true" bounds="[800,150][950,250]"/>
        </node>
        <node text="Card" clickable="true" bounds="[0,300][1000,500]">
            <node text="Buy" clickable="true" bounds="[400,350][600,450]"/>
        </node>
        <node text="Heading" bounds="[0,500][1000,600]"/>
        <node content-desc="Map" clickable="true" bounds="[0,700][1000,2000]"/>
    </node></hierarchy>"#;

    #[test]
    fn a_point_becomes_a_box_only_where_that_does_the_same() {
        let dump = Dump::parse(SCREEN).unwrap();
        for (point, expected) in [
            ((50, 200), Rect::new(0, 100, 1000, 300)),
            ((900, 200), Rect::new(800, 150, 950, 250)),
            ((50, 550), Rect::new(0, 500, 1000, 600)),
            // The card's centre is its button.
            ((50, 400), spot((50, 400))),
            ((50, 900), spot((50, 900))),
            ((50, 650), spot((50, 650))),
        ] {
            assert_eq!(target_of(point, &dump), expected, "{point:?}");
        }
    }

    #[test]
    fn a_rounded_box_is_its_elements_again() {
        let (dump, other) = (Dump::parse(SCREEN).unwrap(), Rect::new(0, 100, 900, 300));
        assert_eq!(snapped(Rect::new(0, 98, 999, 301), &dump), Rect::new(0, 100, 1000, 300));
        assert_eq!(snapped(other, &dump), other);
    }
}
