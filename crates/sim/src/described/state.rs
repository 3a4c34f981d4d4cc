//! A described app on a phone.

use std::sync::{Arc, OnceLock};

use super::data::Data;
use super::layout::{Demands, Layout, Tool};
use super::listing::Listing;
use super::meaning::Page;
use super::spec::{MOST_COLLECTIONS, Spec};
use super::style::Style;
use super::update::Update;
use super::values::Locale;
use crate::os::{AppInfo, DeviceConfig, Process};
use crate::rng::{Rng, derive_seed};
use crate::ui::{Overlay, PERMISSIONS, Value};

#[derive(Clone)]
pub struct Described {
    pub spec: &'static Spec,
    pub locale: Locale,
    build: Arc<Build>,
    /// `None` while it is as the seed drew it.
    changed: Option<Arc<Data>>,
}

/// Most apps of a phone are never opened, so an app is only built when it is first needed.
struct Build {
    seed: u64,
    demands: Demands,
    height: f32,
    is_dark: bool,
    parts: OnceLock<(Layout, Style, Arc<Data>)>,
}

#[derive(Clone, Default)]
pub struct Draft {
    /// What [`Page::Root`] shows, once the user has left the first section.
    pub section: Option<Page>,
    /// How many first-run pages are behind.
    pub intro: usize,
    pub listings: [Listing; MOST_COLLECTIONS],
    pub form: Vec<Value>,
    /// Of a setting's own page.
    pub text: String,
    /// Of each collection's box for adding a record.
    pub new_titles: [String; MOST_COLLECTIONS],
    pub selected: Vec<usize>,
}

impl Described {
    pub fn install(spec: &'static Spec, seed: u64, demands: Demands, config: &DeviceConfig) -> Process {
        let seed = derive_seed(seed, &spec.id);
        let (rng, locale) = (Rng::new(seed), Locale { language: config.language, today: config.today });
        let info = AppInfo {
            name: spec.name.label(config.language),
            package: &spec.package,
            icon: spec.icon.as_ref().map_or("apps", |icon| &icon.0),
            hue: (derive_seed(0, &spec.id) % 360) as f32,
            toolkit: Style::toolkit(&rng),
            held_out: false,
        };
        let (height, is_dark) = (config.display.height(), config.style.is_multiple_of(4));
        let build = Arc::new(Build { seed, demands, height, is_dark, parts: OnceLock::new() });
        let mut process = Process::new(info, Self { spec, locale, build, changed: None });
        let permission = || Overlay::Permission(rng.randint(0..=PERMISSIONS.len() - 1));
        process.stack[0].overlay = rng.bernoulli(0.1).then(permission);
        process
    }

    /// Another version of the app, built from the same seed, with the data that it still has a place for.
    pub fn updated(&self, spec: &'static Spec) -> Self {
        let (Build { seed, height, is_dark, .. }, update) = (&*self.build, Update::new(self.spec, spec, self.locale));
        let demands = update.demands(&self.build.demands);
        let build = Build { seed: *seed, demands, height: *height, is_dark: *is_dark, parts: OnceLock::new() };
        let mut app = Self { spec, locale: self.locale, build: build.into(), changed: None };
        update.migrate(self.data(), app.data_mut(), &Rng::new(*seed));
        app
    }

    fn parts(&self) -> &(Layout, Style, Arc<Data>) {
        let Build { seed, demands, height, parts, .. } = &*self.build;
        let rng = |name| Rng::new(derive_seed(*seed, name));
        parts.get_or_init(|| {
            let layout = Layout::draw(self.spec, demands, *height, &rng("layout"));
            (layout, Style::draw(&rng("style")), Data::draw(self.spec, self.locale, &rng("data")).into())
        })
    }

    pub fn layout(&self) -> &Layout {
        &self.parts().0
    }

    pub fn style(&self) -> &Style {
        &self.parts().1
    }

    pub fn data(&self) -> &Data {
        self.changed.as_ref().unwrap_or_else(|| &self.parts().2)
    }

    pub fn data_mut(&mut self) -> &mut Data {
        let data = self.changed.take().unwrap_or_else(|| Arc::clone(&self.parts().2));
        Arc::make_mut(self.changed.insert(data))
    }

    /// Whether the search box of this collection is on its list's own page.
    pub fn searches_inline(&self, collection: usize) -> bool {
        self.layout().lists[collection].search == Some(Tool::Header)
    }

    /// The page that `page` shows. `None` while first-run pages stand before it.
    pub fn shown(&self, page: Page, draft: &Draft) -> Option<Page> {
        match page {
            Page::Root if draft.intro < self.layout().intro.len() => None,
            Page::Root => Some(draft.section.unwrap_or(self.layout().sections[0])),
            other => Some(other),
        }
    }

    pub fn is_dark(&self) -> bool {
        self.build.is_dark
    }
}

impl PartialEq for Described {
    fn eq(&self, other: &Self) -> bool {
        let is_untouched = Arc::ptr_eq(&self.build, &other.build) && self.changed.is_none() && other.changed.is_none();
        is_untouched || self.data() == other.data()
    }
}
