//! What a control's handler can do.

use super::dates::{Date, Time};
use super::{App, PageState};
use crate::ui::Key;

/// The app's data, and its requests to the system, which are carried out in order once the handler returns.
pub struct Context<'a, A: App> {
    pub app: &'a mut A,
    pub draft: &'a mut A::Draft,
    pub today: Date,
    pub now: Time,
    pub(super) requests: Vec<Request>,
}

pub(super) enum Request {
    Open(PageState),
    OpenScrolled(PageState),
    Replace(PageState),
    Close,
    CloseAll,
    Launch(&'static str),
    Focus(Key),
    Toast(String),
}

impl<A: App> Context<'_, A> {
    pub fn open(&mut self, page: A::Page) {
        self.requests.push(Request::Open(PageState::new::<A>(page)));
    }

    /// Opens another mode of the open page, whose lists stay where they are.
    pub fn open_scrolled(&mut self, page: A::Page) {
        self.requests.push(Request::OpenScrolled(PageState::new::<A>(page)));
    }

    /// Puts `page` in the place of the open one, which must not be the first page.
    pub fn replace(&mut self, page: A::Page) {
        self.requests.push(Request::Replace(PageState::new::<A>(page)));
    }

    /// Closes the open page without asking.
    pub fn close(&mut self) {
        self.requests.push(Request::Close);
    }

    /// Returns to the first page.
    pub fn close_all(&mut self) {
        self.requests.push(Request::CloseAll);
    }

    pub fn launch(&mut self, package: &'static str) {
        self.requests.push(Request::Launch(package));
    }

    /// Gives a field the focus, and shows the keyboard.
    pub fn focus(&mut self, field: impl Into<Key>) {
        self.requests.push(Request::Focus(field.into()));
    }

    /// Shows a message until the next action. As on Android, it is in the screenshot and not in the dump.
    pub fn toast(&mut self, message: impl Into<String>) {
        self.requests.push(Request::Toast(message.into()));
    }
}
