//! `tapwright capture`: a phone's screen as files.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use tapwright_engine::{Hooks, PhoneChoice, files};

/// Save a phone's dump and screenshot, for the page, `prune` and `act`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright capture --out screens/login    # writes login.xml and login.png")]
pub struct Args {
    /// `adb` (the only phone, or that of ANDROID_SERIAL) or `adb:SERIAL`
    #[arg(long, value_name = "PHONE", default_value = "adb")]
    phone: PhoneChoice,
    /// The files' path, without `.xml` and `.png`, or a folder for them [default: the first free screen-N]
    #[arg(long, short, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Let --out replace files that exist
    #[arg(long, requires = "out")]
    overwrite: bool,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let [xml, png] = paths(args.out.clone().unwrap_or_else(|| "./".into()));
    [&xml, &png].into_iter().try_for_each(|path| files::prepare_output(path, args.overwrite))?;
    let observation = args.phone.observe(Some(u32::MAX), hooks)?;
    let dump = observation.has_dump().then(|| observation.dump.xml().as_bytes().to_vec());
    for (path, bytes) in [(xml, dump), (png, observation.screenshot.map(|image| image.to_png()))] {
        // Half of an older capture would pass for part of this one.
        ensure!(
            bytes.is_some() || !path.exists(),
            "{} is of another screen, and this one gives nothing to replace it",
            path.display()
        );
        let Some(bytes) = bytes else { continue };
        files::write_atomic(&path, &bytes, args.overwrite)?;
        writeln!(io::stdout(), "{}", path.display())?;
    }
    Ok(())
}

fn paths(out: PathBuf) -> [PathBuf; 2] {
    let both = |stem: PathBuf| ["xml", "png"].map(|extension| stem.with_added_extension(extension));
    if out.is_dir() || out.as_os_str().as_encoded_bytes().ends_with(b"/") {
        let mut numbered = (1_u64..).map(|number| both(out.join(format!("screen-{number}"))));
        return numbered.find(|paths| !paths.iter().any(|path| path.exists())).expect("numbers do not run out");
    }
    let has_extension = out.extension().is_some_and(|extension| extension == "xml" || extension == "png");
    both(if has_extension { out.with_extension("") } else { out })
}
