//! The lines of `run`.

use tapwright_agent::{Ending, Episode};
use tapwright_engine::{Event, Step};
use tapwright_sim::Template;

/// `None` for an event that is no part of the transcript.
pub fn line(event: Event) -> Option<String> {
    Some(match event {
        Event::EpisodeStarted { instruction, task: None } => format!("{instruction}\n"),
        Event::EpisodeStarted { instruction, task: Some(task) } => {
            format!("{instruction}  ({}, seed {})\n", task.template, task.seed)
        }
        Event::Step(step) => step_line(step),
        Event::EpisodeEnded(episode) => verdict(episode),
        _ => return None,
    })
}

pub fn step_line(Step { number, decision, screen }: Step) -> String {
    let call = decision.action.clone().map_areas(|area| area.to_relative(screen));
    format!("{number:>3}  {call}  {}", decision.label.as_deref().unwrap_or("")).trim_end().to_owned()
}

fn verdict(episode: &Episode) -> String {
    let verdict = match episode.score() {
        Some(1.0) => "Success".to_owned(),
        Some(0.0) => "Failure".to_owned(),
        Some(score) => format!("Partial score of {score}"),
        None => "Unscored".to_owned(),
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
