//! Turns input into the simulator's actions.
//!
//! The simulator draws its perturbations once for each action. So an episode over adb is only the same as one in
//! process if the several commands that stand for one action are gathered into it again.

use std::time::{Duration, Instant};

use pollster::block_on;
use tapwright_agent::{Action, Environment, Fault, Language, Phone, Screenshot, Task};
use tapwright_screen::Rect;
use tapwright_sim::SimPhone;

use super::text_buffer::{Edit, TextBuffer};
use super::transition::Transition;
use crate::Settings;

/// An agent that looks again after this long, and has done nothing meanwhile, has waited on the host.
const WAIT_ON_HOST: Duration = Duration::from_secs(2);
/// The time that the simulator's `Wait` stands for, in seconds.
const WAIT: f64 = 3.0;
/// Android's threshold.
const DOUBLE_TAP: f64 = 0.3;

#[derive(Clone, Copy)]
enum Capture {
    Dump,
    Image,
}

/// An action that the next command may still add to.
enum Pending {
    /// With the presses of Enter since its last edit.
    Text(TextBuffer, usize),
    Tap(Rect),
}

pub struct InputAdapter {
    phone: SimPhone,
    pending: Option<Pending>,
    /// The time of the first look of each kind since the last action.
    first_captures: [Option<Instant>; 2],
    /// The seconds of `sleep` since the last input.
    slept: f64,
    /// Whether actions start a transition.
    pub(super) is_slow: bool,
    pub transition: Option<Transition>,
}

impl InputAdapter {
    pub fn new(settings: &Settings) -> Self {
        let phone = SimPhone::with_apps(settings.seed, Language::En, settings.apps.clone());
        Self { phone, pending: None, first_captures: [None; 2], slept: 0.0, is_slow: false, transition: None }
    }

    /// Gives the task's instruction. Nothing changes if it cannot be set up.
    pub fn reset(&mut self, task: &Task) -> Result<String, Fault> {
        let instruction = block_on(self.phone.reset(task))?;
        (self.pending, self.first_captures, self.slept, self.transition) = (None, [None; 2], 0.0, None);
        Ok(instruction)
    }

    /// Whether the task is a success, if `end` is the last action: `Finish` or `Take Over`.
    pub fn score(&mut self, end: &Action) -> Result<bool, Fault> {
        self.act(end);
        let score = match end {
            Action::TakeOver { .. } => block_on(self.phone.score_giving_up()),
            _ => block_on(self.phone.score()),
        };
        Ok(score? >= 1.0)
    }

    pub fn act(&mut self, action: &Action) {
        self.flush();
        (self.first_captures, self.slept) = ([None; 2], 0.0);
        let moves_the_screen = !matches!(action, Action::Wait | Action::Finish { .. } | Action::TakeOver { .. });
        self.transition = (self.is_slow && moves_the_screen).then(|| Transition::from(self.phone.clone()));
        block_on(self.phone.act(action)).expect("the simulator takes any action");
    }

    /// Whether this begins an action, and is not the second half of a double tap.
    pub fn tap(&mut self, point: Rect) -> bool {
        let is_second =
            self.pending.take_if(|pending| matches!(pending, Pending::Tap(first) if *first == point)).is_some();
        if is_second {
            self.act(&Action::DoubleTap { element: point });
        } else {
            self.flush();
            self.pending = Some(Pending::Tap(point));
        }
        !is_second
    }

    /// Makes the next tap one of its own.
    pub fn end_tap(&mut self) {
        if matches!(self.pending, Some(Pending::Tap(_))) {
            self.flush();
        }
    }

    /// Whether this begins an action, and does not go on with an edit.
    pub fn edit(&mut self, edit: &Edit) -> bool {
        self.end_tap();
        let (mut buffer, is_new) = match self.pending.take() {
            Some(Pending::Text(mut buffer, line_breaks)) => {
                (0..line_breaks).for_each(|_| buffer.apply(&Edit::Insert("\n".into())));
                (buffer, false)
            }
            _ => (TextBuffer::new(self.phone.focused_text().unwrap_or_default()), true),
        };
        buffer.apply(edit);
        self.pending = Some(Pending::Text(buffer, 0));
        is_new
    }

    /// Whether a press of Enter is held back as a line break. It is one in the middle of a text, unless the field has
    /// an action for it, such as Send or Search.
    pub fn break_line(&mut self) -> bool {
        let Some(Pending::Text(buffer, line_breaks)) = &mut self.pending else { return false };
        let takes_lines = *line_breaks > 0 || takes_lines(self.phone.clone(), buffer.text());
        *line_breaks += usize::from(takes_lines);
        takes_lines
    }

    /// Lets `seconds` pass, and tells whether they have added up to a `Wait`. Zero starts the count afresh.
    pub fn sleep(&mut self, seconds: f64) -> bool {
        if seconds >= DOUBLE_TAP {
            self.end_tap();
        }
        self.transition.iter_mut().for_each(|transition| transition.pass(seconds));
        // An agent that pauses on the phone is not waiting on the host.
        (self.first_captures, self.slept) = ([None; 2], if seconds > 0.0 { self.slept + seconds } else { 0.0 });
        // A text is still being typed while an agent pauses for its keyboard.
        let is_a_wait = seconds >= WAIT || (self.slept >= WAIT && self.pending.is_none());
        if is_a_wait {
            self.act(&Action::Wait);
        }
        is_a_wait
    }

    pub fn wait_for_first_frame(&mut self) {
        self.transition.iter_mut().for_each(Transition::skip_delay);
    }

    /// Gives the transition that it has waited out.
    pub fn wait_until_idle(&mut self) -> Option<Transition> {
        self.flush();
        self.transition.take()
    }

    /// The phone, for what no action changes: its screen's size and its apps.
    pub fn hardware(&self) -> &SimPhone {
        &self.phone
    }

    /// The phone after all the input so far.
    pub fn flush(&mut self) -> &SimPhone {
        match self.pending.take() {
            Some(Pending::Text(buffer, enters)) => {
                self.act(&Action::Type { text: buffer.text().to_owned() });
                (0..enters).for_each(|_| self.act(&Action::Enter));
            }
            Some(Pending::Tap(element)) => self.act(&Action::Tap { element }),
            None => {}
        }
        &self.phone
    }

    pub fn dump(&mut self) -> String {
        self.look(Capture::Dump);
        self.transition.as_ref().map_or_else(|| self.phone.xml(), |it| it.xml(&self.phone))
    }

    pub fn screenshot(&mut self, side: u32) -> Screenshot {
        self.look(Capture::Image);
        self.transition.as_ref().map_or_else(|| self.phone.screenshot(side), |it| it.screenshot(&self.phone, side))
    }

    /// Catches up with all input, and with the time that the agent has waited on the host.
    fn look(&mut self, capture: Capture) {
        self.flush();
        if self.first_captures[capture as usize].is_some_and(|first| first.elapsed() >= WAIT_ON_HOST) {
            self.act(&Action::Wait);
        }
        self.first_captures[capture as usize].get_or_insert_with(Instant::now);
    }
}

/// The simulator does not tell a field's kind, so this tries Enter on a copy: it must change nothing but the keyboard.
fn takes_lines(mut phone: SimPhone, text: &str) -> bool {
    let mut after = |action| {
        block_on(phone.act(&action)).expect("the simulator takes any action");
        (phone.focused_text(), phone.findings().changes)
    };
    let typed = after(Action::Type { text: text.to_owned() });
    typed.0.is_some() && after(Action::Enter) == typed
}
