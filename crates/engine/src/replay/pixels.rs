//! What only the screenshot shows: spots that are drawn on a canvas, and changes that leave the dump as it was.

use std::collections::BTreeMap;

use tapwright_agent::Screenshot;
use tapwright_screen::{Rect, TracedNode};

use super::screen::Screen;

/// The longer side of the screenshots that are compared.
pub const SIDE: u32 = 640;
/// In each channel. It allows for compression and for a display's colour profile.
const TOLERANCE: u8 = 14;

type Colour = [u8; 3];
type Point = (i32, i32);

fn is_like(one: Colour, other: Colour) -> bool {
    one.into_iter().zip(other).all(|(one, other)| one.abs_diff(other) <= TOLERANCE)
}

/// A screenshot, with the screen that it shows.
struct Image<'a>(&'a Screenshot, Rect);

impl<'a> Image<'a> {
    fn of(screen: &'a Screen) -> Option<Self> {
        Some(Self(screen.observation.screenshot.as_ref()?, screen.bounds()))
    }

    fn bounds(&self) -> Rect {
        self.0.size().to_rect()
    }

    /// The image's pixels that show `area` of the screen.
    fn points(&self, area: Rect) -> impl Iterator<Item = Point> + use<> {
        let [start, end] =
            [(area.left, area.top), (area.right, area.bottom)].map(|it| moved(it, self.1, self.bounds()));
        let area = Rect::new(start.0, start.1, end.0, end.1).intersection(self.bounds()).unwrap_or_default();
        (area.top..area.bottom).flat_map(move |y| (area.left..area.right).map(move |x| (x, y)))
    }

    fn at(&self, (x, y): Point) -> Colour {
        self.0.rgb().as_chunks().0[y as usize * self.0.size().width as usize + x as usize]
    }

    /// The most frequent colour of `area` that is not `background`, if it has a fifth of it.
    fn main_colour(&self, area: Rect, background: Option<Colour>) -> Option<Colour> {
        let mut counts = BTreeMap::<Colour, usize>::new();
        for colour in self.points(area).map(|point| self.at(point)) {
            *counts.entry(colour).or_default() += usize::from(background.is_none_or(|it| !is_like(it, colour)));
        }
        let (&colour, _) = counts.iter().max_by_key(|(_, count)| **count)?;
        let like: usize = counts.iter().filter(|(other, _)| is_like(colour, **other)).map(|(_, count)| count).sum();
        (5 * like >= self.points(area).count()).then_some(colour)
    }

