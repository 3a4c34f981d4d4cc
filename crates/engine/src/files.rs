//! Reads and writes a user's files as the engine does, for front ends with inputs and outputs of their own.
//!
//! Every error names the path, and a file over 64 MB is not read.

use std::fs;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use tapwright_agent::{Observation, Screenshot};
use tapwright_data::files::{AtomicFile, FolderLock, read_file, read_file_limited};
use tapwright_screen::{Dump, Error, MAX_BYTES, Size, Warning};

/// A whole file. No dump, image, text or checkpoint of `nano` comes near the limit.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_file(path, MAX_BYTES).with_context(|| format!("cannot read {}", path.display()))
}

/// A whole file, or standard input for `-`.
pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    let bytes = if is_stdin(path) {
        tapwright_data::read_limited(io::stdin().lock(), MAX_BYTES)
    } else {
        read_file_limited(path, MAX_BYTES)
    };
    let read = || anyhow::Ok(bytes?.ok_or(Error::TooLarge)?);
    read().with_context(|| display_name(path))
}

/// A text file as editors save it: UTF-8, or UTF-16 with a byte order mark, and with either kind of line end.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_input(path)?;
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_damaged, "{} is not UTF-8; save it as that", display_name(path));
    Ok(text.replace("\r\n", "\n"))
}

/// A dump, with the size of its screen where the caller knows that better. The caller reports its warnings.
pub fn read_dump(path: &Path, screen: Option<Size>) -> Result<Dump> {
    let dump = Dump::from_bytes(&read_input(path)?).with_context(|| display_name(path))?;
    Ok(match screen {
        Some(screen) => dump.with_screen(screen),
        None => dump,
    })
}

/// A PNG, JPEG or WebP file.
pub fn read_screenshot(path: &Path) -> Result<Screenshot> {
    Screenshot::decode(&read(path)?).with_context(|| path.display().to_string())
}

/// A saved screen, and a warning if the screenshot seems to show another one.
///
/// A plain dump may leave out the navigation bar, which the screenshot shows. So unless the dump's size `is_given`, it
/// grows to the screenshot's shape, and a point then means the same in both.
pub fn saved_screen(mut dump: Dump, is_given: bool, screenshot: Option<Screenshot>) -> (Observation, Option<String>) {
    /// Shapes that are closer than this differ only by the rounding of a scaled image.
    const SAME: f64 = 0.005;
    /// The system's bars take less of a screen.
    const BARS: f64 = 0.15;
    let mut warning = None;
    if let Some(image) = screenshot.as_ref().map(Screenshot::size) {
        let Size { width, height } = dump.screen();
        let ratio = f64::from(image.height) / f64::from(image.width) * f64::from(width) / f64::from(height);
        let is_floating = dump.warnings().iter().any(|warning| matches!(warning, Warning::ScreenGuessed(_)));
        if ratio.ln().abs() >= BARS {
            let (image, screen) = (format!("{}x{}", image.width, image.height), format!("{width}x{height}"));
            warning = Some(format!(
                "the screenshot ({image}) has another shape than the screen ({screen}); is it of the same screen?"
            ));
        } else if ratio.ln().abs() > SAME && !is_given && !is_floating {
            let grown = |side: u32, factor: f64| (f64::from(side) * factor.max(1.0)).round() as u32;
            dump = dump.with_screen(Size { width: grown(width, ratio.recip()), height: grown(height, ratio) });
        }
    }
    (Observation::new(dump, screenshot), warning)
}

/// Whether the path is `-`.
pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// How messages name an input.
pub fn display_name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// Makes the parent folder of `path`, and fails if `path` is taken. Call it before the work whose result goes there.
pub fn prepare_output(path: &Path, may_overwrite: bool) -> Result<()> {
    ensure!(!path.is_dir(), "{} is a folder; give the name of a file", path.display());
    ensure!(may_overwrite || !path.exists(), taken(path));
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))
}

/// Writes the file whole or not at all. An existing file is an error, unless `may_overwrite`.
pub fn write_atomic(path: &Path, bytes: &[u8], may_overwrite: bool) -> Result<()> {
    let place = if may_overwrite { AtomicFile::persist } else { AtomicFile::persist_noclobber };
    match AtomicFile::create(path).and_then(|file| file.with_contents(bytes)).and_then(place) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(taken(path)),
        written => written.with_context(|| format!("cannot write {}", path.display())),
    }
}

/// Makes the folder, and keeps other commands from writing there.
pub(crate) fn lock(folder: &Path) -> Result<FolderLock> {
    let lock = FolderLock::try_acquire(folder).with_context(|| format!("cannot write {}", folder.display()))?;
    lock.with_context(|| format!("{} {}", folder.display(), FolderLock::IN_USE))
}

fn taken(path: &Path) -> anyhow::Error {
    anyhow!("{} exists; add --overwrite to replace it", path.display())
}
