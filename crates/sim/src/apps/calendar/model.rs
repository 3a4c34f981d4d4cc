//! The app's data, its pages and its unsaved state.

use super::event::Event;
use crate::apps::prelude::*;
use crate::os::dates::Date;

#[derive(Clone, Debug, PartialEq)]
pub struct Calendar {
    pub events: Records<Event>,
}

impl Calendar {
    /// The events of a day, the earliest first.
    pub fn on(&self, date: Date) -> Vec<(Id, &Event)> {
        let mut events = self.events.sorted_by(|event| event.start);
        events.retain(|(_, event)| event.falls_on(date));
        events
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Schedule,
    Month,
    Day(Date),
    Search,
    Details(Id),
    /// `None` for a new event.
    Editor(Option<Id>),
}

#[derive(Clone, Default)]
pub struct Draft {
    pub query: String,
    /// The first day of the month on show.
    pub month: Date,
    pub event: Event,
}