    /// Each connected patch of `colour` in `area`: its middle on the screen, and its size in screen widths squared.
    fn patches(&self, area: Rect, colour: Colour) -> Vec<(Point, f32)> {
        let mut left =
            std::collections::BTreeSet::from_iter(self.points(area).filter(|&it| is_like(self.at(it), colour)));
        let mut patches = Vec::new();
        while let Some(first) = left.pop_first() {
            let (mut patch, mut done) = (vec![first], 0);
            while let Some(&(x, y)) = patch.get(done) {
                patch.extend([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(|it| left.remove(it)));
                done += 1;
            }
            let mean =
                |of: fn(&Point) -> i32| (patch.iter().map(|it| i64::from(of(it))).sum::<i64>() / done as i64) as i32;
            let middle = moved((mean(|it| it.0), mean(|it| it.1)), self.bounds(), self.1);
            patches.push((middle, done as f32 / (self.bounds().width() as f32).powi(2)));
        }
        patches
    }
}

/// The point that is to `to` what `point` is to `from`.
pub fn moved((x, y): Point, from: Rect, to: Rect) -> Point {
    let along = |offset: i32, old: i32, new: i32| (i64::from(offset) * i64::from(new) / i64::from(old.max(1))) as i32;
    (
        to.left.saturating_add(along(x.saturating_sub(from.left), from.width(), to.width())),
        to.top.saturating_add(along(y.saturating_sub(from.top), from.height(), to.height())),
    )
}

/// A square of a fingertip's size.
fn fingertip((x, y): Point, screen: Rect) -> Rect {
    let reach = screen.width().min(screen.height()) / 25;
    Rect::new(x.saturating_sub(reach), y.saturating_sub(reach), x.saturating_add(reach), y.saturating_add(reach))
}

/// Whether the image has changed under the finger, or by as much as a toast elsewhere. A caret or the status bar's clock
/// is too little. `None` if that cannot be told.
pub fn has_changed(before: &Screen, after: &Screen, touched: Point) -> Option<bool> {
    let (old, new) = (Image::of(before)?, Image::of(after)?);
    let exceeds = |area: Rect, one_in: usize| {
        one_in * old.points(area).filter(|&it| !is_like(old.at(it), new.at(it))).count() > old.points(area).count()
    };
    (old.bounds() == new.bounds()).then(|| exceeds(fingertip(touched, old.1), 30) || exceeds(old.1, 250))
}

/// A place that has no element, such as a marker on a map or a disc of a colour picker.
pub struct Spot {
    /// The class, the resource id and the depth of the node that it is drawn in.
    canvas: (String, String, usize),
    bounds: Rect,
    point: Point,
    /// With the size of its patch. `None` if nothing stands out there.
    colour: Option<(Colour, f32)>,
}

fn kind_of(node: &TracedNode) -> (String, String, usize) {
    let id = node.attributes.iter().find(|(name, _)| name == "resource-id").and_then(|(_, id)| id.rsplit('/').next());
    (node.class.clone(), id.unwrap_or_default().to_owned(), node.depth)
}

fn nearest(patches: impl Iterator<Item = (Point, f32)>, (x, y): Point) -> Option<(Point, f32)> {
    patches.min_by_key(|(middle, _)| u64::from(middle.0.abs_diff(x)).pow(2) + u64::from(middle.1.abs_diff(y)).pow(2))
}

impl Spot {
    pub fn new(screen: &Screen, point: Point) -> Option<Self> {
        let holding = screen.nodes().iter().filter_map(|node| Some((node, node.bounds.filter(|it| it.holds(point))?)));
        let (node, bounds) = holding.rev().min_by_key(|(_, bounds)| bounds.area())?;
        let colour = Image::of(screen).and_then(|image| {
            let colour = image.main_colour(fingertip(point, image.1), image.main_colour(bounds, None))?;
            let patches = image.patches(bounds, colour).into_iter().filter(|(_, size)| *size > 0.001);
            // A larger one is a part of the scenery.
            let is_the_spot = |&(middle, size): &(Point, f32)| size < 0.02 && fingertip(point, image.1).holds(middle);
            Some((colour, nearest(patches, point).filter(is_the_spot)?.1))
        });
        Some(Self { canvas: kind_of(node), bounds, point, colour })
    }

    pub fn has_colour(&self) -> bool {
        self.colour.is_some()
    }

    /// The patch of its colour that is nearest to its old place in the canvas. Without a colour, that place itself.
    pub fn find(&self, screen: &Screen) -> Option<Point> {
        let canvases = screen.nodes().iter().filter(|node| node.class == self.canvas.0 && kind_of(node) == self.canvas);
        let mut canvases = canvases.filter_map(|node| node.bounds.filter(|bounds| !bounds.is_empty()));
        let Some((colour, size)) = self.colour else {
            let only = canvases.next().filter(|_| canvases.next().is_none())?;
            return Some(moved(self.point, self.bounds, only));
        };
        let image = Image::of(screen)?;
        canvases.find_map(|canvas| {
            let patches =
                image.patches(canvas, colour).into_iter().filter(|it| (size / 2.0..size * 2.5).contains(&it.1));
            Some(nearest(patches, moved(self.point, self.bounds, canvas))?.0)
        })
    }
}
