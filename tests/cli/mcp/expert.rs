//! The simulator's expert, played through the tools with one call a step.

use std::path::Path;
use std::process::Command;

use pollster::block_on;
use serde_json::{Value, json};
use tapwright_agent::{Action, Episode, RunSettings, Step, play};
use tapwright_screen::{Element, Flag, Rect};
use tapwright_sim::{Expert, SimPhone, Split, Template};

use super::client::Client;
use crate::support::command;

const TASKS: usize = 20;

/// The expert's episodes of templates that are evenly spread over the coded apps, with the seeds 0 to 19.
pub fn episodes() -> impl Iterator<Item = Episode> {
    let templates = Vec::from_iter(Template::coded().filter(|template| !template.is_dead_end()));
    (0..TASKS).map(move |number| played(templates[number * templates.len() / TASKS], number as u64))
}

fn played(template: Template, seed: u64) -> Episode {
    let task = template.task(seed);
    block_on(play(&mut SimPhone::new(0), &Expert::new(&task).unwrap(), &task, RunSettings::default())).unwrap()
}

pub fn on_the_simulator() -> Command {
    command(Path::new("."), &["mcp"])
}

/// The steps that take a call. The server waits by itself.
pub fn steps(episode: &Episode) -> impl Iterator<Item = &Step> {
    episode.steps.iter().filter(|step| step.decision.action != Action::Wait)
}

/// Gives every answer: that of `look`, and one for each step. `between` runs after each.
pub fn repeat(episode: &Episode, mut server: Command, mut between: impl FnMut(&mut Client)) -> Vec<String> {
    let task = episode.task.as_ref().unwrap();
    server.args(["--task", &task.template, "--seed", &task.seed.to_string()]);
    let mut client = Client::of(server);
    let mut answers = vec![client.call("look", json!({}))];
    for step in steps(episode) {
        let (tool, arguments) = call_for(step, &client);
        answers.push(client.call(tool, arguments));
        between(&mut client);
    }
    assert!(answers.last().unwrap().contains("check passed"), "{task:?}\n{}", answers.join("\n"));
    assert_eq!(client.close().expect(0, &[]).stdout, "");
    answers
}

fn call_for(Step { observation, decision, .. }: &Step, client: &Client) -> (&'static str, Value) {
    let (elements, screen) = (observation.dump.as_elements(), observation.dump.screen());
    assert_eq!(elements.len(), client.screen.len(), "{:#?}", client.screen);
    let id = |area: Rect| {
        let index = elements.iter().rposition(|it| it.bounds == area && it.is_reachable())?;
        Some(format!("@{}", client.screen[index].0))
    };
    match &decision.action {
        action @ (Action::Tap { element } | Action::LongPress { element }) => {
            let (long, (x, y)) = (matches!(action, Action::LongPress { .. }), decision.point.unwrap());
            let at = [(x, screen.width), (y, screen.height)].map(|(at, side)| 100.0 * (at as f32 + 0.5) / side as f32);
            let by_place = || json!({ "element": "@0", "at": at, "long": long });
            ("tap", id(*element).map_or_else(by_place, |id| json!({ "element": id, "long": long })))
        }
        Action::Swipe { direction, distance, element } => {
            ("swipe", json!({ "direction": direction, "distance": distance, "element": element.and_then(id) }))
        }
        Action::Type { text } => ("type", json!({ "text": text })),
        Action::Launch { app } => ("launch", json!({ "app": app })),
        Action::Finish { message } => ("finish", json!({ "answer": message })),
        key => ("key", json!({ "key": format!("{key:?}").to_lowercase() })),
    }
}

#[test]
fn twenty_tasks_take_one_call_a_step_and_the_changes_add_up_to_the_screen() {
    let (mut answers, mut waits) = (Vec::new(), 0);
    for episode in episodes() {
        waits += episode.steps.len() - steps(&episode).count();
        answers.extend(repeat(&episode, on_the_simulator(), |client| {
            let followed = client.screen.clone();
            client.call("look", json!({}));
            assert_eq!(followed, client.screen);
        }));
    }
    assert!(waits > 0 && !answers.iter().any(|answer| answer.contains("Loading…")));
    assert!(answers.iter().filter(|answer| answer.contains("<changes>")).count() >= TASKS);
}

#[test]
fn what_lies_under_a_drawer_is_never_touched() {
    let is_covered = |it: &Element| it.is_control() && it.flags.has(Flag::Covered);
    let has_drawer = |episode: &Episode| {
        episode.has_finished() && steps(episode).any(|step| step.observation.dump.as_elements().iter().any(is_covered))
    };
    let episode = Split::Described.templates().into_iter().map(|template| played(template, 0)).find(has_drawer);
    let mut refusals = 0;
    // The task still succeeds, so none of the taps has gone through.
    repeat(&episode.unwrap(), on_the_simulator(), |client| {
        for (id, _) in client.screen.clone().into_iter().filter(|(_, line)| line.contains(" covered")) {
            client.refused("tap", json!({ "element": format!("@{id}") }), &["is covered", "<candidates>"]);
            refusals += 1;
        }
    });
    assert!(refusals > 0);
}
