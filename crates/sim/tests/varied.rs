//! Varied tasks, which only training draws.

use pollster::block_on;
use tapwright_agent::{Action, Episode, Language, RunSettings, play};
use tapwright_sim::{Expert, Noop, Seeds, SimPhone, Split};

fn by_the_expert(split: Split, count: usize) -> Vec<Episode> {
    let tasks = split.tasks(Seeds::Training, 0).zip(Language::ALL.into_iter().cycle()).take(count);
    let episodes = tasks.map(|(task, language)| {
        let (mut task, mut phone) = (task.in_language(language), SimPhone::new(0));
        task.is_varied = true;
        let idle = block_on(play(&mut phone, &Noop, &task, RunSettings::default())).unwrap();
        assert_eq!(idle.success, Some(false), "{task:?}: {}", idle.instruction);
        block_on(play(&mut phone, &Expert::new(&task).unwrap(), &task, RunSettings::default())).unwrap()
    });
    let episodes = Vec::from_iter(episodes);
    let failures = episodes.iter().filter(|it| it.success != Some(true) || it.instruction.contains(['{', '[']));
    let story = |it: &Episode| {
        let steps =
            it.steps.iter().map(|step| step.decision.label.clone().unwrap_or(format!("{:?}", step.decision.action)));
        format!("{:?}: {}: {:?}", it.task, it.instruction, Vec::from_iter(steps))
    };
    assert_eq!(Vec::from_iter(failures.map(story)), [""; 0]);
    episodes
}

#[test]
fn the_expert_does_those_of_the_coded_apps() {
    let episodes = by_the_expert(Split::Instance, 840);
    let typed = episodes.iter().flat_map(|episode| episode.steps.iter().map(move |step| (episode, step)));
    let is_unquoted = |(episode, step): &(&Episode, &tapwright_agent::Step)| matches!(&step.decision.action, Action::Type { text } if episode.instruction.contains(&format!(" {text} ")));
    assert!(typed.filter(is_unquoted).count() > 50);
}

#[test]
fn the_expert_does_those_of_the_described_apps_and_some_have_no_list_of_apps() {
    let episodes = by_the_expert(Split::Described, 3000);
    let without_apps = episodes.iter().filter(|episode| episode.apps.is_empty()).count();
    assert!((900..1600).contains(&without_apps), "{without_apps}");
}
