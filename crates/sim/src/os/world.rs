//! The installed apps, with their types erased.

use std::any::Any;
use std::sync::Arc;

use super::{App, AppInfo, CodedApp, DeviceConfig, Entry, PageState};
use crate::rng::{Rng, derive_seed};
use crate::ui::{Composer, Scaffold, Ui};

/// A page of any app.
#[derive(Clone)]
pub struct AnyPage(Arc<dyn Any + Send + Sync>);

impl AnyPage {
    pub fn new<A: App>(page: A::Page) -> Self {
        Self(Arc::new(page))
    }

    pub fn of<A: App>(&self) -> &A::Page {
        self.0.downcast_ref().expect("a page stays with its app")
    }
}

/// [`App`] for any app.
pub trait DynApp: Any + Send {
    fn duplicate(&self) -> Box<dyn DynApp>;
    fn has_data_of(&self, other: &dyn DynApp) -> bool;
    fn has_switched_on(&self, setting: &'static str) -> bool;
    fn page(&self, page: &AnyPage, composer: &Composer) -> Option<Scaffold>;
    fn fulfils(&self, page: &AnyPage, wanted: &AnyPage) -> bool;
    fn entries(&self) -> Vec<Entry>;
}

#[derive(Clone)]
pub struct AppState<A: App> {
    pub app: A,
    pub draft: A::Draft,
}

fn state<A: App>(program: &dyn DynApp) -> Option<&AppState<A>> {
    (program as &dyn Any).downcast_ref()
}

impl<A: App> DynApp for AppState<A> {
    fn duplicate(&self) -> Box<dyn DynApp> {
        Box::new(self.clone())
    }

    fn has_data_of(&self, other: &dyn DynApp) -> bool {
        state::<A>(other).is_some_and(|other| self.app == other.app)
    }

    fn has_switched_on(&self, setting: &'static str) -> bool {
        self.app.has_switched_on(setting)
    }

    fn page(&self, page: &AnyPage, composer: &Composer) -> Option<Scaffold> {
        self.app.page(page.of::<A>(), &Ui::new(composer, &self.draft))
    }

    fn fulfils(&self, page: &AnyPage, wanted: &AnyPage) -> bool {
        A::fulfils(page.of::<A>(), wanted.of::<A>())
    }

    fn entries(&self) -> Vec<Entry> {
        self.app.entries()
    }
}

/// An installed app.
pub struct Process {
    pub info: AppInfo,
    pub program: Box<dyn DynApp>,
    /// The back stack, with the app's first page at the bottom. It is never empty.
    pub stack: Vec<PageState>,
}

impl Process {
    pub fn new<A: App>(info: AppInfo, app: A) -> Self {
        let program = Box::new(AppState { app, draft: A::Draft::default() });
        Self { info, program, stack: vec![PageState::new::<A>(A::Page::default())] }
    }

    pub fn install<A: CodedApp>(seed: u64, config: &DeviceConfig) -> Self {
        Self::new(A::INFO, A::new(&Rng::new(derive_seed(seed, A::INFO.package)), config))
    }

    /// Its saved data, if it is an `A`.
    pub fn app<A: App>(&self) -> Option<&A> {
        state(&*self.program).map(|state| &state.app)
    }

    pub fn state<A: App>(&self) -> &AppState<A> {
        state(&*self.program).expect("an app is named by its own type")
    }

    pub fn state_mut<A: App>(&mut self) -> &mut AppState<A> {
        (&mut *self.program as &mut dyn Any).downcast_mut().expect("an app is named by its own type")
    }
}

impl Clone for Process {
    fn clone(&self) -> Self {
        Self { info: self.info, program: self.program.duplicate(), stack: self.stack.clone() }
    }
}

/// Every installed app. The launcher comes first.
#[derive(Clone)]
pub struct World(pub Vec<Process>);

impl World {
    /// Whether a setting of the whole phone is on.
    pub fn is_on(&self, setting: &'static str) -> bool {
        self.0.iter().any(|process| process.program.has_switched_on(setting))
    }

    pub const LAUNCHER: usize = 0;

    /// The apps that can be launched.
    pub fn apps(&self) -> impl Iterator<Item = &AppInfo> {
        self.0[Self::LAUNCHER + 1..].iter().map(|process| &process.info)
    }

    pub fn position(&self, package: &str) -> usize {
        self.0.iter().position(|process| process.info.package == package).expect("only installed apps are named")
    }

    /// An app's saved data.
    pub fn app<A: CodedApp>(&self) -> &A {
        &self.0[self.position(A::INFO.package)].state::<A>().app
    }

    pub fn app_mut<A: CodedApp>(&mut self) -> &mut A {
        let at = self.position(A::INFO.package);
        &mut self.0[at].state_mut::<A>().app
    }
}
