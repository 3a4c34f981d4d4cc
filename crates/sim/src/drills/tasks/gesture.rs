//! Tasks that ask for a swipe, for going back, or for sending a form off.

use tapwright_agent::{Action, Cue, Direction, Distance};
use tapwright_screen::Flag;

use super::{Task, TaskBuilder, only};
use crate::drills::target::Target;

const CONFIRMING: &str = "OK|Yes|Save|Save changes|Done|Finish|Apply|Confirm|Submit|确定|确认|保存|完成|提交";

impl TaskBuilder<'_> {
    pub(super) fn swipe(&self) -> Option<Task> {
        // The keys say which way the finger moves: "scroll down" is under `up`.
        let (direction, key) = self.rng.categorical(&[
            (4.5, (Direction::Up, "swipe.up")),
            (2.5, (Direction::Down, "swipe.down")),
            (1.5, (Direction::Left, "swipe.left")),
            (1.5, (Direction::Right, "swipe.right")),
        ]);
        let (distance, frame) = self.rng.categorical(&[
            (6.0, (Distance::Medium, "swipe.medium")),
            (2.0, (Distance::Short, "swipe.short")),
            (2.0, (Distance::Long, "swipe.long")),
        ]);
        let (scroller, height) = (self.scene.scroller(), self.scene.window.display.size.height as i32);
        let element = scroller.map(|scroller| scroller.bounds);
        // A strip of chips is not what "scroll" means, and a list under a sheet does not move.
        if scroller.is_some_and(|it| it.bounds.height() * 4 < height || it.flags.has(Flag::Covered)) {
            return None;
        }
        let subject = self.say(key, &[])?;
        let instruction = self.say(frame, &[("", &subject)])?;
        // With no direction it is onwards, whatever else the words name.
        let about = self.any(self.present().filter(|it| (1..24).contains(&it.label.len()))).map(|it| &it.label);
        let browsing = about.filter(|_| direction == Direction::Up && self.rng.bernoulli(0.3));
        if let Some(words) = browsing.and_then(|about| self.say("swipe.through", &[("", &about.to_lowercase())])) {
            let action = Action::Swipe { direction, distance: Distance::Medium, element };
            return Some(Task::new(words.clone(), words, Cue::Gesture, action));
        }
        Some(Task::new(instruction, subject, Cue::Gesture, Action::Swipe { direction, distance, element }))
    }

    /// By the one button that does it, or else by Enter.
    pub(super) fn confirm(&self) -> Option<Task> {
        let confirms = |it: &&Target| {
            let is_icon = it.label.is_empty() && ["done", "save", "send"].iter().any(|id| it.is(id));
            is_icon || CONFIRMING.split('|').any(|label| label.eq_ignore_ascii_case(&it.label))
        };
        let (has_focus, by_key) = (self.present().any(|it| it.focused), self.rng.bernoulli(0.25));
        let words = self.say(if by_key { "confirm.key" } else { "confirm.any" }, &[])?;
        if by_key || !self.present().any(|it| confirms(&it)) {
            return has_focus.then(|| Task::new(words.clone(), words, Cue::Gesture, Action::Enter));
        }
        let button = only(self.present().filter(confirms)).filter(|button| button.tappable)?;
        Some(Task::tap(words.clone(), words, if button.is_mute() { Cue::Seen } else { Cue::Meant }, button))
    }

    pub(super) fn back(&self) -> Option<Task> {
        let by_key = self.rng.bernoulli(0.35);
        let words = self.say(if by_key { "back.key" } else { "back.any" }, &[])?;
        if by_key {
            return Some(Task::new(words.clone(), words, Cue::Gesture, Action::Back));
        }
        // A close or cancel button would be a fair way back too.
        if self.present().any(|target| target.is("close") || target.is("cancel")) {
            return None;
        }
        let arrows = || self.present().filter(|target| target.is("back"));
        if arrows().next().is_none() {
            return Some(Task::new(words.clone(), words, Cue::Gesture, Action::Back));
        }
        let arrow = only(arrows()).filter(|arrow| arrow.tappable)?;
        Some(Task::tap(words.clone(), words, if arrow.is_mute() { Cue::Seen } else { Cue::Meant }, arrow))
    }
}
