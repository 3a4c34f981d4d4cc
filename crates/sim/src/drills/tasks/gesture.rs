//! Tasks that ask for a swipe or for going back.

use tapwright_agent::{Action, Cue, Direction, Distance};

use super::{Task, TaskBuilder, only};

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
        let element = self.scene.scroller;
        // A strip of chips is not what "scroll" means.
        if element.is_some_and(|area| area.height() * 4 < self.scene.window.display.size.height as i32) {
            return None;
        }
        let subject = self.say(key, &[])?;
        let instruction = self.say(frame, &[("", &subject)])?;
        Some(Task::new(instruction, subject, Cue::Gesture, Action::Swipe { direction, distance, element }))
    }

    pub(super) fn back(&self) -> Option<Task> {
        let by_key = self.rng.bernoulli(0.35);
        let words = self.say(if by_key { "back.key" } else { "back.any" }, &[])?;
        let arrows = || self.present().filter(|target| target.is("back"));
        if !by_key && arrows().next().is_some() {
            let arrow = only(arrows()).filter(|arrow| arrow.tappable)?;
            return Some(Task::tap(words.clone(), words, if arrow.is_mute() { Cue::Seen } else { Cue::Meant }, arrow));
        }
        // A close or cancel button would be a fair way back too.
        let contested = !by_key && self.present().any(|target| target.is("close") || target.is("cancel"));
        (!contested).then(|| Task::new(words.clone(), words, Cue::Gesture, Action::Back))
    }
}
