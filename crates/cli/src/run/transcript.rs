//! The lines of `run`.

use tapwright_agent::{Ending, Episode};
use tapwright_engine::{Event, PendingStep};
use tapwright_sim::Template;

use crate::console::printable;

/// `None` for an event that is no part of the transcript.
pub fn line(event: Event) -> Option<String> {
    Some(match event {
        Event::EpisodeStarted { instruction, task, set_up_as, reading } => {
            // Without a task, nothing is judged.
            let set_up_as = set_up_as.filter(|_| task.is_some());
            let task = task.map(|task| format!("  ({}, seed {})", task.template, task.seed)).unwrap_or_default();
            let notes = [("Judged as", set_up_as), ("Read as", reading)].into_iter();
            let notes = notes.filter_map(|(label, text)| Some(format!("{label}: {}\n", printable(text?))));
            format!("{instruction}{task}\n{}", String::from_iter(notes))
        }
        Event::Step(step) => step_line(step),
        Event::EpisodeEnded(episode) => verdict(episode),
        _ => return None,
    })
}

pub fn step_line(PendingStep { number, decision, screen }: PendingStep) -> String {
    let call = decision.action.clone().map_areas(|area| area.to_relative(screen));
    let enter = if decision.presses_enter { " and Enter" } else { "" };
    let line = format!("{number:>3}  {call}{enter}  {}", decision.label.as_deref().unwrap_or(""));
    format!("{}{}", line.trim_end(), if decision.is_unsure() { "  (unsure)" } else { "" })
}

/// The lines after the verdict.
pub fn findings(episode: &Episode, knows_changes: bool) -> Vec<String> {
    // The verdict has said how it ended.
    let cause = episode.cause.iter().filter(|cause| episode.ended.and_then(Ending::cause) != Some(cause));
    let mut lines = Vec::from_iter(cause.map(|cause| format!("Cause: {}", printable(cause))));
    lines.extend(episode.changes.iter().map(|change| format!("Changed: {}", printable(change))));
    lines.extend((knows_changes && episode.changes.is_empty()).then(|| "Changed: nothing".to_owned()));
    lines
}

fn verdict(episode: &Episode) -> String {
    let verdict = match episode.score() {
        Some(1.0) => "Success".to_owned(),
        Some(0.0) => "Failure".to_owned(),
        Some(score) => format!("Partial score of {score}"),
        None => "Unscored".to_owned(),
    };
    let steps = episode.steps.len();
    let template = episode.task.as_ref().and_then(Template::of);
    let remark = match episode.ended {
        _ if template.is_some_and(|template| template.is_dead_end()) => "; this task is a dead end, and cannot be done",
        Some(Ending::Finished) | None => "",
        Some(Ending::GaveUp) if episode.success == Some(true) => ": the task cannot be done, and the agent gave up",
        Some(Ending::GaveUp) => ", unfinished: the agent gave up",
        Some(Ending::Loop) => ", unfinished: the agent went round in a loop",
        Some(Ending::Unreadable) => ", unfinished: the model's replies name no action",
        Some(Ending::StepLimit) => ", the limit of --max-steps",
    };
    format!("\n{verdict} after {steps} step{}{remark}", if steps == 1 { "" } else { "s" })
}
