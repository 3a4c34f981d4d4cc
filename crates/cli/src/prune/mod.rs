//! `tapwright prune`: dumps in, pruned screens out.

mod destination;
mod figures;
mod stamp;
mod tokens;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rayon::prelude::*;
use tapwright_engine::files::{display_name, is_stdin, read_dump};
use tapwright_engine::{Hooks, PhoneChoice, UsageError};
use tapwright_screen::{Dump, Error, Format, Options, Size, Warning};

use crate::console::{above_bar, clear_bar, note};
use crate::input::{self, Source};
use figures::Figures;
use tokens::TokenCounter;

/// Files pruned side by side before their results are printed in order. It bounds the memory for a large folder.
const BATCH: usize = 256;

/// Prune Android UI dumps to what an agent needs
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  adb exec-out uiautomator dump /dev/tty | tapwright prune --format compact\n  tapwright prune --phone adb --format compact"
)]
pub struct Args {
    /// Dumps or other tools' hierarchies, or folders of them; `-` or nothing reads standard input
    #[arg(value_name = "FILE|DIR|-")]
    inputs: Vec<PathBuf>,
    /// Prune what this phone shows now: `adb` (the only one, or that of ANDROID_SERIAL) or `adb:SERIAL`
    #[arg(long, value_name = "PHONE", num_args = 0..=1, default_missing_value = "adb", conflicts_with_all = ["inputs", "out"])]
    phone: Option<PhoneChoice>,
    /// `paper` is the published method, `compact` is short and loses nothing usable, `json` is `compact` for programs,
    /// `mobilerl` and `androidlab` are what those projects' checkpoints read
    #[arg(long, short, default_value = "paper", ignore_case = true, value_parser = format_parser())]
    format: Format,
    /// Keep nodes that are off the screen or outside their parent (paper, compact, json)
    #[arg(long)]
    remain_nodes: bool,
    /// Number the elements instead of giving their boxes (compact)
    #[arg(long)]
    no_bounds: bool,
    /// The screen's size in pixels [default: measured from the dump]
    #[arg(long, value_name = "WxH")]
    screen: Option<Size>,
    /// Report nodes, bytes and what each step removed, on standard error
    #[arg(long)]
    stats: bool,
    /// Count exact tokens too, with a tokenizer.json or that of a Hugging Face model; implies --stats
    #[arg(long, value_name = "FILE|hf:NAME")]
    tokenizer: Option<String>,
    /// Write one file for each dump into this folder, instead of printing
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Let --out replace files that it did not write, and results that were edited since
    #[arg(long, requires = "out")]
    overwrite: bool,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name())).try_map(|name| name.parse::<Format>())
}

struct Pruned {
    /// Empty once it is written to a file.
    text: String,
    warnings: Vec<Warning>,
    figures: Option<Figures>,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let inputs = checked_inputs(args)?;
    let mut sources = input::sources(&inputs)?;
    sources.retain(|source| !(source.is_optional && destination::is_result(&source.path)));
    let tokens = args.tokenizer.as_deref().map(TokenCounter::load).transpose()?;
    let targets = args.out.as_deref().map(|folder| destination::plan(folder, &sources, args.format)).transpose()?;
    if let Some(phone) = &args.phone {
        return show_one("the phone", prune(&dump_of(phone, args.screen, hooks)?, None, args, tokens.as_ref())?);
    }
    let prune = |index: usize| {
        let dump = read_dump(&sources[index].path, args.screen)?;
        prune(&dump, targets.as_ref().map(|targets| [&*sources[index].path, &*targets[index]]), args, tokens.as_ref())
    };
    if inputs.len() == 1 && (is_stdin(&inputs[0]) || !inputs[0].is_dir()) {
        return show_one(&display_name(&sources[0].path), prune(0)?);
    }
    prune_many(&sources, args, prune, hooks)
}

fn dump_of(phone: &PhoneChoice, screen: Option<Size>, hooks: &Hooks) -> Result<Dump> {
    let observation = phone.observe(None, hooks)?;
    ensure!(
        observation.has_dump(),
        "there is no dump to prune; pause what moves on the screen, or take a screenshot with `capture`"
    );
    let screen = screen.unwrap_or(observation.dump.screen());
    Ok(observation.dump.with_screen(screen))
}

fn show_one(name: &str, pruned: Pruned) -> Result<()> {
    warn(name, &pruned.warnings);
    io::stdout().write_all(pruned.text.as_bytes())?;
    pruned.figures.inspect(|figures| note(figures));
    Ok(())
}

