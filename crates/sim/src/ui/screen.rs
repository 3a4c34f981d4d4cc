//! A laid-out screen, and what lies under a finger.

use super::control::Hotspot;
use super::{Composer, Control, Key, Kind, Overlay, Touch};
use crate::kit::{Axis, Layer, SystemKey, View, Window};
use crate::os::System;

/// A list glides on by this much of the finger's way.
const GLIDE: f32 = 1.2;

const PANEL_HOST: &str = "androidx.drawerlayout.widget.DrawerLayout";

type Point = (i32, i32);

pub struct Screen {
    pub window: Window,
    pub is_editor: bool,
    /// Those of the page, also while a dialog covers it.
    pub controls: Vec<Control>,
    /// By tag.
    pub hotspots: Vec<Hotspot>,
}

impl Screen {
    /// What `system` shows. Pages and dialogs whose subject is gone are closed on the way.
    pub fn of(system: &mut System) -> Self {
        loop {
            if let Some(screen) = Self::compose(system) {
                return screen;
            }
            if system.top_mut().overlay.take().is_none() {
                system.close();
            }
        }
    }

    fn compose(system: &System) -> Option<Self> {
        let (composer, process, state) = (Composer::new(system), system.process(), system.top());
        let mut scaffold = process.program.page(&state.page, &composer)?;
        if state.loading > 0 {
            scaffold = scaffold.loading(&composer);
            composer.controls.take();
            composer.hotspots.take();
        }
        let is_editor = scaffold.is_editor;
        let mut page = scaffold.assemble(&composer);
        process.info.toolkit.restyle(&mut page);
        let (mut root, behind, layer) = match state.overlay.as_ref().filter(|_| state.loading == 0) {
            Some(overlay) => match overlay.build(&composer)? {
                (mut panel, Layer::Activity) => {
                    process.info.toolkit.restyle(&mut panel);
                    (View::stack([page, panel]).class(PANEL_HOST).wide().tall(), None, Layer::Activity)
                }
                (panel, layer) => (panel, Some(page), layer),
            },
            None => (page, None, Layer::Activity),
        };
        if system.removed.is_some() {
            let hotspots = composer.hotspots.borrow();
            let is_removed = |tag: usize| [&hotspots[tag].tap, &hotspots[tag].hold].contains(&&system.removed);
            root.visit_mut(&mut |view| view.children.retain(|child| !child.tag.is_some_and(is_removed)));
        }
        let window = Window {
            display: system.config.display,
            theme: composer.theme,
            package: process.info.package.to_owned(),
            clock: system.config.now.strftime("%-I:%M").to_string(),
            status_icons: status_icons(system),
            navigation_keys: system.config.navigation_keys,
            keyboard: state.keyboard || matches!(state.overlay, Some(Overlay::Prompt { .. })),
            layer,
            hints: system.config.hints,
            root,
            behind,
        };
        let (controls, hotspots) = (composer.controls.take(), composer.hotspots.take());
        Some(Self { window: window.laid_out(), is_editor, controls, hotspots })
    }

    pub fn control(&self, key: Key) -> Option<&Control> {
        self.controls.iter().find(|control| control.key == key)
    }

    /// The tag of a view in the top window, in sight or not, on which a tap or a long press does `touch`.
    pub fn hotspot(&self, touch: &Touch) -> Option<usize> {
        self.find(|hotspot| [&hotspot.tap, &hotspot.hold].iter().any(|it| it.as_ref() == Some(touch)))
    }

    /// The tag of the first such view in the top window.
    pub fn find(&self, fits: impl Fn(&Hotspot) -> bool) -> Option<usize> {
        (0..self.hotspots.len()).find(|&tag| fits(&self.hotspots[tag]) && self.window.root.ancestry(tag).is_some())
    }

    /// The views that a finger at `point` can reach, the topmost first. It does not get through a panel.
    fn reached(&self, point: Point) -> Vec<&View> {
        let mut views = self.window.root.under(point);
        let is_panel = |view: &&View| view.tag.is_some_and(|tag| self.hotspots[tag].key == Some(Overlay::PANEL));
        views.truncate(views.iter().position(is_panel).map_or(usize::MAX, |at| at + 1));
        views
    }

