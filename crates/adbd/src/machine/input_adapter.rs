//! Turns input into the simulator's actions.
//!
//! The simulator draws its perturbations once for each action. So an episode over adb is only the same as one in
//! process if the several commands that stand for one action are gathered into it again.

use std::time::{Duration, Instant};

use pollster::block_on;
use tapwright_agent::{Action, Environment, Fault, Phone, Task};
use tapwright_screen::Rect;
use tapwright_sim::SimPhone;

use super::text_buffer::{Edit, TextBuffer};

/// An agent that looks again after this long, and has done nothing meanwhile, has waited on the host.
const WAIT_ON_HOST: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub enum Capture {
    Dump,
    Image,
}

/// An action that the next command may still add to.
enum Pending {
    Text(TextBuffer),
    Tap(Rect),
}

pub struct InputAdapter {
    phone: SimPhone,
    pending: Option<Pending>,
    /// The time of the first look of each kind since the last action.
    first_captures: [Option<Instant>; 2],
}

impl InputAdapter {
    pub fn new(seed: u64) -> Self {
        Self { phone: SimPhone::new(seed), pending: None, first_captures: [None; 2] }
    }

    /// Gives the task's instruction. Nothing changes if it cannot be set up.
    pub fn reset(&mut self, task: &Task) -> Result<String, Fault> {
        let instruction = block_on(self.phone.reset(task))?;
        (self.pending, self.first_captures) = (None, [None; 2]);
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
        self.reset_captures();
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
            Some(Pending::Text(buffer)) => (buffer, false),
            _ => (TextBuffer::new(self.phone.focused_text().unwrap_or_default()), true),
        };
        buffer.apply(edit);
        self.pending = Some(Pending::Text(buffer));
        is_new
    }

    /// The phone, for what no action changes: its screen's size and its apps.
    pub fn hardware(&self) -> &SimPhone {
        &self.phone
    }

    /// The phone after all the input so far.
    pub fn flush(&mut self) -> &SimPhone {
        match self.pending.take() {
            Some(Pending::Text(buffer)) => self.act(&Action::Type { text: buffer.into_text() }),
            Some(Pending::Tap(element)) => self.act(&Action::Tap { element }),
            None => {}
        }
        &self.phone
    }

    /// The same, and after the time that the agent has waited on the host.
    pub fn capture(&mut self, capture: Capture) -> &SimPhone {
        self.flush();
        if self.first_captures[capture as usize].is_some_and(|first| first.elapsed() >= WAIT_ON_HOST) {
            self.act(&Action::Wait);
        }
        self.first_captures[capture as usize].get_or_insert_with(Instant::now);
        &self.phone
    }

    /// Makes the next look a first one, however late it comes.
    pub fn reset_captures(&mut self) {
        self.first_captures = [None; 2];
    }
}
