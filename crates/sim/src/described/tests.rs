//! What must hold for every described app. `ONLY=brightwire` limits a run to the templates whose names start so, and
//! `SEEDS=50` tries more seeds of each.

use std::collections::BTreeSet;

use pollster::block_on;
use tapwright_agent::{Action, Cue, Decision, Episode, Language, Policy, Run, RunSettings, Step, Task, play};
use tapwright_screen::Flag;

use super::meaning::RecordId;
use super::spec::{Collection, Spec};
use super::state::Described;
use super::task::{Missing, Wish};
use super::{DescribedApp, Plan};
use crate::catalogue::Seeds;
use crate::rng::Rng;
use crate::tasks::{Origin, Template};
use crate::{Expert, Noop, Random, SimPhone};

/// Every `stride`th task of all, in turns in the two languages. Each `offset` gives other ones.
fn tasks(stride: usize, offset: u64) -> Vec<Task> {
    let only = std::env::var("ONLY").unwrap_or_default();
    let seeds: u64 = std::env::var("SEEDS").map_or(2, |seeds| seeds.parse().unwrap());
    let templates =
        DescribedApp::built_in().flat_map(DescribedApp::templates).filter(|it| it.name().starts_with(&only));
    let of = |template: Template| {
        let task = move |number| Seeds::Validation.task(&template, offset << 32 | number);
        (0..seeds).map(move |number| task(number).in_language(Language::ALL[number as usize % 2]))
    };
    templates.flat_map(of).step_by(stride).collect()
}

fn plan(task: &Task) -> Plan {
    let Origin::Described { app, kind } = Template::of(task).unwrap().origin else { panic!("{task:?} is coded") };
    Plan::new(app, kind, task).unwrap()
}

/// Whether a record is gone, or something was done that no control undoes.
fn has_lasting_damage(phone: &SimPhone) -> bool {
    let (goal, world) = (phone.goal().unwrap(), &phone.system().world);
    goal.apps_to_change(world).any(|at| {
        let [app, wanted] = [world, &goal.world].map(|world| &world.0[at].state::<Described>().app);
        let (spec, now, wanted) = (app.spec, app.data(), wanted.data());
        let is_pressed = |at: usize| {
            !spec.items[at].has_value() && now.settings[at] == true.into() && wanted.settings[at] == false.into()
        };
        let is_spoilt = |(collection, it): (usize, &Collection)| {
            let is_final = |column: &usize| it.action_at(*column).is_some_and(|action| action.undo.is_none());
            wanted.records[collection].iter().filter(|record| !record.is_added()).any(|record| {
                let found = now.get(RecordId { collection, id: record.id });
                found.is_none_or(|found| {
                    (0..record.values.len()).filter(is_final).any(|at| found.has(at) && !record.has(at))
                })
            })
        };
        (0..spec.items.len()).any(is_pressed) || spec.collections.iter().enumerate().any(is_spoilt)
    })
}

fn settings(task: &Task) -> RunSettings {
    let mut settings = RunSettings::default();
    settings.seed = task.seed;
    settings
}

fn played(policy: &impl Policy, task: &Task) -> Episode {
    block_on(play(&mut SimPhone::new(0), policy, task, settings(task))).unwrap()
}

fn story(episode: &Episode) -> String {
    let steps = episode.steps.iter().map(|step| &step.decision);
    let steps = steps.map(|it| format!("\n  {:?} {:?}", it.label, it.action.clone().map_areas(|area| area.centre())));
    let task = episode.task.as_ref().unwrap();
    format!(
        "{} {} {}: {}{}",
        task.template,
        task.seed,
        task.language,
        episode.instruction,
        steps.take(70).collect::<String>()
    )
}

/// Plays all tasks, and fails with the first few stories that `check` gives.
fn check_all(tasks: &[Task], check: impl Fn(&Task) -> Option<String> + Sync) {
    let failures = Vec::from_iter(tapwright_agent::parallel_map(tasks, 2, check).into_iter().flatten());
    assert!(
        failures.is_empty(),
        "{} of {} fail:\n{}",
        failures.len(),
        tasks.len(),
        failures[..failures.len().min(4)].join("\n")
    );
}

