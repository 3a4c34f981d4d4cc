//! What must hold for every template. `ONLY=contacts` limits a run to the templates whose names start so, and
//! `SEEDS=500` tries more seeds of each.

use pollster::block_on;
use tapwright_agent::{Action, Cue, Environment, Episode, Policy, Run, RunSettings, Task, play};

use super::phrasing::sentences;
use super::{Goal, Template};
use crate::catalogue::Seeds;
use crate::instance::Instance;
use crate::recognition::recognise;
use crate::{Expert, Noop, Random, SimPhone};

fn templates() -> impl Iterator<Item = Template> {
    let only = std::env::var("ONLY").unwrap_or_default();
    Template::coded().filter(move |template| template.name().starts_with(&only))
}

fn solvable() -> impl Iterator<Item = Template> {
    templates().filter(|template| !template.is_dead_end())
}

fn tasks(template: Template) -> impl Iterator<Item = Task> {
    let seeds = std::env::var("SEEDS").map_or(40, |seeds| seeds.parse().unwrap());
    (0..seeds).map(move |number| Seeds::Training.task(&template, number))
}

fn settings(task: &Task) -> RunSettings {
    let mut settings = RunSettings::default();
    settings.seed = task.seed;
    settings
}

fn played(policy: &impl Policy, task: &Task) -> Episode {
    block_on(play(&mut SimPhone::new(0), policy, task, settings(task))).unwrap()
}

fn expertly_played(task: &Task) -> Episode {
    played(&Expert::new(task).unwrap(), task)
}

fn story(episode: &Episode) -> String {
    let steps = episode.steps.iter().take(60).map(|step| &step.decision);
    let steps = steps.map(|it| format!("\n  {:?} {:?}", it.label, it.action.clone().map_areas(|area| area.centre())));
    format!("{:?}: {}{}", episode.task, episode.instruction, steps.collect::<String>())
}

fn last_cue(episode: &Episode) -> Option<Cue> {
    Some(episode.steps.last()?.decision.rationale.as_ref()?.cue)
}

#[test]
fn the_expert_always_succeeds_and_types_only_what_it_is_given() {
    for task in solvable().flat_map(tasks) {
        let episode = expertly_played(&task);
        let finished = matches!(last_cue(&episode), Some(Cue::Done | Cue::Answer));
        assert!(episode.success == Some(true) && finished, "{}", story(&episode));
        for decision in episode.steps.iter().map(|step| &step.decision) {
            assert!(episode.instruction.contains(&decision.rationale.as_ref().unwrap().subject));
            if let Action::Type { text } = &decision.action {
                assert!(!text.is_empty() && episode.instruction.contains(text), "{}", story(&episode));
            }
        }
    }
}

#[test]
fn the_expert_gives_a_dead_end_up() {
    for task in templates().filter(Template::is_dead_end).flat_map(tasks) {
        let episode = expertly_played(&task);
        assert!(episode.success == Some(false) && last_cue(&episode) == Some(Cue::Impossible), "{}", story(&episode));
    }
}

#[test]
fn doing_nothing_always_fails() {
    for task in templates().flat_map(tasks) {
        assert_eq!(played(&Noop, &task).success, Some(false), "{task:?}");
    }
}

#[test]
fn the_random_policy_succeeds_in_under_three_of_a_hundred() {
    let verdicts: Vec<bool> = solvable().flat_map(tasks).map(|task| played(&Random, &task).success.unwrap()).collect();
    let successes = verdicts.iter().filter(|&&success| success).count();
    assert!(successes * 100 < verdicts.len() * 3, "{successes} of {}", verdicts.len());
}

fn wants_the_same(a: &Goal, b: &Goal) -> bool {
    let same_page = match (&a.page, &b.page) {
        (Some(a_place), Some(b_place)) => {
            a_place.app == b_place.app && a.world.0[a_place.app].program.fulfils(&b_place.page, &a_place.page)
        }
        _ => true,
    };
    let same_answer = match (&a.question, &b.question) {
        (Some((_, answer)), Some((fact, _))) => answer.accepts(&fact.text),
        _ => true,
    };
    a.apps_to_change(&b.world).next().is_none() && same_page && same_answer
}

