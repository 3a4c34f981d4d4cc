//! `tapwright act`: one step of a policy on a saved screen.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use tapwright_agent::{Action, Choice, Decision, Turn};
use tapwright_engine::Hooks;
use tapwright_engine::files::{display_name, read_dump, read_screenshot, saved_screen};
use tapwright_screen::Size;

use crate::console::clear_bar;
use crate::flags::PolicyFlags;

/// Let a policy choose the next action on a saved screen
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright act --dump window_dump.xml --task \"open the Wi-Fi settings\"")]
pub struct Args {
    /// The screen's XML dump, or - for standard input
    #[arg(long, value_name = "FILE")]
    dump: PathBuf,
    /// A PNG, JPEG or WebP picture of the same screen, at any scale
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// What to do, in your own words
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    task: String,
    /// The screen's size in pixels, where the dump does not show it
    #[arg(long, value_name = "WxH")]
    screen: Option<Size>,
    /// Print the reply, the action in pixels and the alternatives as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    policy: PolicyFlags,
}

pub fn run(args: &Args, hooks: &Hooks) -> Result<()> {
    let dump = read_dump(&args.dump, args.screen)?;
    for warning in dump.warnings() {
        hooks.warn(format_args!("{}: {warning}", display_name(&args.dump)));
    }
    let screenshot = args.screenshot.as_deref().map(read_screenshot).transpose()?;
    let (observation, mismatch) = saved_screen(dump, args.screen.is_some(), screenshot);
    mismatch.into_iter().for_each(|warning| hooks.warn(warning));
    let turn = Turn::new(&args.task, observation);
    let decision = args.policy.config().open_model(hooks)?.decide(&turn, hooks)?;
    clear_bar();

    decision.no_effect.iter().for_each(|why| hooks.warn(why));
    let mut out = io::stdout().lock();
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&decision)?)?;
    } else {
        show(&mut out, &decision)?;
    }
    match &decision.action {
        Action::Unreadable { cause } => bail!("the model's reply names no action: {cause}"),
        _ => Ok(()),
    }
}

fn show(out: &mut impl Write, decision: &Decision) -> io::Result<()> {
    // A served model's text could otherwise command the terminal.
    writeln!(out, "{}\n", decision.reply.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), " "))?;
    for Choice { call, label, probability, .. } in &decision.choices {
        let line = format!("{:5.1}%  {call}  {}", 100.0 * probability, label.as_deref().unwrap_or(""));
        writeln!(out, "{}", line.trim_end())?;
    }
    match decision.action {
        Action::TakeOver { .. } if !decision.choices.is_empty() => {
            writeln!(out, "\nThe policy gives up on this screen.")?
        }
        _ if decision.is_unsure() => {
            writeln!(out, "\nThe policy is unsure: its best choice is more likely wrong than right.")?
        }
        _ => {}
    }
    Ok(())
}