#[test]
fn the_teacher_always_succeeds_and_types_only_what_it_is_given() {
    check_all(&tasks(1, 0), |task| {
        let episode = played(&Expert::new(task).unwrap(), task);
        let is_sound = |decision: &Decision| {
            let is_given = !matches!(&decision.action, Action::Type { text } if !episode.instruction.contains(text));
            is_given && episode.instruction.contains(&decision.rationale.as_ref().unwrap().subject)
        };
        let is_right = episode.success == Some(true) && episode.has_given_up() == plan(task).missing.is_some();
        (!is_right || !episode.steps.iter().all(|step| is_sound(&step.decision))).then(|| story(&episode))
    });
}

#[test]
fn any_of_the_right_actions_leads_to_success_and_the_teacher_finishes_at_once() {
    check_all(&tasks(3, 1), |task| {
        let (mut phone, expert, rng) = (SimPhone::new(0), Expert::new(task).unwrap(), Rng::new(task.seed));
        let mut settings = settings(task);
        settings.max_steps = 80;
        let mut run = block_on(Run::start_task(&mut phone, task, settings)).unwrap();
        let mut is_late = false;
        while !run.is_over() {
            let action = rng.choose(&expert.right_actions(run.turn())).unwrap().clone();
            is_late |= phone.unmet_goal().is_none() && action.reaches_the_phone();
            let decision = Decision::new("", action, &run.turn().observation.dump);
            block_on(run.advance(&mut phone, decision)).unwrap();
        }
        let score = block_on(run.score(&mut phone)).unwrap();
        (is_late || score < 1.0).then(|| story(&run.into_episode(Some(score))))
    });
}

/// The teacher plays for a while, then the random policy, then the teacher again.
#[test]
fn the_teacher_recovers_from_all_but_lasting_damage() {
    check_all(&tasks(3, 2), |task| {
        let (mut phone, expert, mut settings) = (SimPhone::new(0), Expert::new(task).unwrap(), settings(task));
        (settings.max_steps, settings.loop_rounds) = (200, 20);
        let mut run = block_on(Run::start_task(&mut phone, task, settings)).unwrap();
        let (own, wandered) = (task.seed % 9, 1 + task.seed / 9 % 14);
        for step in 0..own + wandered {
            let turn = &[run.turn()];
            let decision = if step < own { block_on(expert.act(turn)) } else { block_on(Random.act(turn)) };
            let decision = decision.unwrap().remove(0);
            if decision.action.reaches_the_phone() {
                block_on(run.advance(&mut phone, decision)).unwrap();
            }
        }
        while !run.is_over() {
            block_on(run.step(&mut phone, &expert)).unwrap();
        }
        let score = block_on(run.score(&mut phone)).unwrap();
        let episode = run.into_episode(Some(score));
        let cause = phone.unmet_goal().unwrap_or_default();
        let is_excused = episode.has_given_up() && has_lasting_damage(&phone);
        (score < 1.0 && !is_excused).then(|| format!("after {own} + {wandered}: {cause}\n{}", story(&episode)))
    });
}

/// It cannot know that a feature or a record is missing, so it acts alike with and without until a screen differs.
#[test]
fn the_teacher_acts_only_on_what_it_has_seen() {
    let tasks = Vec::from_iter(tasks(1, 3).into_iter().filter(|it| plan(it).missing == Some(Missing::Feature)));
    check_all(&tasks, |task| {
        let mut whole = plan(task);
        whole.missing = None;
        let [with, without] = [whole, plan(task)].map(|plan| {
            let mut phone = SimPhone::set_up(plan.clone().set_up());
            let (instance, settings) = (plan.set_up(), settings(task));
            let mut run = block_on(Run::start(&mut phone, &instance.instruction, settings)).unwrap();
            let expert = Expert::of(instance);
            while !run.is_over() {
                block_on(run.step(&mut phone, &expert)).unwrap();
            }
            run.into_episode(None)
        });
        let alike = with
            .steps
            .iter()
            .zip(&without.steps)
            .take_while(|(a, b)| a.observation.dump.xml() == b.observation.dump.xml());
        let differs = alike.into_iter().position(|(a, b)| a.decision.action != b.decision.action);
        differs.map(|step| format!("{} {} {}: step {step} differs", task.template, task.seed, task.language))
    });
}

