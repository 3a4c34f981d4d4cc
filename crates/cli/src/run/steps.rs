//! The steps of `run`, each shown as it is taken.

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use tapwright_agent::{Action, Decision, Ending, Episode, Phone, Policy, Run};
use tapwright_screen::Size;
use tapwright_sim::Template;

use super::user::User;
use crate::{interrupt, note};

/// Standard output, unless that is kept for JSON.
pub struct Transcript {
    pub is_shown: bool,
}

impl Transcript {
    /// A reader that leaves early, such as `head`, must not cost the episode.
    pub fn show(&self, line: &str) {
        if self.is_shown {
            let _ = writeln!(io::stdout(), "{line}");
        }
    }
}

/// Plays `run` to its end. There is a `user` on a real phone. An error says why it stopped early.
pub async fn play(
    run: &mut Run,
    phone: &mut impl Phone,
    policy: &impl Policy,
    mut user: Option<User>,
    transcript: &Transcript,
) -> Result<()> {
    while !run.is_over() {
        let (turn, number) = (run.turn(), run.turn().history.len() + 1);
        let is_new = |warning: &&String| turn.previous.as_ref().is_none_or(|before| !before.warnings.contains(warning));
        turn.observation.warnings.iter().filter(is_new).for_each(|warning| note(format_args!("warning: {warning}")));
        let decision = policy.act(&[turn]).await?.pop().context("the policy gave no decision")?;
        let line = step_line(number, &decision, turn.observation.dump.screen());
        let is_handed_back = match (&mut user, &decision.action) {
            (Some(user), Action::TakeOver { message }) => user.take_over(message)?,
            (Some(user), _) => user.consent(&decision, line.trim_start()).map(|()| false)?,
            (None, _) => false,
        };
        ensure!(!interrupt::is_wanted(), interrupt::STOPPED);
        transcript.show(&line);
        run.advance(phone, decision).await?;
        if is_handed_back {
            run.hand_back();
        }
        let why = run.turn().history.last().and_then(|decision| decision.no_effect.as_ref());
        why.iter().for_each(|why| note(format_args!("warning: {why}")));
    }
    Ok(())
}

fn step_line(number: usize, decision: &Decision, screen: Size) -> String {
    let call = decision.action.clone().map_areas(|area| area.to_relative(screen));
    format!("{number:>3}  {call}  {}", decision.label.as_deref().unwrap_or("")).trim_end().to_owned()
}

pub fn verdict(episode: &Episode) -> String {
    let verdict = match episode.success {
        Some(true) => "Success",
        Some(false) => "Failure",
        None => "Unscored",
    };
    let steps = episode.steps.len();
    let template = episode.task.as_ref().and_then(|task| Template::named(&task.template));
    let remark = match episode.ended {
        _ if template.is_some_and(|template| template.is_dead_end()) => "; this task is a dead end, and cannot be done",
        Some(Ending::Finished) | None => "",
        Some(Ending::GaveUp) => ", unfinished: the agent gave up",
        Some(Ending::Loop) => ", unfinished: the agent went round in a loop",
        Some(Ending::Unreadable) => ", unfinished: the model's replies name no action",
        Some(Ending::StepLimit) => ", the limit of --max-steps",
    };
    format!("\n{verdict} after {steps} step{}{remark}", if steps == 1 { "" } else { "s" })
}
