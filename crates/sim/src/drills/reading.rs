//! Reads a laid-out screen into targets. Each toolkit names its classes differently, so a widget is known by its form.

use tapwright_screen::{Element, Flag};

use super::apps::App;
use super::lexicon::{Control, LEXICON};
use super::target::Target;
use super::widget::Widget;
use crate::described::{Meaning, Page};
use crate::kit::{Axis, Colour, Content, Length, View};
use crate::ui::{Hotspot, Overlay, Screen, Touch};

/// What a person sees of `screen`, whose dump has `elements`. Without an `app` it is the home screen.
pub fn read_targets(screen: &Screen, elements: &[Element], app: Option<&'static App>) -> Vec<Target<'static>> {
    let mut reader = Reader { screen, elements, app, targets: Vec::new() };
    reader.read_children(&screen.window.root, None);
    reader.targets
}

struct Reader<'a> {
    screen: &'a Screen,
    elements: &'a [Element],
    app: Option<&'static App>,
    targets: Vec<Target<'static>>,
}

impl Reader<'_> {
    fn hotspot(&self, view: &View) -> Option<&Hotspot> {
        view.tag.map(|tag| &self.screen.hotspots[tag])
    }

    /// `owner` is the target that `parent` is, or is a part of.
    fn read_children(&mut self, parent: &View, owner: Option<usize>) {
        for view in parent.children.iter().filter(|view| view.shows()) {
            let is_panel = self.hotspot(view).is_some_and(|hotspot| hotspot.key == Some(Overlay::PANEL));
            if is_panel && matches!(view.content, Content::Scrim) {
                // A scrim hides all that came before it.
                self.targets.clear();
                continue;
            }
            let widget = match self.control_widget(view, parent) {
                _ if is_panel => None,
                None if owner.is_none() => passive_widget(view),
                widget => widget,
            };
            let added = widget.map(|widget| self.add(view, parent, widget, owner));
            // A slider's stops are no controls to the eye.
            if widget != Some(Widget::Slider) {
                self.read_children(view, added.or(owner));
            }
        }
    }

    fn control_widget(&self, view: &View, parent: &View) -> Option<Widget> {
        if let Some(widget) = native_widget(view) {
            return Some(widget);
        }
        if !view.flags.clickable {
            return None;
        }
        let tap = self.hotspot(view).and_then(|hotspot| hotspot.tap.as_ref());
        let is_cell = parent.axis == Axis::Row && view.width == Length::Fill;
        Some(match view.axis {
            _ if texts(view).is_empty() => match (glyphs(view).is_empty(), view.fill) {
                (true, _) => Widget::Tile,
                (false, Some(_)) => Widget::Fab,
                (false, None) => Widget::Icon,
            },
            _ if matches!(tap, Some(Touch::Show(Overlay::Calendar { .. } | Overlay::Dial { .. }))) => Widget::Key,
            Axis::Row if view.gravity == (0.5, 0.5) => Widget::Button,
            _ if is_cell && parent.children.iter().any(|cell| cell.flags.selected) => Widget::Tab,
            _ if is_cell => Widget::Tile,
            Axis::Stack if view.width == Length::Wrap => Widget::Chip,
            _ => Widget::Row,
        })
    }

    fn add(&mut self, view: &View, parent: &View, widget: Widget, owner: Option<usize>) -> usize {
        let (label, detail) = words(view, widget);
        let icon = glyphs(view).into_iter().find_map(|glyph| LEXICON.known_icon(glyph));
        let telling_id = icon.is_some_and(|icon| view.id.contains(&icon.id) || view.id.contains(&icon.icon));
        let (visible, is_selectable) = (self.is_legible(view), matches!(widget, Widget::Tab | Widget::Chip));
        let mut target = Target {
            widget,
            control: self
                .meaning(view, widget, &label, icon)
                .or_else(|| LEXICON.common_as(icon.filter(|_| telling_id)?)),
            label,
            detail,
            icon,
            telling_id,
            colour: parts(view).into_iter().find_map(vivid_colour),
            series: self.series(view, parent, widget).filter(|_| owner.is_none()),
            owner,
            operates: None,
            on: view.flags.checked.filter(|_| widget.is_toggle()).or(is_selectable.then_some(view.flags.selected)),
            bounds: view.bounds,
            visible,
            tappable: visible && self.takes_taps(view, widget),
            focused: view.flags.focused,
        };

        let at = self.targets.len();
        // A toggle is named by the row around it, and a field or a slider by a caption just before it.
        let is_caption = |it: &Target| !it.tappable && it.owner.is_none() && it.label == target.label;
        let caption = match widget {
            Widget::Field | Widget::Slider => self.targets.last().filter(|it| is_caption(it)).map(|_| at - 1),
            _ => owner.filter(|_| widget.is_toggle()),
        };
        if let Some(index) = caption {
            let caption = &mut self.targets[index];
            (caption.widget, caption.operates, caption.on) = (widget, Some(at), target.on);
            caption.control = target.control.take().or(caption.control);
            caption.series = if widget == Widget::Radio { Some("radio") } else { caption.series };
            target = Target { label: String::new(), owner: Some(index), ..target };
        }
        self.targets.push(target);
        at
    }

    /// By the app's own words, or else by those that all apps use.
    fn meaning(&self, view: &View, widget: Widget, label: &str, icon: Option<&Control>) -> Option<&'static Control> {
        let key = self.hotspot(view).and_then(|hotspot| hotspot.key);
        let app = self.app.filter(|_| !matches!(widget, Widget::Text | Widget::Key))?;
        if widget == Widget::Field && key.map(|key| key.name) == Some(Meaning::Query(0).key().name) {
            return LEXICON.common().find(|control| control.id == "search");
        }
        app.control(label).unwrap_or_else(|| LEXICON.common_labelled(label, icon))
    }

    fn series(&self, view: &View, parent: &View, widget: Widget) -> Option<&'static str> {
        let is_advert = self.hotspot(view).is_some_and(|it| it.key == Some(Meaning::Open(Page::Advert).key()));
        Some(match widget {
            // It has no noun, and makes it a matter of opinion which item is the third.
            _ if is_advert => "advert",
            Widget::Tile if self.app.is_none() => "app",
            Widget::Row if self.app.is_some() => "item",
            Widget::Tile if parent.axis == Axis::Row => "tile",
            Widget::Tab if view.axis == Axis::Column => "bottom_tab",
            Widget::Tab => "tab",
            Widget::Chip => "chip",
            Widget::Icon if parent.class.ends_with("LinearLayoutCompat") => {
                if self.screen.window.display.right_to_left { "left_bar_icon" } else { "bar_icon" }
            }
            _ => return None,
        })
    }

    /// Whether most of it is on screen, with all of its words.
    fn is_legible(&self, view: &View) -> bool {
        let whole = view.frame.width * view.frame.height * self.screen.window.display.density.powi(2);
        (view.bounds.width() * view.bounds.height()) as f32 > 0.55 * whole
            && parts(view).iter().all(|part| part.shows() || part.drawn_text().is_none())
    }

    /// Whether it is an element of the dump, and a tap on its middle reaches it and nothing on top of it.
    fn takes_taps(&self, view: &View, widget: Widget) -> bool {
        let is_element = self.elements.iter().any(|it| it.bounds == view.bounds && !it.flags.has(Flag::Covered));
        let reached = self.screen.touch_at(view.bounds.centre(), false);
        is_element
            && match self.hotspot(view).and_then(|hotspot| hotspot.tap.as_ref()) {
                Some(own) => reached == Some(own),
                None => widget == Widget::Slider && matches!(reached, Some(Touch::Set(..))) || view.flags.focused,
            }
    }
}

