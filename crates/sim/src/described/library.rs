//! The described apps that are built in, and those that users load.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use include_dir::{Dir, File, include_dir};
use tapwright_agent::Language;

use super::kind::Kind;
use super::layout::Demands;
use super::spec::{AppError, Spec};
use super::state::Described;
use crate::os::{DeviceConfig, Process};
use crate::tasks::{Split, Template};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/apps");

/// An app that a TOML file describes. Its templates are derived from the description.
#[derive(Debug)]
pub struct DescribedApp {
    pub(crate) spec: Spec,
    pub(crate) split: Split,
    /// The text of a user's file, which each of its tasks carries.
    pub(crate) file: Option<Arc<str>>,
    kinds: Vec<(String, Kind)>,
}

/// It is parsed when it is first needed, since a phone has only a few of the apps.
pub(crate) struct BuiltIn {
    pub id: &'static str,
    pub split: Split,
    file: &'static File<'static>,
    app: OnceLock<DescribedApp>,
}

/// In the order of their ids.
pub(crate) static BUILT_IN: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    let held_out = FILES.dirs().flat_map(Dir::files).map(|file| (file, Split::DescribedApp));
    let files = FILES.files().map(|file| (file, Split::Described)).chain(held_out);
    let mut all = Vec::from_iter(files.filter_map(|(file, split)| {
        let id = file.path().file_name()?.to_str()?.strip_suffix(".toml")?;
        Some(BuiltIn { id, split, file, app: OnceLock::new() })
    }));
    all.sort_by_key(|app| app.id);
    all
});

impl BuiltIn {
    pub fn named(id: &str) -> Option<&'static Self> {
        BUILT_IN.binary_search_by_key(&id, |app| app.id).ok().map(|at| &BUILT_IN[at])
    }

    fn text(&self) -> &'static str {
        self.file.contents_utf8().expect("TOML is UTF-8")
    }

    /// In both languages. They stand in the file's first line, which is far quicker to read than all of it.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.text().split('"').nth(1).into_iter().flat_map(|names| names.split(['|', ';']))
    }

    pub fn app(&self) -> &DescribedApp {
        self.app.get_or_init(|| {
            let spec = Spec::parse(self.id, self.text());
            DescribedApp::new(spec.unwrap_or_else(|error| panic!("{}.toml: {error}", self.id)), self.split, None)
        })
    }
}

impl DescribedApp {
    fn new(spec: Spec, split: Split, file: Option<Arc<str>>) -> Self {
        Self { kinds: Kind::all_of(&spec), spec, split, file }
    }

    /// The apps that are built in, the held-out ones too.
    pub fn built_in() -> impl Iterator<Item = &'static Self> {
        BUILT_IN.iter().map(BuiltIn::app)
    }

    /// The built-in app that a phone in `language` calls `name`.
    pub fn called(name: &str, language: Language) -> Option<&'static Self> {
        let named = BUILT_IN.iter().filter(|app| app.names().any(|own| own.trim() == name));
        named.map(BuiltIn::app).find(|app| app.is_called(name, language))
    }

    /// Whether a phone in `language` calls it `name`.
    pub fn is_called(&self, name: &str, language: Language) -> bool {
        self.spec.name.label(language) == name
    }

    /// A user's app, from the stem and the text of its file. The stem becomes its id, in lower case and with `_` for
    /// all but letters, digits and `-`.
    ///
    /// Templates are plain values that live as long as the program, so each different file stays in memory.
    pub fn load(stem: &str, text: &str) -> Result<&'static Self, AppError> {
        type Loaded = HashMap<Arc<str>, Vec<&'static DescribedApp>>;
        static LOADED: LazyLock<Mutex<Loaded>> = LazyLock::new(Mutex::default);

        let id = stem.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(app) = loaded.get(text).into_iter().flatten().find(|app| app.spec.id == id) {
            return Ok(app);
        }
        let app = Self::new(Spec::parse(&id, text)?, Split::Custom, Some(text.into()));
        if app.kinds.is_empty() {
            return Err(AppError::new("no task can be made of this app, since no label names one thing alone"));
        }
        let app = &*Box::leak(Box::new(app));
        loaded.entry(app.file.clone().unwrap_or_default()).or_default().push(app);
        Ok(app)
    }

    /// What its templates' names begin with.
    pub fn id(&self) -> &str {
        &self.spec.id
    }

    /// Its name in English.
    pub fn name(&self) -> &str {
        self.spec.name.label(Default::default())
    }

    /// The text of its file, if it is a user's own.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// For a phone without a task.
    pub(crate) fn install(&'static self, seed: u64, config: &DeviceConfig) -> Process {
        Described::install(&self.spec, seed, Demands::default(), config)
    }

    /// What kind of app it is, in English, if its file says so.
    pub fn category(&self) -> Option<&str> {
        self.spec.category.as_ref().map(|category| category.label(Default::default()))
    }

    pub(crate) fn has(&self, kind: Kind) -> bool {
        self.kinds.iter().any(|it| it.1 == kind)
    }

    pub(crate) fn template(&'static self, kind: Kind) -> Option<Template> {
        self.templates().zip(&self.kinds).find(|(_, own)| own.1 == kind).map(|(template, _)| template)
    }

    /// Its kinds of task.
    pub fn templates(&'static self) -> impl Iterator<Item = Template> {
        self.kinds.iter().map(move |(name, kind)| Template::described(name, self, *kind))
    }
}
