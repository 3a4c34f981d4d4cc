//! `tapwright tasks`: the simulator's templates.

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;
use tapwright_agent::{Environment, Task};
use tapwright_sim::{SimPhone, Split, Template};

/// List the simulator's task templates, each with an example
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright tasks --split app")]
pub struct Args {
    /// Only those of `instance`, `template` or `app`
    #[arg(long)]
    split: Option<Split>,
    /// Decides the examples, as it does for `tapwright run NAME`
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Entry {
    name: &'static str,
    split: String,
    needs_pixels: bool,
    dead_end: bool,
    example: String,
}

pub fn run(args: &Args) -> Result<()> {
    let mut phone = SimPhone::new(0);
    let mut entries = Vec::new();
    for template in Template::all().filter(|template| args.split.is_none_or(|split| split == template.split())) {
        entries.push(Entry {
            name: template.name(),
            split: template.split().to_string(),
            needs_pixels: template.needs_pixels(),
            dead_end: template.is_dead_end(),
            example: pollster::block_on(phone.reset(&Task::new(template.name(), args.seed)))?,
        });
    }

    let mut out = io::stdout().lock();
    if args.json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&entries)?)?);
    }
    let width = entries.iter().map(|entry| entry.name.len()).max().unwrap_or(0);
    for Entry { name, split, needs_pixels, dead_end, example } in entries {
        let marks = [(needs_pixels, "  [needs pixels]"), (dead_end, "  [dead end]")];
        let marks: String = marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect();
        writeln!(out, "{name:<width$}  {split:<8}  {example}{marks}")?;
    }
    Ok(())
}
