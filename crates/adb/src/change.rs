//! Whether a phone has left the screen that an action was chosen on.

use tapwright_agent::{Decision, Observation, Screenshot};
use tapwright_screen::Rect;

/// A caret or a small spinner changes less than this share of the pixels.
const TOLERANCE: f64 = 0.02;
/// Half the side of a fingertip, as a share of the screen's width.
const FINGERTIP_RADIUS: f64 = 0.05;

/// Whether `decision`, made on `before`, may no longer do what was meant on `now`.
///
/// The dumps are compared. So are the pixels where there is no dump, or where a touch names no element, as on a map.
pub fn screen_changed(before: &Observation, now: &Observation, decision: &Decision) -> bool {
    let (screen, elements) = (before.dump.screen(), before.dump.elements());
    if (screen, &before.app, before.has_dump()) != (now.dump.screen(), &now.app, now.has_dump())
        || elements != now.dump.elements()
    {
        return true;
    }
    let aimed_by_pixels = decision.action.touched().is_some_and(|area| elements.iter().all(|it| it.bounds != *area));
    let Some(old) = before.screenshot.as_ref().filter(|_| aimed_by_pixels || !before.has_dump()) else { return false };
    let Some(new) = now.screenshot.as_ref().filter(|new| new.size() == old.size()) else { return true };

    // A screen without a dump keeps moving, so a touch asks only for the same pixels under the finger.
    let input = decision.input();
    let touch = input.finger_path(screen).map(|[start, _]| start).or(input.area().map(|area| area.centre()));
    let whole = Rect::new(0, 0, old.size().width as i32, old.size().height as i32);
    let region = touch.map_or(whole, |(x, y)| {
        let width = f64::from(old.size().width);
        let edge = |at: i32, side: f64| {
            ((f64::from(at) / f64::from(screen.width) + side * FINGERTIP_RADIUS) * width).round() as i32
        };
        Rect::new(edge(x, -1.0), edge(y, -1.0), edge(x, 1.0), edge(y, 1.0))
    });
    region.intersection(whole).is_none_or(|region| differing_share(old, new, region) > TOLERANCE)
}

/// Of the pixels in `region`, in two screenshots of one size.
pub fn differing_share(old: &Screenshot, new: &Screenshot, region: Rect) -> f64 {
    let (width, old, new) = (old.size().width as usize, old.rgb().as_chunks::<3>().0, new.rgb().as_chunks::<3>().0);
    let rows = (region.top..region.bottom).map(|y| y as usize * width);
    let pixels = rows.flat_map(|row| row + region.left as usize..row + region.right as usize);
    pixels.filter(|&at| old[at] != new[at]).count() as f64 / region.area() as f64
}
