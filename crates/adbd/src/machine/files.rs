//! The phone's storage, in memory.

use std::collections::BTreeMap;
use std::sync::Arc;

/// Also the room for all files together. It takes a raw screenshot of the largest screen.
pub const LARGEST_FILE: usize = 32 << 20;
const MOST_FILES: usize = 1024;
const LONGEST_PATH: usize = 1024;
/// The folders that can be written to. One below them exists for as long as a file is in it.
const WRITABLE: [&str; 2] = ["/data/local/tmp/", "/sdcard/"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("No such file or directory")]
    Missing,
    #[error("Is a directory")]
    IsFolder,
    #[error("Not a directory")]
    NotFolder,
    #[error("Read-only file system")]
    ReadOnly,
    #[error("No space left on device")]
    Full,
    #[error("File name too long")]
    LongName,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Folder,
    File { size: usize },
}

/// Paths and contents, oldest first.
#[derive(Default)]
pub struct Files(Vec<(String, Arc<Vec<u8>>)>);

impl Files {
    pub fn entry(&self, path: &str) -> Option<Entry> {
        match self.read(path) {
            Ok(content) => Some(Entry::File { size: content.len() }),
            Err(error) => (error == FileError::IsFolder).then_some(Entry::Folder),
        }
    }

    /// What is directly inside `folder`, by name.
    pub fn list(&self, folder: &str) -> BTreeMap<String, Entry> {
        let folder = resolve(folder);
        let files = self.0.iter().map(|(path, content)| (path.as_str(), content.len()));
        let entries = files.chain(WRITABLE.map(|path| (path, 0))).filter_map(|(path, size)| {
            let rest = inside(&folder, path).filter(|rest| !rest.is_empty())?;
            let (name, entry) =
                rest.split_once('/').map_or((rest, Entry::File { size }), |(it, _)| (it, Entry::Folder));
            Some((name.to_owned(), entry))
        });
        entries.collect()
    }

    pub fn read(&self, path: &str) -> Result<Arc<Vec<u8>>, FileError> {
        let path = resolve(path);
        let file = self.0.iter().find(|(other, _)| *other == path).map(|(_, content)| Arc::clone(content));
        file.ok_or_else(|| if self.is_folder(&path) { FileError::IsFolder } else { FileError::Missing })
    }

    /// The oldest files make room, because many agents never delete their screenshots.
    pub fn write(&mut self, path: &str, content: Vec<u8>) -> Result<(), FileError> {
        let path = resolve(path);
        let refusals = [
            (path.len() > LONGEST_PATH, FileError::LongName),
            (self.is_folder(&path), FileError::IsFolder),
            (!is_writable(&path), FileError::ReadOnly),
            (self.0.iter().any(|(file, _)| inside(file, &path).is_some()), FileError::NotFolder),
            (content.len() > LARGEST_FILE, FileError::Full),
        ];
        if let Some((_, error)) = refusals.into_iter().find(|(applies, _)| *applies) {
            return Err(error);
        }
        self.0.retain(|(other, _)| *other != path);
        self.0.push((path, Arc::new(content)));
        while self.0.len() > MOST_FILES || self.0.iter().map(|(_, it)| it.len()).sum::<usize>() > LARGEST_FILE {
            self.0.remove(0);
        }
        Ok(())
    }

    /// Creates the file if there is none.
    pub fn append(&mut self, path: &str, more: &[u8]) -> Result<(), FileError> {
        let old = self.read(path).unwrap_or_default();
        self.write(path, [&old, more].concat())
    }

    pub fn remove(&mut self, path: &str, with_contents: bool) -> Result<(), FileError> {
        let path = resolve(path);
        match self.entry(&path).ok_or(FileError::Missing)? {
            Entry::Folder if !with_contents => return Err(FileError::IsFolder),
            Entry::Folder if !is_writable(&path) => return Err(FileError::ReadOnly),
            _ => self.0.retain(|(other, _)| *other != path && inside(&path, other).is_none()),
        }
        Ok(())
    }

    fn is_folder(&self, resolved: &str) -> bool {
        self.0.iter().map(|(path, _)| path.as_str()).chain(WRITABLE).any(|path| inside(resolved, path).is_some())
    }
}

fn is_writable(resolved: &str) -> bool {
    WRITABLE.iter().any(|folder| resolved.starts_with(folder))
}

/// The rest of `path`, if it lies below `folder`.
fn inside<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(folder)?.strip_prefix('/')
}

/// The one spelling of a path. That of the root, which is also the working directory, is empty.
fn resolve(path: &str) -> String {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => _ = names.pop(),
            _ => names.push(name),
        }
        if names == ["storage", "emulated", "0"] {
            names = vec!["sdcard"];
        }
    }
    names.into_iter().flat_map(|name| ["/", name]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_files_make_room() {
        let mut files = Files::default();
        for name in ["a", "b", "a", "c"] {
            files.write(&format!("/sdcard/{name}"), vec![0; LARGEST_FILE / 2]).unwrap();
        }
        assert_eq!(files.list("/sdcard").into_keys().collect::<Vec<_>>(), ["a", "c"]);
        assert_eq!(files.append("/sdcard/c", &vec![0; LARGEST_FILE]), Err(FileError::Full));

        (0..MOST_FILES).for_each(|number| files.write(&format!("/sdcard/{number}"), Vec::new()).unwrap());
        assert_eq!((files.list("/sdcard").len(), files.entry("/sdcard/c")), (MOST_FILES, None));
    }
}
