//! The installed apps, with their types erased.

use std::any::Any;
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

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
pub trait DynApp: Any + Send + Sync {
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

type Build = Box<dyn FnOnce() -> Box<dyn DynApp> + Send>;

/// An app's state. An episode opens few of its phone's apps, so this is built when it is first needed, and copies
/// share it until they change it.
#[derive(Clone)]
pub struct Program(Arc<LazyLock<Box<dyn DynApp>, Build>>);

impl Program {
    fn new(build: impl FnOnce() -> Box<dyn DynApp> + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(build))))
    }

    pub fn has_data_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || DynApp::has_data_of(&**self, &**other)
    }

    fn make_mut(&mut self) -> &mut dyn DynApp {
        if Arc::get_mut(&mut self.0).is_none() {
            let own = self.duplicate();
            *self = Self::new(|| own);
        }
        &mut ***Arc::get_mut(&mut self.0).expect("it is not shared")
    }
}

impl Deref for Program {
    type Target = dyn DynApp;

    fn deref(&self) -> &Self::Target {
        &***self.0
    }
}

/// An installed app.
#[derive(Clone)]
pub struct Process {
    pub info: AppInfo,
    pub program: Program,
    has_phone_settings: bool,
    /// The back stack, with the app's first page at the bottom. It is never empty.
    pub stack: Vec<PageState>,
}

impl Process {
    pub fn new<A: App>(info: AppInfo, app: A) -> Self {
        Self::lazy(info, || app)
    }

    pub fn install<A: CodedApp>(seed: u64, config: Arc<DeviceConfig>) -> Self {
        Self::lazy(A::INFO, move || A::new(&Rng::new(derive_seed(seed, A::INFO.package)), &config))
    }

    fn lazy<A: App>(info: AppInfo, app: impl FnOnce() -> A + Send + 'static) -> Self {
        let program = Program::new(|| Box::new(AppState { app: app(), draft: A::Draft::default() }));
        let stack = vec![PageState::new::<A>(A::Page::default())];
        Self { info, program, has_phone_settings: A::HAS_PHONE_SETTINGS, stack }
    }

    /// Its saved data, if it is an `A`.
    pub fn app<A: App>(&self) -> Option<&A> {
        state(&*self.program).map(|state| &state.app)
    }

    pub fn state<A: App>(&self) -> &AppState<A> {
        state(&*self.program).expect("an app is named by its own type")
    }

    pub fn state_mut<A: App>(&mut self) -> &mut AppState<A> {
        (self.program.make_mut() as &mut dyn Any).downcast_mut().expect("an app is named by its own type")
    }
}

/// Every installed app. The launcher comes first.
#[derive(Clone)]
pub struct World(pub Vec<Process>);

impl World {
    /// Whether a setting of the whole phone is on.
    pub fn is_on(&self, setting: &'static str) -> bool {
        self.0.iter().any(|process| process.has_phone_settings && process.program.has_switched_on(setting))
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