/// The widgets whose class every toolkit keeps.
fn native_widget(view: &View) -> Option<Widget> {
    Some(match view.class.strip_prefix("android.widget.")? {
        "EditText" => Widget::Field,
        "SeekBar" => Widget::Slider,
        "Switch" => Widget::Switch,
        "CheckBox" => Widget::Checkbox,
        "RadioButton" => Widget::Radio,
        _ => return None,
    })
}

/// A row that takes no taps, or a landmark. The system's bars and the keyboard have no nodes, and are neither.
fn passive_widget(view: &View) -> Option<Widget> {
    let is_plain_text = |view: &View| view.drawn_text().is_some() && !view.flags.clickable;
    let holds_lines = |child: &View| {
        child.axis == Axis::Column && !child.flags.clickable && child.children.first().is_some_and(is_plain_text)
    };
    match view.content {
        _ if view.axis == Axis::Row && view.children.iter().any(holds_lines) => Some(Widget::Row),
        Content::Text(_) | Content::Icon(..) if !view.silent => Some(Widget::Text),
        _ => None,
    }
}

/// `view` and what is in it, short of other controls.
fn parts(view: &View) -> Vec<&View> {
    let own = view.children.iter().filter(|child| !child.flags.clickable && native_widget(child).is_none());
    [view].into_iter().chain(own.flat_map(parts)).collect()
}

/// What it prints, but for the initial on an avatar.
fn texts(view: &View) -> Vec<&str> {
    let parts = parts(view);
    let avatars = parts.iter().filter(|part| part.fill.is_some() && part.radius == f32::MAX);
    let initials = Vec::from_iter(avatars.flat_map(|avatar| &avatar.children).filter_map(View::drawn_text));
    let mut texts = Vec::from_iter(parts.iter().filter_map(|part| part.drawn_text()));
    if texts.len() > 1 {
        texts.retain(|text| !initials.iter().any(|initial| std::ptr::eq(*initial, *text)));
    }
    texts
}

fn glyphs(view: &View) -> Vec<char> {
    let glyph = |part: &View| if let Content::Icon(glyph, _) = part.content { Some(glyph) } else { None };
    parts(view).into_iter().filter_map(glyph).collect()
}

/// Its label and its second line.
fn words(view: &View, widget: Widget) -> (String, String) {
    let description = || parts(view).into_iter().map(|part| part.description.as_str()).find(|it| !it.is_empty());
    let (label, detail) = match texts(view)[..] {
        _ if widget == Widget::Field => (view.hint.as_str(), ""),
        [] => (description().unwrap_or_default(), ""),
        // The launcher draws a name word by word.
        [_, ..] if widget == Widget::Tile && !view.text.is_empty() => (view.text.as_str(), ""),
        [label] => (label, ""),
        [label, detail, ..] => (label, detail),
    };
    (label.to_owned(), detail.to_owned())
}

/// Its fill or its ink, unless that is near to grey.
fn vivid_colour(view: &View) -> Option<Colour> {
    let ink = match &view.content {
        Content::Text(text) => Some(text.colour),
        &Content::Icon(_, colour) => Some(colour),
        _ => None,
    };
    let is_vivid = |Colour([red, green, blue]): &Colour| red.max(green).max(blue) - red.min(green).min(blue) > 60;
    view.fill.into_iter().chain(ink).find(is_vivid)
}
