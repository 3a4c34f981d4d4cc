//! What an episode did on purpose: its steps without the waiting, the scrolling, the lost taps and the pop-ups.

use std::fmt;
use std::rc::Rc;

use regex::Regex;
use tapwright_agent::{Action, Direction, Episode};
use tapwright_screen::{Flag, Rect};

use super::outcome::{Changes, Outcome};
use super::pixels::{self, Spot};
use super::pop_ups;
use super::screen::{Item, Screen, quoted};
use super::target::Target;
use crate::drive::is_loading;

pub struct Script {
    pub steps: Vec<Step>,
    /// Each pop-up of the recording, with the button that closed it. `None` is Back.
    pub pop_ups: Vec<(Rc<Screen>, Option<Target>)>,
    /// Every screen of the recording.
    pub screens: Vec<Rc<Screen>>,
    pub outcome: Outcome,
}

pub struct Step {
    /// As in the episode, from 1.
    pub number: usize,
    pub action: Action,
    /// Whether Enter follows a typed text in the same step.
    pub presses_enter: bool,
    pub aim: Aim,
    pub before: Rc<Screen>,
    /// Once it had loaded, and any pop-up was gone.
    pub after: Rc<Screen>,
    pub effect: Effect,
    /// How often the recording did the same in vain just before.
    pub repeats: usize,
    /// The way that the recording scrolled to get here.
    pub scrolled: Option<Direction>,
    /// What the model asked the user before it.
    pub question: Option<String>,
    pub changes: Changes,
}

/// What an action is done to.
pub enum Aim {
    /// The whole screen, as for a key.
    Screen,
    Element(Target),
    /// A place within an element, as on a slider. The action has it in the recorded screen's pixels.
    Within(Target),
    Spot(Spot),
}

/// Where the recording shows that an action has worked.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Elements,
    Pixels,
    Nowhere,
}

impl Aim {
    pub fn target(&self) -> Option<&Target> {
        if let Self::Element(target) | Self::Within(target) = self { Some(target) } else { None }
    }

    fn of(action: &Action, point: Option<(i32, i32)>, screen: &Rc<Screen>) -> Self {
        let target = |at| Target::new(screen, at);
        if matches!(action, Action::Type { .. }) {
            return screen.focused_field().map_or(Self::Screen, |at| Self::Element(target(at)));
        }
        let Some(&area) = action.area() else { return Self::Screen };
        let point = point.unwrap_or(area.centre());
        let is_small = |item: &Item| !item.is_list() && item.bounds().area() < screen.bounds().area() / 3;
        let under = screen.items.iter().rposition(|item| item.bounds().holds(point) && is_small(item));
        if let Some(direction) = action.direction() {
            let is_sideways = matches!(direction, Direction::Left | Direction::Right);
            let is_moved = |&at: &usize| is_sideways || screen.items[at].has(Flag::Scrollable);
            return under.filter(is_moved).map_or(Self::Screen, |at| Self::Within(target(at)));
        }
        let control = screen.observation.dump.element_at(point);
        let control = control.and_then(|it| screen.items.iter().position(|item| item.element.id == it.id));
        let is_named = |item: &Item| item.bounds() == area && (item.is_labelled() || !item.is_list());
        let named =
            control.filter(|&at| is_named(&screen.items[at])).or_else(|| screen.items.iter().rposition(is_named));
        match named.or(control.filter(|&at| is_small(&screen.items[at]))).or(under) {
            Some(at) if screen.items[at].is_slider() => Self::Within(target(at)),
            Some(at) => Self::Element(target(at)),
            None => Spot::new(screen, point).map_or(Self::Screen, Self::Spot),
        }
    }
}

/// An action of the recording that reached the phone.
struct Frame {
    number: usize,
    screen: Rc<Screen>,
    /// What came straight after it, which may be a spinner or a pop-up.
    next: Rc<Screen>,
    action: Action,
    aim: Aim,
}

impl Frame {
    fn repeats(&self, other: &Self) -> bool {
        self.action == other.action && self.screen.shows_the_same(&other.screen)
    }

    fn effect(&self, after: &Screen) -> Effect {
        let point = self.action.area().map_or(self.screen.bounds().centre(), |area| area.centre());
        match self.screen.shows_the_same(after) {
            false => Effect::Elements,
            true if pixels::has_changed(&self.screen, after, point) == Some(true) => Effect::Pixels,
            true => Effect::Nowhere,
        }
    }

    /// Whether it only moved a list along. Turning a pager, or pulling a list to refresh it, is more than that.
    fn is_scroll(&self, after: &Screen) -> bool {
        let screen = &self.screen;
        let Some(path @ [start, _]) = self.action.finger_path(screen.observation.dump.screen()) else { return false };
        let is_sideways = matches!(Direction::of(path), Direction::Left | Direction::Right);
        let mut under = screen.those(|item| item.has(Flag::Scrollable) && item.bounds().holds(start));
        let is_wheel = under.iter().any(|&at| !screen.items[at].is_list());
        under.retain(|&at| screen.scrolls_sideways(at) == is_sideways);
        let stays = |&at: &usize| {
            let list = &screen.items[at];
            after.items.iter().any(|it| it.is_list() && it.id == list.id && it.element.class == list.element.class)
        };
        let refreshes = Direction::of(path) == Direction::Down && is_loading(&self.next.observation.dump);
        under.iter().any(stays) && !is_wheel && !refreshes
    }
}