fn checked_inputs(args: &Args) -> Result<Vec<PathBuf>> {
    ensure!(
        !args.no_bounds || args.format == Format::Compact,
        UsageError::new("--no-bounds is an option of --format compact")
    );
    ensure!(
        args.inputs.iter().filter(|path| is_stdin(path)).count() <= 1,
        UsageError::new("standard input (`-`) can be read only once")
    );
    ensure!(
        !args.inputs.is_empty() || args.phone.is_some() || !io::stdin().is_terminal(),
        UsageError::new("name a dump or a folder, or pipe a dump in; see `tapwright prune --help`")
    );
    if args.remain_nodes && matches!(args.format, Format::MobileRl | Format::AndroidLab) {
        note(format_args!("warning: --remain-nodes does not change {}, which matches the released code", args.format));
    }
    Ok(if args.inputs.is_empty() { vec!["-".into()] } else { args.inputs.clone() })
}

/// With `--out`, `paths` are those of the dump and of its result.
fn prune(dump: &Dump, paths: Option<[&Path; 2]>, args: &Args, tokens: Option<&TokenCounter>) -> Result<Pruned> {
    let options = Options::default().remain_nodes(args.remain_nodes).no_bounds(args.no_bounds);
    let mut text = dump.render(args.format, &options);
    let figures = if args.stats || tokens.is_some() {
        let tokens = tokens.map(|tokens| anyhow::Ok((tokens.count(dump.xml())?, tokens.count(&text)?))).transpose()?;
        Some(Figures::new(&dump.stats(args.format, &options), tokens))
    } else {
        None
    };
    if let Some([input, target]) = paths {
        destination::write(target, input, &std::mem::take(&mut text), args.overwrite)?;
    }
    Ok(Pruned { text, warnings: dump.warnings().to_vec(), figures })
}

fn prune_many(
    sources: &[Source],
    args: &Args,
    prune: impl Fn(usize) -> Result<Pruned> + Sync,
    hooks: &Hooks,
) -> Result<()> {
    let progress = hooks.counter("files", sources.len());
    let (mut done, mut failed, mut skipped) = (0, 0, 0);
    let mut total: Option<Figures> = None;
    let mut printed = io::Result::Ok(());
    for (number, batch) in sources.chunks(BATCH).enumerate() {
        let indices = (0..batch.len()).into_par_iter().map(|index| number * BATCH + index);
        let results: Vec<_> = indices.map(&prune).inspect(|_| progress.add(1)).collect();
        for (source, result) in batch.iter().zip(results) {
            match result {
                Ok(pruned) => {
                    warn(&display_name(&source.path), &pruned.warnings);
                    if args.out.is_none() && printed.is_ok() {
                        printed =
                            above_bar(|| io::stdout().write_all(titled(source, &pruned.text, args.format).as_bytes()));
                    }
                    total = total.take().into_iter().chain(pruned.figures).reduce(Figures::plus);
                    done += 1;
                }
                Err(error) if source.is_optional && holds_no_dump(&error) => skipped += 1,
                Err(error) => {
                    note(format_args!("error: {error:#}"));
                    failed += 1;
                }
            }
        }
        if printed.is_err() {
            break;
        }
    }
    clear_bar();
    if let Err(error) = printed {
        // A closed pipe counts as success, so it must not hide a file that failed.
        if failed > 0 && error.kind() == io::ErrorKind::BrokenPipe {
            bail!("{failed} file(s) could not be pruned");
        }
        return Err(error.into());
    }

    let place = args.out.as_ref().map(|folder| format!(" into {}", folder.display())).unwrap_or_default();
    let others = if skipped > 0 { format!("; skipped {skipped} other file(s) with no dump") } else { String::new() };
    note(format_args!("pruned {done} dump(s){place}{others}"));
    total.inspect(|total| note(total));
    match (done, failed) {
        (0, 0) => bail!("none of the files holds a dump; prune one by name to see why"),
        (_, 0) => Ok(()),
        _ => bail!("{failed} of {} files could not be pruned", done + failed),
    }
}

/// Whether the file is something else, rather than a dump with a fault.
fn holds_no_dump(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref::<Error>(), Some(Error::Empty | Error::NotADump { .. } | Error::DumpFailed { .. }))
}

fn warn(name: &str, warnings: &[Warning]) {
    for warning in warnings {
        let flag = if matches!(warning, Warning::ScreenGuessed(_)) { " (--screen WxH)" } else { "" };
        note(format_args!("warning: {name}: {warning}{flag}"));
    }
}

/// One of several results on standard output: under a title as in `head`, or as one line of JSON with a `file`.
fn titled(source: &Source, text: &str, format: Format) -> String {
    let name = display_name(&source.path);
    match text.strip_prefix('{').filter(|_| format == Format::Json) {
        Some(members) => format!("{{\"file\":{},{}\n", serde_json::Value::from(name), members.replace('\n', "")),
        None => format!("==> {name} <==\n{text}\n"),
    }
}
