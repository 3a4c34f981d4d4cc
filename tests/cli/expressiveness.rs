//! `nano`'s output heads against the simulator's experts. The two crates do not know each other, so they meet here.

use pollster::block_on;
use rayon::prelude::*;
use tapwright_agent::{Action, Decision, Environment, Policy, Run, RunSettings};
use tapwright_policy::{Device, Nano};
use tapwright_sim::{Expert, Seeds, SimPhone, Template};

#[test]
fn every_expert_action_can_be_expressed_and_still_fulfils_the_task() {
    let nano = Nano::shipped(&Device::flex()).unwrap();
    let seeds = std::env::var("SEEDS").map_or(8, |seeds| seeds.parse().unwrap());
    Template::coded().collect::<Vec<_>>().par_iter().for_each(|template| {
        for task in (0..seeds).map(|number| Seeds::Training.task(template, number)) {
            let (mut phone, expert) = (SimPhone::new(0), Expert::new(&task).unwrap());
            let mut run = block_on(Run::start_task(&mut phone, &task, RunSettings::for_policy(&nano, 0))).unwrap();
            while !run.is_over() {
                let turn = run.turn();
                let wanted = block_on(expert.act(&[turn])).unwrap().remove(0).action;
                let story = format!("{task:?}, step {}: {wanted:?}", turn.history.len());
                let expressed = nano.nearest_action(turn, &wanted).unwrap_or_else(|| panic!("{story}"));
                // What has no node is touched through the nearest cell of the screenshot.
                let is_touch = matches!(wanted, Action::Tap { .. } | Action::LongPress { .. });
                assert!(is_touch || expressed == wanted, "{story} became {expressed:?}");
                let decision = Decision::new("", expressed, &turn.observation.dump);
                block_on(run.advance(&mut phone, decision)).unwrap();
            }
            assert_eq!(block_on(phone.score()).unwrap(), f32::from(!template.is_dead_end()), "{task:?}");
        }
    });
}
