//! A user's own apps, from TOML files and from Android's `res` folders.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tapwright_sim::{DescribedApp, app_from_resources, is_needed_resource};

use super::templates::Catalogue;
use crate::error::UsageError;
use crate::files::read_text;
use crate::provenance;

/// Where a folder may have its resources: it is `res` itself, an unpacked APK, a Gradle module or a whole project.
const RES_FOLDERS: [&str; 4] = ["", "res", "src/main/res", "app/src/main/res"];
/// Names of folders that say nothing about the app.
const GENERIC_NAMES: [&str; 4] = ["res", "main", "src", "app"];

/// A user's own apps for the simulator. One that has a built-in app's id takes its place. The default has none.
#[derive(Clone, Debug, Default)]
pub struct AppsConfig {
    /// Each is an app's TOML file, a folder of such files, or an Android `res` folder or the folder that holds one.
    pub paths: Vec<PathBuf>,
    /// Which of a `res` folder's strings are used, such as `de` or `zh-rCN`. If unset, those of the task's language.
    pub locale: Option<String>,
}

/// An app's description, and the file or folder that messages name.
struct Source {
    path: PathBuf,
    stem: String,
    text: String,
}

impl AppsConfig {
    /// Reads and checks every app. An error names the file, the line and the cause.
    pub fn read(&self) -> Result<Vec<&'static DescribedApp>> {
        Ok(self.load()?.apps)
    }

    pub(crate) fn load(&self) -> Result<Catalogue> {
        let has_resources = self.paths.iter().any(|path| res_folder(path).is_some());
        ensure!(
            self.locale.is_none() || has_resources,
            UsageError::new("--locale is for an Android `res` folder in --apps; --language chooses that of the tasks")
        );
        let (mut apps, mut paths, mut contents) = (Vec::new(), HashMap::new(), Vec::new());
        for given in &self.paths {
            for Source { path, stem, text } in self.sources(given)? {
                let app = DescribedApp::load(&stem, &text).with_context(|| path.display().to_string())?;
                let (id, shown) = (app.id(), path.display());
                if let Some(other) = paths.insert(id, path.clone()) {
                    bail!("{shown}: {} has the id `{id}` too; rename one of them", other.display());
                }
                contents.push((id, provenance::hash_of_text(&text)));
                apps.push(app);
            }
        }
        // Where the files lie, and in which order they were given, decides nothing.
        apps.sort_by_key(|app| app.id());
        contents.sort_by_key(|(id, _)| *id);
        let hash = (!apps.is_empty()).then(|| serde_json::to_string(&contents)).transpose()?.map(provenance::hash);
        Ok(Catalogue { apps, hash: hash.into() })
    }

    fn sources(&self, path: &Path) -> Result<Vec<Source>> {
        if let Some(folder) = res_folder(path) {
            return Ok(vec![self.of_resources(folder)?]);
        }
        let mut files = vec![path.to_owned()];
        if path.is_dir() {
            files = entries(path)?;
            files.retain(|file| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) && !file.is_dir());
        }
        ensure!(!files.is_empty(), "{} has no .toml file, and no Android `res` folder", path.display());
        let read = |path: PathBuf| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            Ok(Source { text: read_text(&path)?, stem, path })
        };
        files.into_iter().map(read).collect()
    }

    fn of_resources(&self, path: PathBuf) -> Result<Source> {
        let (locale, mut files) = (self.locale.as_deref(), Vec::new());
        for folder in entries(&path)?.into_iter().filter(|folder| folder.is_dir()) {
            for file in entries(&folder)? {
                let inside = format!("{}/{}", name(&folder), name(&file));
                if is_needed_resource(&inside, locale) {
                    files.push((inside, read_text(&file)?));
                }
            }
        }
        let whole = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
        let mut names =
            whole.ancestors().map(name).filter(|it| !it.is_empty() && !GENERIC_NAMES.contains(&it.as_str()));
        let stem = names.next().unwrap_or_else(|| "app".to_owned());
        let text = app_from_resources(&stem, &files, locale).with_context(|| path.display().to_string())?;
        Ok(Source { path, stem, text })
    }
}

fn res_folder(path: &Path) -> Option<PathBuf> {
    let mut folders = RES_FOLDERS.iter().map(|inner| path.join(inner));
    folders.find(|folder| ["xml", "values"].iter().any(|inner| folder.join(inner).is_dir()))
}

/// In the order of their names, without the hidden ones that editors and archivers leave.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.with_context(|| format!("cannot read {}", folder.display()))?;
    paths.retain(|path| !name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