    /// Those of them that have a hotspot.
    fn under(&self, point: Point) -> impl Iterator<Item = (&View, &Hotspot)> {
        self.reached(point).into_iter().filter_map(|view| Some((view, &self.hotspots[view.tag?])))
    }

    pub fn key_at(&self, point: Point) -> Option<SystemKey> {
        self.window.root.under(point).into_iter().find_map(|view| view.key)
    }

    pub fn is_outside_overlay(&self, point: Point) -> bool {
        self.window.behind.is_some() && self.under(point).all(|(_, hotspot)| hotspot.key != Some(Overlay::PANEL))
    }

    /// As on Android, a long press on what takes only taps is a tap, and a disabled control swallows both.
    pub fn touch_at(&self, point: Point, is_long: bool) -> Option<&Touch> {
        let reached = self.reached(point).into_iter().take_while(|view| !view.flags.disabled);
        let mut hotspots = reached.filter_map(|view| Some(&self.hotspots[view.tag?]));
        hotspots.find_map(|hotspot| hotspot.hold.as_ref().filter(|_| is_long).or(hotspot.tap.as_ref()))
    }

    /// What dragging a slider does: the same as a tap where the finger lifts.
    pub fn slide(&self, [start, end]: [Point; 2]) -> Option<&Touch> {
        let slider = self.reached(start).into_iter().find(|view| view.class.ends_with("SeekBar"))?;
        let stop = (end.0.clamp(slider.bounds.left, slider.bounds.right - 1), start.1);
        self.touch_at(stop, false).filter(|_| axis([start, end]) == Axis::Row)
    }

    /// The list that a finger on this path moves, and how far it is scrolled afterwards, in dp.
    pub fn scroll(&self, path @ [start, _]: [Point; 2]) -> Option<(Key, f32)> {
        let axis = axis(path);
        let (list, hotspot) = self.under(start).find(|(view, _)| view.flags.scrollable && view.axis == axis)?;
        let ((from, room), (last, length)) = (list.frame.along(axis), list.children.last()?.frame.along(axis));
        let moved = self.glide(path).min(last + length - from - room);
        Some((hotspot.key?, (list.scroll? + moved).max(0.0)))
    }

    /// How many dp a finger on this path moves a list that is long enough.
    pub fn glide(&self, path @ [start, end]: [Point; 2]) -> f32 {
        let display = self.window.display;
        let pixels = match axis(path) {
            Axis::Row => start.0 - end.0.clamp(0, display.size.width as i32),
            _ => start.1 - end.1.clamp(0, display.size.height as i32),
        };
        pixels as f32 * GLIDE / display.density
    }

    pub fn swipe_area_at(&self, point: Point) -> Option<&Control> {
        let mut controls = self.under(point).filter_map(|(_, hotspot)| self.control(hotspot.key?));
        controls.find(|control| matches!(control.kind, Kind::SwipeArea))
    }

    /// The list to scroll, and how far, if the lower edge of `field` is out of sight.
    pub fn scroll_to_show(&self, field: Key) -> Option<(Key, f32)> {
        let views = self.window.root.ancestry(self.hotspot(&Touch::Use(field))?)?;
        let list = views.iter().find(|view| view.flags.scrollable && view.axis == Axis::Column)?;
        let hidden = views[0].frame.y + views[0].frame.height + 8.0 - list.frame.y - list.frame.height;
        Some((self.hotspots[list.tag?].key?, list.scroll? + hidden)).filter(|_| hidden > 0.0)
    }
}

fn axis([start, end]: [Point; 2]) -> Axis {
    if start.0.abs_diff(end.0) > start.1.abs_diff(end.1) { Axis::Row } else { Axis::Column }
}

fn status_icons(system: &System) -> Vec<&'static str> {
    let is_on = |setting| system.world.is_on(setting);
    let shown_while_on = [("do_not_disturb", "do_not_disturb_on"), ("wifi", "wifi")];
    let icons = shown_while_on.into_iter().filter(|(setting, _)| is_on(setting)).map(|(_, icon)| icon);
    let signal = if is_on("airplane_mode") { "airplanemode_active" } else { "signal_cellular_4_bar" };
    icons.chain([signal, "battery_full"]).collect()
}
