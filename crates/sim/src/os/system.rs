//! The state of a phone, and moving between its pages and apps.

use super::context::Request;
use super::perturbations::Perturbations;
use super::{AnyPage, App, Context, DeviceConfig, Process, World};
use crate::rng::derive_seed;
use crate::ui::{Key, Overlay, Touch};

/// A page in a back stack, as the user left it.
#[derive(Clone)]
pub struct PageState {
    pub page: AnyPage,
    /// How far each list is scrolled, in dp.
    pub scrolls: Vec<(Key, f32)>,
    pub focus: Option<Key>,
    pub keyboard: bool,
    pub overlay: Option<Overlay>,
    /// The option that is marked in a dialog which waits for OK.
    pub picked: Option<String>,
    /// The controls whose values were changed here.
    pub edited: Vec<Key>,
    /// Milliseconds until it shows.
    pub loading: u32,
    is_slow: bool,
}

impl PageState {
    pub fn new<A: App>(page: A::Page) -> Self {
        Self {
            is_slow: A::is_slow(&page),
            page: AnyPage::new::<A>(page),
            scrolls: Vec::new(),
            focus: None,
            keyboard: false,
            overlay: None,
            picked: None,
            edited: Vec::new(),
            loading: 0,
        }
    }

    pub fn scroll(&mut self, list: Key, dp: f32) {
        self.scrolls.retain(|(other, _)| *other != list);
        self.scrolls.push((list, dp));
    }

    pub fn focus(&mut self, field: Option<Key>) {
        (self.focus, self.keyboard) = (field, field.is_some());
    }
}

#[derive(Clone)]
pub struct System {
    pub config: DeviceConfig,
    pub world: World,
    /// The app in front, as a position in the world.
    pub front: usize,
    pub clipboard: String,
    pub toast: Option<String>,
    /// Where a finger last came down, as shares of the screen. Menus open there.
    pub last_touch: (f32, f32),
    pub(super) perturbations: Perturbations,
    /// The views that would do this are left out of every screen.
    pub removed: Option<Touch>,
    /// Whether apps go through the motions, and save nothing.
    pub loses_changes: bool,
}

impl System {
    /// A phone at its home screen, with `apps`, of which the launcher is the first.
    pub fn new(seed: u64, apps: Vec<Process>, config: DeviceConfig) -> Self {
        Self {
            world: World(apps),
            config,
            front: World::LAUNCHER,
            clipboard: String::new(),
            toast: None,
            last_touch: (0.5, 0.5),
            perturbations: Perturbations::new(derive_seed(seed, "mishaps")),
            removed: None,
            loses_changes: false,
        }
    }

    /// Becomes [another model](DeviceConfig::variant), with other and worse luck.
    pub fn vary(&mut self, seed: u64) {
        self.config = self.config.variant(seed);
        self.perturbations = Perturbations::unlucky(derive_seed(self.config.look(), "mishaps"));
    }

    pub fn process(&self) -> &Process {
        &self.world.0[self.front]
    }

    /// The open page.
    pub fn top(&self) -> &PageState {
        self.process().stack.last().expect("a back stack is never empty")
    }

    pub fn top_mut(&mut self) -> &mut PageState {
        self.stack().last_mut().expect("a back stack is never empty")
    }

    fn stack(&mut self) -> &mut Vec<PageState> {
        &mut self.world.0[self.front].stack
    }

    /// Runs a handler of the app in front, then what it asked for.
    pub fn handle<A: App>(&mut self, handler: impl FnOnce(&mut Context<A>)) {
        let DeviceConfig { today, now, .. } = self.config;
        let loaded = self.world.0[self.front].state_mut::<A>();
        let saved = self.loses_changes.then(|| loaded.app.clone());
        let mut context = Context { app: &mut loaded.app, draft: &mut loaded.draft, today, now, requests: Vec::new() };
        handler(&mut context);
        let requests = context.requests;
        if let Some(saved) = saved {
            loaded.app = saved;
        }
        for request in requests {
            match request {
                Request::Open(page) => {
                    self.top_mut().focus(None);
                    self.push(page);
                }
                Request::OpenScrolled(page) => {
                    self.top_mut().focus(None);
                    let scrolls = self.top().scrolls.clone();
                    self.stack().push(PageState { scrolls, ..page });
                }
                Request::Replace(page) => {
                    self.stack().pop();
                    self.push(page);
                }
                Request::Close => self.close(),
                Request::CloseAll => self.stack().truncate(1),
                Request::Launch(package) => self.launch(self.world.position(package)),
                Request::Focus(field) => self.top_mut().focus(Some(field)),
                Request::Toast(message) => self.toast = Some(message),
            }
        }
    }

    fn push(&mut self, page: PageState) {
        let loading = if self.front == World::LAUNCHER { 0 } else { self.perturbations.loading_time(page.is_slow) };
        self.stack().push(PageState { loading, ..page });
    }

    /// Leaves the open page. Leaving an app's first page shows the home screen.
    pub fn close(&mut self) {
        if self.stack().len() == 1 {
            return self.home();
        }
        self.stack().pop();
    }

    pub fn home(&mut self) {
        self.top_mut().keyboard = false;
        self.front = World::LAUNCHER;
        self.stack().truncate(1);
    }

    /// Brings an app to the front as it was left.
    pub fn launch(&mut self, app: usize) {
        if app != self.front {
            self.home();
            self.front = app;
            self.top_mut().loading = self.perturbations.loading_time(false);
        }
    }
}
