//! `tapwright compare`.

use std::path::PathBuf;

use anyhow::Result;
use tapwright_data::PairedDifference;
use tapwright_engine::{ChangedEpisode, Comparison, Hooks, compare};

use crate::console::{print_report, printable};

/// Compare two saved evaluations, episode by episode
#[derive(clap::Args)]
#[command(after_help = "Example:
  tapwright eval --split app --out evals/before
  tapwright eval --split app --out evals/after --policy runs/first
  tapwright compare evals/before evals/after")]
pub struct Args {
    /// The folder of an `eval --out`
    a: PathBuf,
    /// That of another evaluation on the same tasks
    b: PathBuf,
    /// Print the figures and the episodes as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    print_report(&compare(&args.a, &args.b, hooks)?, args.json, |comparison| text(comparison, args))
}

/// The figures come last, where they stay in sight after a long list.
fn text(Comparison { paired, only_a, only_b, settings, changed, .. }: &Comparison, args: &Args) -> String {
    let name = |it: &ChangedEpisode| printable(&format!("{}-{}", it.template, it.seed));
    let width = changed.iter().map(|it| name(it).chars().count()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (gained, word) in [(true, "gained"), (false, "lost")] {
        lines.extend(changed.iter().filter(|it| it.gained == gained).map(|it| {
            let cause =
                it.cause.as_deref().map(|why| format!("  {}: {}", if gained { "A" } else { "B" }, printable(why)));
            format!("{word:<6}  {:<width$}{}", name(it), cause.unwrap_or_default()).trim_end().to_owned()
        }));
    }
    lines.extend((!changed.is_empty()).then(String::new));

    let &PairedDifference { episodes, success_rate_a, success_rate_b, difference, gained, lost, .. } = paired;
    lines.push(format!("A  {:>5.1}%  {}", 100.0 * success_rate_a, args.a.display()));
    lines.push(format!("B  {:>5.1}%  {}", 100.0 * success_rate_b, args.b.display()));
    lines.extend(settings.iter().map(|(name, [a, b])| format!("They differ in {name}: {a} and {b}")));
    if only_a + only_b > 0 {
        lines.push(format!("Not counted: {only_a} episode(s) that only A has, and {only_b} that only B has"));
    }
    let ([low, high], points) = (paired.confidence_interval.map(|end| 100.0 * end), 100.0 * difference);
    lines.push(format!(
        "B - A: {points:+.1} points (95% interval {low:+.1} to {high:+.1}) in {episodes} paired episode(s); \
         {gained} gained, {lost} lost"
    ));
    lines.join("\n")
}
