//! An Android `res` folder as an app's file, with its preference screens as the settings.
//!
//! `folder` picks the files for a `locale`, and `values` looks up their strings. `screen` reads each preference file,
//! `joining` finds the row that opens it, `fitting` makes one tree within the format's limits, and `writing` prints it.

mod class;
mod document;
mod fitting;
mod folder;
mod joining;
mod locale;
mod row;
mod screen;
mod text;
mod values;
mod writing;

use std::collections::BTreeSet;

use self::folder::Folder;
use self::locale::Locale;
use self::screen::Screen;
use self::values::Values;
use super::kind::Kind;
use super::spec::{AppError, Spec};

/// Whether [`app_from_resources`] needs the file at `path`, which is inside `res` and has slashes.
///
/// With a `locale`, that includes the files of every other locale, so that an error can list the locales.
pub fn is_needed_resource(path: &str, locale: Option<&str>) -> bool {
    let Some((folder, _)) = Folder::of(path) else { return false };
    locale.is_some() || Locale::of_the_simulator().iter().any(|locale| folder.rank(locale).is_some())
}

/// The text of an app's file, for [`DescribedApp::load`](crate::DescribedApp::load), from the paths and texts of the
/// files in an Android `res` folder. The app is called `name` unless its strings name it.
///
/// It is in English and Chinese, or else all in `locale`, which is written like `de`, `pt-BR`, `pt-rBR` or `b+sr+Latn`.
pub fn app_from_resources(name: &str, files: &[(String, String)], locale: Option<&str>) -> Result<String, AppError> {
    let locales = match locale {
        Some(locale) => available(locale, files).map(|locale| [locale.clone(), locale])?,
        None => Locale::of_the_simulator(),
    };
    let values = Values::read(files, &locales)?;
    let mut screens = Screen::read_all(files, &locales[0], &values)?;
    let tops = joining::join(&mut screens);
    let rows = fitting::tree(screens, tops);
    if rows.is_empty() {
        return Err(AppError::new("no preference in xml/ has a title"));
    }
    let named = ["app_name", "app_label", "application_name"].map(|it| values.label(&format!("@string/{it}")));
    let name = named.into_iter().flatten().next().or_else(|| text::label(name).map(row::in_both));
    let file = writing::file(&name.unwrap_or_else(|| row::label("Settings", "设置")), &rows);

    // What is left to go wrong is the size of the whole. A line of a file that nobody wrote would not help.
    let spec = Spec::parse("", &file).map_err(|error| error.without_line("the screens do not fit into one app"))?;
    match Kind::all_of(&spec).is_empty() {
        true => Err(AppError::new("no task can be made of these screens, since no title names one thing alone")),
        false => Ok(file),
    }
}

/// The locales that [`app_from_resources`] can take for a folder with files at these `paths`, sorted by name.
pub fn resource_locales<'a>(paths: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    Vec::from_iter(BTreeSet::from_iter(locales(paths).map(|locale| locale.to_string())))
}

fn locales<'a>(paths: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = Locale> {
    let folders = paths.into_iter().filter_map(Folder::of).filter(|(folder, _)| folder.has_values);
    // `values/` is taken to be English.
    folders.map(|(folder, _)| folder.locale.unwrap_or_else(Locale::english))
}

fn available(wanted: &str, files: &[(String, String)]) -> Result<Locale, AppError> {
    let paths = || files.iter().map(|(path, _)| path.as_str());
    let is_present = |locale: &Locale| locales(paths()).any(|other| locale.distance(&other).is_some());
    Locale::parse(wanted).filter(is_present).ok_or_else(|| {
        let names = resource_locales(paths());
        let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        AppError::new(format!("the folder has no locale \"{wanted}\"; it has {names}"))
    })
}
