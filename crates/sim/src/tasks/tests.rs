//! What must hold for every template. `ONLY=contacts` limits a run to the templates whose names start so, and
//! `SEEDS=500` tries more seeds of each.

use pollster::block_on;
use tapwright_agent::{Action, Cue, Environment, Episode, Language, Policy, Run, RunSettings, Task, play};

use super::phrasing::Utterance;
use super::phrasing::sentences;
use super::{Goal, Template, phrasebook};
use crate::catalogue::Seeds;
use crate::instance::{Instance, Wording};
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

fn in_both_languages(task: Task) -> [Task; 2] {
    Language::ALL.map(|language| task.clone().in_language(language))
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
    for task in solvable().flat_map(tasks).flat_map(in_both_languages) {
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
    for task in templates().filter(Template::is_dead_end).flat_map(tasks).flat_map(in_both_languages) {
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
                let Ok(wrong) = Instance::on_phone(&template, *seed, Language::En, Wording::Ordinary, Some(slot))
                else {
                    continue;
                };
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
        for task in tasks(template).take(12).flat_map(in_both_languages) {
            let instruction = Instance::new(&task).unwrap().instruction;
            let typed = format!(" {}\n", instruction.trim_end_matches(['.', '?', '。', '？']));
            let recognised = recognise(&typed, 1).unwrap_or_else(|why| panic!("{task:?}, {typed}: {why}"));
            assert_eq!((&recognised.template, recognised.language), (&task.template, task.language), "{typed}");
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
        for language in Language::ALL {
            let drawn = phrasebook::drawn(&template, language);
            let count = drawn.iter().copied().flat_map(sentences).count();
            assert!(drawn.len() >= 2 && count >= 3, "{} has too few in {language}", template.name());
            for sentence in phrasebook::understood(&template, language).into_iter().flat_map(sentences) {
                assert!(sentence.fill(&said).is_some(), "{}: {sentence}", template.name());
            }
        }
    }
}

#[test]
fn a_chinese_task_has_the_phone_and_the_goal_of_the_english_one() {
    for task in templates().flat_map(tasks) {
        let [english, chinese] = in_both_languages(task).map(|task| Instance::new(&task).unwrap());
        assert!(super::words::has_chinese(&chinese.instruction), "{}", chinese.instruction);
        assert_eq!((&english.drawn, &english.reading), (&chinese.drawn, &chinese.reading));
        assert!(wants_the_same(&english.goal, &chinese.goal), "{}", chinese.instruction);
        assert!(!chinese.goal.is_met(&chinese.start, &chinese.instruction), "{}", chinese.instruction);
    }
}

#[test]
fn an_instruction_is_read_with_the_values_that_it_was_drawn_with() {
    for (template, task) in templates().flat_map(|it| tasks(it).take(4).map(move |task| (it, task))) {
        for task in in_both_languages(task) {
            let drawn = Instance::new(&task).unwrap();
            let sentences = phrasebook::drawn(&template, task.language).into_iter().flat_map(sentences);
            let read = sentences.flat_map(|sentence| sentence.read(&Utterance::new(&drawn.instruction))).filter_map(
                |filling| {
                    let given = Wording::Given(drawn.instruction.as_str(), &filling);
                    Instance::on_phone(&template, drawn.drawn.0, task.language, given, None).ok()
                },
            );
            let is_right = |it: Instance| it.free_texts == drawn.free_texts && wants_the_same(&it.goal, &drawn.goal);
            assert!(read.into_iter().any(is_right), "{}", drawn.instruction);
        }
    }
}

/// Published figures were measured on these tasks. The phone's seed and the slots' words settle the goal.
#[test]
fn the_english_tasks_stay_as_they_are() {
    let tasks = Template::coded().flat_map(|it| (0..100).map(move |number| Seeds::Test.task(&it, number)));
    let digest = tasks.fold(0, |digest, task| {
        let Instance { instruction, drawn, .. } = Instance::new(&task).unwrap();
        crate::rng::derive_seed(digest, &format!("{instruction} {drawn:?}"))
    });
    assert_eq!(digest, 1_810_968_523_534_378_045);
}