/// A policy that copied a quicker end would give up after one wrong guess.
#[test]
fn the_teacher_looks_under_every_topic_before_it_gives_a_setting_up() {
    let lacks_switch =
        |it: &Task| it.template.ends_with(".setting_switch") && plan(it).missing == Some(Missing::Feature);
    let tasks = Vec::from_iter(tasks(1, 9).into_iter().filter(lacks_switch));
    assert!(tasks.len() > 5);
    check_all(&tasks, |task| {
        let Origin::Described { app, .. } = Template::of(task).unwrap().origin else { return None };
        let (spec, episode) = (&app.spec, played(&Expert::new(task).unwrap(), task));
        let was_shown = |item: &usize| {
            let label = spec.items[*item].name.label(task.language).replace('&', "&amp;");
            episode.steps.iter().any(|step| step.observation.dump.xml().contains(&label))
        };
        (!spec.topics().all(|topic| spec.items[topic].children.iter().any(was_shown))).then(|| story(&episode))
    });
}

#[test]
fn a_calendar_says_what_day_it_is() {
    let app = DescribedApp::load("a", "name = 'A'\n[[settings]]\nname = 'Due'\nkind = 'date'").unwrap();
    let task = app.template(super::Kind::Choose).unwrap().task(1);
    let episode = played(&Expert::new(&task).unwrap(), &task);
    let dumps = episode.steps.iter().map(|step| step.observation.dump.xml());
    let calendars = Vec::from_iter(dumps.filter(|xml| xml.contains("DatePicker")));
    assert!(!calendars.is_empty() && calendars.iter().all(|xml| xml.contains("Today is ")), "{}", story(&episode));
}

#[test]
fn doing_nothing_always_fails_and_chance_seldom_succeeds() {
    check_all(&tasks(1, 4), |task| (played(&Noop, task).success != Some(false)).then(|| format!("{task:?}")));
    let tasks = tasks(7, 5);
    let successes = tasks.iter().filter(|task| played(&Random, task).success.unwrap()).count();
    assert!(successes * 100 < tasks.len() * 3, "{successes} of {}", tasks.len());
}

/// The teacher of other wishes plays on the phone of the task, as far as that takes it.
#[test]
fn a_wrong_parameter_fails() {
    check_all(&tasks(3, 6), |task| {
        let (right, mut other) = (plan(task), task.clone());
        other.seed += 1;
        let wishes = plan(&other).wishes;
        let extra = Vec::from_iter(wishes.iter().filter(|wish| !right.wishes.contains(wish)).cloned());
        let is_other = !extra.is_empty() && right.missing.is_none();
        let (mut instance, wrong) = (right.clone().set_up(), right.with_wishes(wishes).set_up());
        let (own, others) = (instance.goal.question.as_ref(), wrong.goal.question.as_ref());
        if !is_other || own.is_some() || others.is_some() {
            return None;
        }
        instance.goal.request = wrong.goal.request;
        let wanted = &mut instance.goal.world;
        *wanted = instance.start.world.clone();
        let request = instance.goal.request.as_ref().unwrap();
        let app = &mut wanted.0[request.app?].state_mut::<Described>().app;
        let (spec, locale) = (app.spec, app.locale);
        // Deleting a record that this phone lacks changes nothing.
        if extra.iter().all(|wish| matches!(wish, Wish::Delete(record) if app.data().get(*record).is_none())) {
            return None;
        }
        request.parts.iter().for_each(|part| part.wish.apply(spec, locale, app.data_mut()));
        let episode = played(&Expert::of(instance), task);
        (episode.success != Some(false)).then(|| story(&episode))
    });
}