impl Script {
    pub fn new(episode: &Episode, ignored: &[Regex]) -> Self {
        let observations = episode.steps.iter().map(|step| &step.observation).chain([&episode.end]);
        let screens = Vec::from_iter(observations.map(|seen| Rc::new(Screen::new(seen.clone(), ignored))));
        let end = Rc::clone(&screens[episode.steps.len()]);
        let (frames, pop_ups) = without_pop_ups(frames(episode, &screens));

        let afters = Vec::from_iter(frames.iter().skip(1).map(|it| &it.screen).chain([&end]).cloned());
        let is_repeated =
            Vec::from_iter((0..frames.len()).map(|at| frames.get(at + 1).is_some_and(|it| it.repeats(&frames[at]))));
        let (mut steps, mut views) = (Vec::<Step>::new(), Vec::new());
        let (mut repeats, mut scrolled, mut typed) = (0, None, Vec::new());
        for ((frame, after), is_repeated) in frames.into_iter().zip(afters).zip(is_repeated) {
            let (effect, is_scroll) = (frame.effect(&after), frame.is_scroll(&after));
            let Frame { number, screen, action, aim, .. } = frame;
            views.push(View { screen: Rc::clone(&screen), touched: aim.target().cloned(), is_scroll });
            if is_scroll || (action.direction().is_some() && effect == Effect::Nowhere) {
                scrolled = action.direction();
            } else if is_repeated && effect == Effect::Nowhere && action.touched().is_some() {
                repeats += 1;
            } else {
                if let Action::Type { text } = &action {
                    typed.push(text.clone());
                }
                let decision = &episode.steps[number - 1].decision;
                steps.push(Step {
                    presses_enter: decision.presses_enter,
                    changes: Changes::new(&views, &after, &typed),
                    question: decision.question.clone(),
                    repeats: std::mem::take(&mut repeats),
                    scrolled: scrolled.take(),
                    before: screen,
                    number,
                    action,
                    aim,
                    after,
                    effect,
                });
            }
        }
        Self { outcome: Outcome::new(episode, &steps, &views, end), steps, pop_ups, screens }
    }
}

/// A screen that the recording acted on.
pub struct View {
    pub screen: Rc<Screen>,
    pub touched: Option<Target>,
    pub is_scroll: bool,
}

fn frames(episode: &Episode, screens: &[Rc<Screen>]) -> Vec<Frame> {
    let frame = |(at, step): (usize, &tapwright_agent::Step)| {
        let (decision, screen) = (&step.decision, &screens[at]);
        let acts =
            decision.action.reaches_the_phone() && decision.action != Action::Wait && decision.no_effect.is_none();
        let point = step.point.or(decision.point);
        let aim = acts.then(|| Aim::of(&decision.action, point, screen))?;
        let action = match point.filter(|_| decision.action.touched().is_some()) {
            Some((x, y)) => decision.action.clone().map_areas(|_| Rect::new(x, y, x, y)),
            None => decision.input(),
        };
        Some(Frame { number: at + 1, screen: Rc::clone(screen), next: Rc::clone(&screens[at + 1]), action, aim })
    };
    episode.steps.iter().enumerate().filter_map(frame).collect()
}

type PopUps = Vec<(Rc<Screen>, Option<Target>)>;

fn without_pop_ups(frames: Vec<Frame>) -> (Vec<Frame>, PopUps) {
    let (mut kept, mut pop_ups, mut frames) = (Vec::<Frame>::new(), Vec::new(), frames.into_iter().peekable());
    while let Some(frame) = frames.next() {
        let closes = match (&frame.action, frame.aim.target()) {
            (Action::Back, _) => pop_ups::is_dismissal(&frame.screen, None),
            (Action::Tap { .. }, Some(button)) => pop_ups::is_dismissal(&frame.screen, Some(button.item())),
            _ => false,
        };
        // If it was all that a tap did, the tap was meant to open it.
        let was_asked_for = kept.last().is_some_and(|last| {
            matches!(last.aim, Aim::Element(_))
                && last.action.touched().is_some()
                && last.screen.shows_the_same(&frame.next)
                && !frames.peek().is_some_and(|next| next.repeats(last))
                && !pop_ups::asks_permission(&frame.screen)
        });
        match closes && !was_asked_for {
            true => pop_ups.push((frame.screen, frame.aim.target().cloned())),
            false => kept.push(frame),
        }
    }
    (kept, pop_ups)
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let aim = match &self.aim {
            Aim::Element(target) | Aim::Within(target) => target.to_string(),
            Aim::Spot(_) => "a spot that only the screenshot shows".to_owned(),
            Aim::Screen => "the screen".to_owned(),
        };
        match (&self.action, self.action.direction()) {
            (_, Some(direction)) => write!(f, "swipe {} on {aim}", format!("{direction:?}").to_lowercase()),
            (Action::Tap { .. }, _) => write!(f, "tap {aim}"),
            (Action::LongPress { .. }, _) => write!(f, "long-press {aim}"),
            (Action::DoubleTap { .. }, _) => write!(f, "double-tap {aim}"),
            // The text may be a password, and a report is passed around.
            (Action::Type { .. }, _) => write!(f, "type into {aim}"),
            (Action::Launch { app }, _) => write!(f, "launch {}", quoted(app)),
            (key, _) => write!(f, "press {key:?}"),
        }
    }
}
