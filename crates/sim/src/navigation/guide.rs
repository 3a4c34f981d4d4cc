//! What an app writes its expert with.

use std::ops::Deref;

use super::Navigator;
use super::plan::{DONE, Plan};
use crate::os::{AnyPage, CodedApp, Process};
use crate::ui::Key;

/// An app's own part of the expert.
pub trait Guided: CodedApp {
    /// The way to a page that is not in the back stack: go to the page before it, and press something.
    fn route(&self, to: &Self::Page, guide: &Guide<Self>) -> Plan;

    /// The next move towards `wanted`, from any data that differs from it.
    fn reconcile(&self, wanted: &Self, guide: &Guide<Self>) -> Plan;
}

/// [`Guided`] with the app's type erased. The app must be in front.
pub struct Routes {
    pub go: fn(&AnyPage, &Navigator) -> Plan,
    pub reconcile: fn(&Process, &Navigator) -> Plan,
}

impl Routes {
    pub const fn of<A: Guided>() -> Self {
        Self {
            go: |to, navigator| Guide::<A>::new(navigator).go(to.of::<A>().clone()),
            reconcile: |wanted, navigator| {
                let guide = Guide::<A>::new(navigator);
                guide.app.reconcile(&wanted.state::<A>().app, &guide)
            },
        }
    }
}

/// The expert inside the app `A`, which is in front. It is also a [`Navigator`].
pub struct Guide<'a, A: Guided> {
    navigator: &'a Navigator<'a>,
    app: &'a A,
    pub draft: &'a A::Draft,
}

impl<'a, A: Guided> Deref for Guide<'a, A> {
    type Target = Navigator<'a>;

    fn deref(&self) -> &Self::Target {
        self.navigator
    }
}

impl<'a, A: Guided> Guide<'a, A> {
    fn new(navigator: &'a Navigator<'a>) -> Self {
        let state = navigator.system.process().state::<A>();
        Self { navigator, app: &state.app, draft: &state.draft }
    }

    /// The open page.
    pub fn page(&self) -> &'a A::Page {
        self.navigator.system.top().page.of::<A>()
    }

    /// Until `page` is open: back to it if it lies in the back stack, and by [`Guided::route`] if not.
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
