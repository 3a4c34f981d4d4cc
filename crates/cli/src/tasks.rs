//! `tapwright tasks`: the simulator's templates.

use anyhow::Result;
use tapwright_engine::{ListedTemplate, Split, TasksConfig, list_tasks};

use crate::console::{print_report, printable};
use crate::flags::SimulatorFlags;

/// List the simulator's task templates, each with an example
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tapwright tasks --split app
  tapwright tasks --template contacts --language zh
  tapwright tasks --apps my-apps")]
pub struct Args {
    /// Only those of `instance`, `template`, `app`, `described` or `described-app`
    #[arg(long)]
    split: Option<Split>,
    /// Only these templates. An app's id, which is the part before the dot, stands for all of its own
    #[arg(long = "template", value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    templates: Vec<String>,
    /// Decides the examples, as it does for `tapwright run NAME`
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    simulator: SimulatorFlags,
}

pub fn run(Args { split, templates, seed, json, simulator }: &Args) -> Result<()> {
    let (templates, apps, language) = (templates.clone(), simulator.apps(), simulator.language);
    let list = list_tasks(&TasksConfig { split: *split, templates, apps, language, seed: *seed })?;
    print_report(&list, *json, |list| table(list))
}

fn table(list: &[ListedTemplate]) -> String {
    let width = list.iter().map(|it| it.name.chars().count()).max().unwrap_or(0);
    let split_width = list.iter().map(|it| it.split.len()).fold("instance".len(), usize::max);
    let line = |ListedTemplate { name, split, needs_pixels, dead_end, example, .. }: &ListedTemplate| {
        let marks = [(needs_pixels, "  [needs pixels]"), (dead_end, "  [dead end]")];
        let marks: String = marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect();
        format!("{name:<width$}  {split:<split_width$}  {}{marks}", printable(example))
    };
    Vec::from_iter(list.iter().map(line)).join("\n")
}
