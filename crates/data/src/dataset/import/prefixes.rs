//! Traces grow while they are recorded. A data set keeps only the longest reading of each.

use std::collections::HashMap;
use std::path::Path;

use crate::dataset::identity::Outline;

/// A data set's traces, by their paths in it.
#[derive(Default)]
pub struct Traces {
    outlines: HashMap<String, Outline>,
    /// Those from before this import, by each name that they may have been stored for.
    by_name: HashMap<String, Vec<String>>,
}

impl Traces {
    /// One that the data set had before this import.
    pub fn add_earlier(&mut self, file: &str, outline: Outline) {
        let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        let unnumbered = stem.rsplit_once('-').filter(|(_, number)| number.parse::<usize>().is_ok()).map(|it| it.0);
        for name in [&*stem].into_iter().chain(unnumbered) {
            self.by_name.entry(name.to_owned()).or_default().push(file.to_owned());
        }
        self.add(file, outline);
    }

    pub fn add(&mut self, file: &str, outline: Outline) {
        self.outlines.insert(file.to_owned(), outline);
    }

    pub fn remove(&mut self, file: &str) -> Option<Outline> {
        self.outlines.remove(file)
    }

    /// An earlier file that has all of the trace `name`, and perhaps more.
    pub fn superset_of(&self, name: &str, trace: &Outline) -> Option<&String> {
        self.by_name
            .get(name)?
            .iter()
            .find(|file| self.outlines.get(*file).is_some_and(|whole| trace.is_prefix_of(whole)))
    }

    /// The earlier files that are only the beginning of `whole`, which holds the trace `name`. Its input gave `own` at
    /// the last import.
    pub fn prefixes_of<'a>(&self, name: &str, whole: &str, own: impl Iterator<Item = &'a String>) -> Vec<String> {
        let Some(outline) = self.outlines.get(whole) else { return Vec::new() };
        let is = |file: &String, is_start_of: fn(&Outline, &Outline) -> bool| {
            file != whole && self.outlines.get(file).is_some_and(|it| is_start_of(it, outline))
        };
        let mut found = Vec::from_iter(own.filter(|file| is(file, Outline::grew_into)).cloned());
        found.extend(
            self.by_name.get(name).into_iter().flatten().filter(|file| is(file, Outline::is_cut_from)).cloned(),
        );
        found
    }
}
