//! A phone during a replay: looking past spinners and pop-ups, waiting, and scrolling.

use std::rc::Rc;

use regex::Regex;
use tapwright_agent::{Action, Direction, Fault, Phone};
use tapwright_screen::Rect;

use super::pop_ups;
use super::report::Note;
use super::screen::{Item, Screen, quoted};
use super::script::Script;
use super::target::{Found, Renames};
use crate::drive::observe_loaded;
use crate::error::Cancelled;
use crate::hooks::CancelToken;

/// One way through one list. A feed has no end.
const MOST_SWIPES: usize = 40;
/// Several may come in a row, and a tap on one may get lost.
const MOST_POP_UPS: usize = 6;

pub struct Session<'a, P> {
    pub phone: &'a mut P,
    pub script: &'a Script,
    pub ignored: &'a [Regex],
    pub cancel: &'a CancelToken,
    /// What the phone showed last.
    pub screen: Rc<Screen>,
    /// The longer side of the screenshots that are taken now.
    pub image_side: Option<u32>,
    /// Recorded screens that are no pop-up at this point, even if they look like one.
    pub expected: Vec<Rc<Screen>>,
    pub renames: Renames,
    /// The number of the step under way; `None` after the last.
    pub step: Option<usize>,
    pub notes: Vec<Note>,
}

/// Where to look for something that is out of sight.
#[derive(Clone, Copy)]
pub struct Sweep {
    /// The way to try first.
    pub first: Option<Direction>,
    /// Whether it may be in a strip that scrolls sideways.
    pub sideways: bool,
}

pub fn at((x, y): (i32, i32)) -> Rect {
    Rect::new(x, y, x, y)
}

impl<P: Phone> Session<'_, P> {
    pub fn note(&mut self, text: String) {
        let note = Note { step: self.step, text, probability: None };
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Carries out `action`, and gives the phone's reason if it did nothing.
    pub async fn act(&mut self, action: &Action) -> Result<Option<String>, Fault> {
        self.cancel.check().map_err(|error: Cancelled| Fault::Policy(error.to_string()))?;
        self.phone.act(action).await?;
        self.look().await
    }

    pub async fn wait(&mut self) -> Result<(), Fault> {
        self.act(&Action::Wait).await.map(drop)
    }

    pub async fn look(&mut self) -> Result<Option<String>, Fault> {
        let no_effect = self.observe().await?;
        for _ in 0..MOST_POP_UPS {
            let Some(action) = self.dismissal() else { break };
            self.phone.act(&action).await?;
            self.observe().await?;
        }
        Ok(no_effect)
    }

    /// Takes screenshots from now on, and of the screen as it is.
    pub async fn use_screenshots(&mut self, side: u32) -> Result<(), Fault> {
        if self.image_side.replace(side) != Some(side) || self.screen.observation.screenshot.is_none() {
            self.look().await?;
        }
        Ok(())
    }

    async fn observe(&mut self) -> Result<Option<String>, Fault> {
        let mut observation = observe_loaded(self.phone, self.image_side).await?.observation;
        let no_effect = observation.no_effect.take();
        self.screen = Screen::new(observation, self.ignored).into();
        Ok(no_effect)
    }

    pub fn touch_point(&self, item: &Item) -> (i32, i32) {
        self.screen.observation.dump.touch_point(item.bounds())
    }

    /// What closes the pop-up in front, if there is one: the recording's answer to it, or else its "Not now".
    fn dismissal(&mut self) -> Option<Action> {
        let screen = Rc::clone(&self.screen);
        let button = match self.script.pop_ups.iter().rfind(|(recorded, _)| pop_ups::is_same(recorded, &screen)) {
            _ if self.expected.iter().any(|expected| pop_ups::is_same(expected, &screen)) => return None,
            Some((_, None)) => return Some(Action::Back),
            Some((_, Some(button))) if let Found::One(at) = button.find(&screen, &self.renames) => at,
            _ => {
                let (button, text) = (pop_ups::refusal(&screen)?, screen.items.iter().find(|item| item.is_text())?);
                let [text, label] = [text, &screen.items[button]].map(|item| quoted(&item.label));
                self.note(format!("closed the pop-up {text} with {label}"));
                button
            }
        };
        Some(Action::Tap { element: at(self.touch_point(&screen.items[button])) })
    }

    /// Scrolls through the screen's lists until `is_done` with a view, which is first asked of the present one.
    /// Returns whether it was.
    pub async fn sweep(
        &mut self,
        sweep: Sweep,
        mut is_done: impl FnMut(&Rc<Screen>, &Renames) -> bool,
    ) -> Result<bool, Fault> {
        if self.sweep_strips(sweep, &mut is_done).await? {
            return Ok(true);
        }
        let first = sweep.first.filter(|&it| it == Direction::Down).unwrap_or(Direction::Up);
        for list in 0..self.lists(false).len() {
            for direction in [first, opposite(first)] {
                for _ in 0..MOST_SWIPES {
                    if !self.scroll(list, direction).await? {
                        break;
                    }
                    if self.sweep_strips(sweep, &mut is_done).await? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    async fn sweep_strips(
        &mut self,
        sweep: Sweep,
        is_done: &mut impl FnMut(&Rc<Screen>, &Renames) -> bool,
    ) -> Result<bool, Fault> {
        if is_done(&self.screen, &self.renames) {
            return Ok(true);
        }
        for strip in 0..if sweep.sideways { self.lists(true).len() } else { 0 } {
            for direction in [Direction::Left, Direction::Right] {
                for _ in 0..MOST_SWIPES {
                    if !self.scroll(strip, direction).await? {
                        break;
                    }
                    if is_done(&self.screen, &self.renames) {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    fn lists(&self, sideways: bool) -> Vec<Rect> {
        let mut lists = self.screen.those(Item::is_list);
        lists.retain(|&list| self.screen.scrolls_sideways(list) == sideways);
        let mut boxes = Vec::from_iter(lists.into_iter().map(|list| self.screen.items[list].bounds()));
        // A pager and the list in it.
        boxes.dedup();
        boxes
    }

    /// Moves a list by less than half its length, so that every row shows whole at some time. Returns whether it moved.
    async fn scroll(&mut self, list: usize, direction: Direction) -> Result<bool, Fault> {
        let sideways = matches!(direction, Direction::Left | Direction::Right);
        let Some(&bounds) = self.lists(sideways).get(list) else { return Ok(false) };
        let (x, y) = bounds.centre();
        let (across, down) = if sideways { (bounds.width() / 5, 0) } else { (0, bounds.height() / 5) };
        let [near, far] = [at((x - across, y - down)), at((x + across, y + down))];
        let (start, end) = if matches!(direction, Direction::Up | Direction::Left) { (far, near) } else { (near, far) };
        let before = Rc::clone(&self.screen);
        self.act(&Action::SwipeBetween { start, end }).await?;
        let is_same = before.shows_the_same(&self.screen) || before.differs_in_digits(&self.screen);
        Ok(!(is_same && before.is_unmoved(&self.screen)))
    }
}

fn opposite(direction: Direction) -> Direction {
    if direction == Direction::Up { Direction::Down } else { Direction::Up }
}