#[test]
fn an_expert_with_one_wrong_parameter_fails() {
    for template in solvable() {
        let (mut slots, mut slots_that_matter) = (Vec::new(), Vec::new());
        for task in tasks(template) {
            let right = Instance::new(&task).unwrap();
            let (seed, said) = &right.drawn;
            for &(slot, _) in said {
                let Ok(wrong) = Instance::on_phone(&template, *seed, None, Some(slot)) else { continue };
                slots.extend((wrong.drawn.1 != *said).then_some(slot));
                // Other words may mean the same, and two hotels may cost the same.
                if !wants_the_same(&right.goal, &wrong.goal) {
                    let episode = played(&Expert::of(wrong), &task);
                    assert_eq!(episode.success, Some(false), "with another {slot}, {}", story(&episode));
                    slots_that_matter.push(slot);
                }
            }
        }
        let ignored = slots.iter().find(|slot| !slots_that_matter.contains(slot));
        assert_eq!(ignored, None, "the goal of {} does not depend on this slot", template.name());
    }
}

/// The expert plays for a while, then the random policy, then the expert again. Also gives whether the random
/// policy changed any data.
fn disturbed(task: &Task) -> (Episode, bool) {
    let (mut phone, expert, mut settings) = (SimPhone::new(0), Expert::new(task).unwrap(), settings(task));
    settings.max_steps = 250;
    let mut run = block_on(Run::start_task(&mut phone, task, settings)).unwrap();
    let mut wander = |policy: &dyn Fn(&Run) -> tapwright_agent::Decision, steps| {
        for _ in 0..steps {
            let decision = policy(&run);
            if !matches!(decision.action, Action::Finish { .. }) {
                block_on(run.advance(&mut phone, decision)).unwrap();
            }
        }
        phone.system().world.clone()
    };
    let before = wander(&|run| block_on(expert.act(&[run.turn()])).unwrap().remove(0), 1 + task.seed % 9);
    let after = wander(&|run| block_on(Random.act(&[run.turn()])).unwrap().remove(0), 1 + task.seed / 9 % 14);
    // The random policy may have ended on a loop, which is not the expert's.
    block_on(run.step(&mut phone, &expert)).unwrap();
    while !run.is_over() {
        block_on(run.step(&mut phone, &expert)).unwrap();
    }
    let has_changed = Goal::new(before).apps_to_change(&after).next().is_some();
    (run.into_episode(Some(block_on(phone.score()).unwrap())), has_changed)
}

#[test]
fn the_expert_recovers_from_all_but_lasting_damage() {
    let (mut changed, mut mended) = (0, 0);
    for task in solvable().flat_map(tasks) {
        let (episode, has_changed) = disturbed(&task);
        let has_succeeded = episode.success == Some(true);
        let gave_up = has_changed && last_cue(&episode) == Some(Cue::Impossible);
        assert!(has_succeeded || gave_up, "{}", story(&episode));
        changed += usize::from(has_changed);
        mended += usize::from(has_changed && has_succeeded);
    }
    // What was sent or paid for stays so. Most changes can be undone.
    assert!(mended * 3 >= changed * 2, "{mended} of {changed} mended");
}

#[test]
fn every_instruction_is_recognised_as_people_would_type_it() {
    for template in templates() {
        for task in tasks(template).take(12) {
            let instruction = Instance::new(&task).unwrap().instruction;
            let typed = format!(" {}\n", instruction.trim_end_matches(['.', '?']));
            let recognised = recognise(&typed, 1).unwrap_or_else(|why| panic!("{task:?}, {typed}: {why}"));
            assert_eq!(recognised.template, task.template, "{typed}");
            let episode = expertly_played(&recognised);
            assert_eq!(episode.success, Some(!template.is_dead_end()), "{}", story(&episode));
        }
    }
}

#[test]
fn every_template_has_its_own_name_and_several_phrasings_with_the_same_slots() {
    for template in templates() {
        assert_eq!(Template::coded().filter(|other| other.name() == template.name()).count(), 1);
        let said = Instance::new(&Task::new(template.name(), 0)).unwrap().drawn.1;
        let sentences: Vec<_> = template.phrasings().iter().flat_map(|phrasing| sentences(phrasing)).collect();
        assert!(template.phrasings().len() >= 2 && sentences.len() >= 3, "{} has too few", template.name());
        assert!(sentences.iter().all(|sentence| sentence.fill(&said).is_some()), "{}", template.name());
    }
}
