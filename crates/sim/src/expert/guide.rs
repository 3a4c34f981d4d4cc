//! What an app writes its expert with.

use std::ops::Deref;

use super::Navigator;
use super::plan::{DONE, Plan};
use crate::os::CodedApp;
use crate::ui::Key;

/// The expert inside the app `A`, which is in front. It is also a [`Navigator`].
pub struct Guide<'a, A: CodedApp> {
    navigator: &'a Navigator<'a>,
    app: &'a A,
    pub draft: &'a A::Draft,
}

impl<'a, A: CodedApp> Deref for Guide<'a, A> {
    type Target = Navigator<'a>;

    fn deref(&self) -> &Self::Target {
        self.navigator
    }
}

impl<'a, A: CodedApp> Guide<'a, A> {
    pub fn new(navigator: &'a Navigator<'a>, app: &'a A, draft: &'a A::Draft) -> Self {
        Self { navigator, app, draft }
    }

    /// The open page.
    pub fn page(&self) -> &'a A::Page {
        self.navigator.system.top().page.of::<A>()
    }

    /// Until `page` is open: back to it if it lies in the back stack, and by [`CodedApp::route`] if not.
    pub fn go(&self, page: A::Page) -> Plan {
        if A::fulfils(self.page(), &page) {
            return DONE;
        }
        if self.system.process().stack.iter().any(|state| A::fulfils(state.page.of::<A>(), &page)) {
            return self.back();
        }
        self.app.route(&page, self)?;
        self.give_up()
    }

    /// Goes to `page`, and [presses](Navigator::press) a control there.
    pub fn press_on(&self, page: A::Page, key: impl Into<Key>) -> Plan {
        self.go(page)?;
        self.press(key)
    }
}