#[test]
fn a_tenth_of_the_tasks_cannot_be_done_for_each_of_three_reasons() {
    let missing = Vec::from_iter(tasks(1, 7).iter().map(|task| plan(task).missing));
    let share = |reason| missing.iter().filter(|&&it| it == reason).count() as f32 / missing.len() as f32;
    assert!((0.88..0.92).contains(&share(None)), "{}", share(None));
    assert!([Missing::App, Missing::Record, Missing::Feature].into_iter().all(|it| share(Some(it)) > 0.015));
    let task = tasks(1, 7).into_iter().find(|task| plan(task).missing == Some(Missing::Feature)).unwrap();
    let last = played(&Expert::new(&task).unwrap(), &task).steps.pop().unwrap().decision;
    assert_eq!(last.rationale.unwrap().cue, Cue::Impossible);
}

/// Typos and ordinals are not read, so some stay unscored. None may be read as anything else.
#[test]
fn a_typed_instruction_is_read_rightly_or_not_at_all() {
    let (tasks, read) = (tasks(11, 8), std::sync::atomic::AtomicUsize::new(0));
    check_all(&tasks, |task| {
        let Origin::Described { app, .. } = Template::of(task).unwrap().origin else { return None };
        let (wishes, instruction) = (plan(task).wishes, plan(task).set_up().instruction);
        let understood = super::task::understand(app, &instruction, task.seed);
        let understood = understood.ok()?;
        read.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        (understood.wishes != wishes).then(|| format!("{instruction}: {:?} for {wishes:?}", understood.wishes))
    });
    let read = read.into_inner();
    assert!(read * 10 > tasks.len() * 7, "{read} of {} were read", tasks.len());
}

#[test]
fn there_are_enough_apps_of_the_size_of_real_ones() {
    let apps = Vec::from_iter(DescribedApp::built_in());
    let mean =
        |count: &dyn Fn(&'static DescribedApp) -> usize| apps.iter().map(|&app| count(app)).sum::<usize>() / apps.len();
    let is_setting = |spec: &Spec, at: usize| {
        spec.items[at].children.is_empty() && spec.ancestors(at).any(|it| spec.settings.contains(&it))
    };
    let settings = mean(&|app| (0..app.spec.items.len()).filter(|&at| is_setting(&app.spec, at)).count());
    let categories =
        BTreeSet::from_iter(apps.iter().map(|app| app.spec.category.as_ref().unwrap().label(Language::En)));
    assert!(apps.len() >= 150 && categories.len() >= 30, "{} apps in {} categories", apps.len(), categories.len());
    assert!(settings >= 25 && mean(&|app| app.templates().count()) >= 15, "{settings} settings");
}

#[test]
fn an_app_is_found_by_its_own_name_and_by_no_other() {
    for (built_in, app) in super::BUILT_IN.iter().zip(DescribedApp::built_in()) {
        let names = Language::ALL.map(|language| app.spec.name.label(language));
        assert_eq!(Vec::from_iter(built_in.names().map(str::trim)), names);
        let others = DescribedApp::built_in().filter(|other| other.id() != app.id());
        assert!(
            others.flat_map(|other| Language::ALL.map(|it| other.spec.name.label(it))).all(|it| !names.contains(&it)),
            "{names:?}"
        );
        assert!(Template::coded().all(|template| !template.name().starts_with(&format!("{}.", app.id()))));
    }
}

#[test]
fn seeds_build_one_app_in_every_way() {
    let mut seen = BTreeSet::new();
    for template in DescribedApp::built_in().filter(|app| app.id() == "brightwire").flat_map(DescribedApp::templates) {
        for seed in 0..30 {
            let episode = played(&Expert::new(&template.task(seed)).unwrap(), &template.task(seed));
            for Step { observation, decision, .. } in &episode.steps {
                let is_covered = observation.dump.elements().iter().any(|element| element.flags.has(Flag::Covered));
                seen.extend(is_covered.then(|| "covered nodes".to_owned()));
                seen.extend(decision.label.iter().map(|label| label.to_lowercase()));
                seen.extend(format!("{:?}", decision.action).split(' ').next().map(str::to_owned));
            }
        }
    }
    let actions = ["LongPress", "Enter", "Swipe", "Back", "TakeOver", "covered nodes"];
    let labels =
        ["more options", "open navigation drawer", "me", "advanced", "general", "ok", "save", "skip", "don't allow"];
    assert_eq!(Vec::from_iter(actions.iter().chain(&labels).filter(|it| !seen.contains(**it))), [&""; 0]);
}
