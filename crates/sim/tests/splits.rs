//! The tasks as a whole: how many, how long, and what is kept from training.

use std::collections::BTreeSet;

use pollster::block_on;
use tapwright_agent::{Environment, Phone, RunSettings, Task, play};
use tapwright_sim::{Expert, Seeds, SimPhone, Split, Template};

fn app_of(template: &Template) -> &'static str {
    template.name().split_once('.').unwrap().0
}

fn apps_in(split: Split) -> BTreeSet<&'static str> {
    split.templates().iter().map(app_of).collect()
}

/// Results are comparable only while the splits stay as they are. A new template is added to this file, and no line
/// of it changes.
#[test]
fn the_splits_are_fixed() {
    let kind = |it: &Template| if it.is_dead_end() { "dead-end".to_owned() } else { it.split().to_string() };
    let lines = BTreeSet::from_iter(Template::coded().map(|it| format!("{} {}", kind(&it), it.name())));
    assert_eq!(Vec::from_iter(lines), include_str!("splits.txt").lines().collect::<Vec<_>>());
}

#[test]
fn unseen_templates_are_in_seen_apps_and_unseen_apps_are_not() {
    assert!(Split::Instance.templates().len() >= 60 && Split::Template.templates().len() >= 12);
    assert!(apps_in(Split::Template).is_subset(&apps_in(Split::Instance)));
    assert!(apps_in(Split::App).len() >= 2 && apps_in(Split::App).is_disjoint(&apps_in(Split::Instance)));
}

#[test]
fn unseen_apps_are_not_even_installed_in_training() {
    let installed = |split: Split| {
        let mut phone = SimPhone::new(0);
        block_on(phone.reset(&split.tasks(Seeds::Training, 0).next().unwrap())).unwrap();
        block_on(phone.apps()).unwrap().len()
    };
    assert!(installed(Split::Instance) >= 10);
    assert_eq!(installed(Split::App), installed(Split::Instance) + apps_in(Split::App).len());
}

#[test]
fn training_validation_and_test_share_no_seed() {
    let range = |seeds| {
        let seeds = BTreeSet::from_iter(Split::Instance.tasks(seeds, 0).take(5000).map(|task| task.seed));
        (*seeds.first().unwrap(), *seeds.last().unwrap())
    };
    let [training, validation, test] = [Seeds::Training, Seeds::Validation, Seeds::Test].map(range);
    assert!(training.1 < validation.0 && validation.1 < test.0 && test.1 < 1 << 53);
}

#[test]
fn lengths_have_a_heavy_tail() {
    let length = |task: Task| {
        let expert = Expert::new(&task).unwrap();
        block_on(play(&mut SimPhone::new(0), &expert, &task, RunSettings::default())).unwrap().steps.len()
    };
    let median = |template: &Template| {
        let mut lengths = [0, 1, 2, 3, 4].map(|number| length(Seeds::Training.task(template, number)));
        lengths.sort_unstable();
        lengths[2]
    };
    let mut lengths: Vec<usize> = Split::Instance.templates().iter().map(median).collect();
    lengths.sort_unstable();
    assert!(lengths[0] == 2 && lengths[lengths.len() / 2] <= 10 && lengths[lengths.len() - 1] > 25, "{lengths:?}");
}
