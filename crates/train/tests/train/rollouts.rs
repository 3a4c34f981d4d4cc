//! Groups of episodes, and what faults do to them.

use std::sync::atomic::Ordering;

use tapwright_agent::{Action, Ending, Fault};
use tapwright_policy::{Nano, Trainable};
use tapwright_train::{Group, LocalRollouts, Order, Purpose, Rollouts, ThreadedRollouts};

use crate::orchard::{BROKEN, Orchard, PARTIAL, row, untrained};

type Step = <Nano as Trainable>::Step;

fn order(task: &str, temperature: f32) -> Order {
    let mut order = Order::new(task, Purpose::Training, 7);
    (order.episodes, order.max_steps, order.temperature, order.keeps_episodes) = (12, 4, temperature, true);
    order
}

fn play<const D: bool>(orchard: &Orchard<D>, orders: &[Order]) -> Vec<Group<Step>> {
    LocalRollouts(orchard.clone()).play(&untrained(), 3, orders).unwrap()
}

/// Each episode's replies and its score.
fn transcripts(group: &Group<Step>) -> Vec<(Vec<String>, f32)> {
    let replies =
        |episode: &tapwright_agent::Episode| episode.steps.iter().map(|it| it.decision.reply.clone()).collect();
    group.trajectories.iter().map(|it| (replies(it.episode.as_ref().unwrap()), it.score)).collect()
}

#[test]
fn a_group_shares_its_start_and_its_episodes_differ() {
    let groups = play(&Orchard::<true>::default(), &[order("plum", 1.0)]);
    let starts = groups[0].trajectories.iter().map(|it| it.episode.as_ref().unwrap().steps[0].observation.dump.xml());
    assert_eq!(starts.collect::<std::collections::HashSet<_>>().len(), 1);
    assert!(
        transcripts(&groups[0]).iter().map(|(replies, _)| replies).collect::<std::collections::HashSet<_>>().len() > 6
    );
    assert_eq!(groups[0].policy_version, 3);
}

#[test]
fn tapping_the_right_fruit_earns_nothing_without_a_finish() {
    let mut order = order("plum", 1.0);
    order.episodes = 256;
    // The order's seed turns the list so that the plum comes first.
    let right = Action::Tap { element: row(0) };
    let groups = play(&Orchard::<true>::default(), &[order]);
    let fulfilled = groups[0].trajectories.iter().filter_map(|trajectory| {
        let episode = trajectory.episode.as_ref().unwrap();
        let mut taps = episode.steps.iter().map(|it| &it.decision.action).filter(|it| matches!(it, Action::Tap { .. }));
        (taps.next_back() == Some(&right)).then_some((episode.ended == Some(Ending::Finished), trajectory.success))
    });
    let outcomes = std::collections::BTreeSet::from_iter(fulfilled);
    assert_eq!(Vec::from_iter(outcomes), [(false, false), (true, true)]);
}

#[test]
fn partial_credit_reaches_the_trajectory_and_is_not_a_success() {
    let mut order = order(PARTIAL, 1.0);
    order.episodes = 256;
    let (orchard, orders) = (Orchard::<true>::default(), [order]);
    let threaded = ThreadedRollouts::new(orchard.clone(), 16).play(&untrained(), 3, &orders).unwrap();
    for groups in [play(&orchard, &orders), threaded] {
        let trajectories = &groups[0].trajectories;
        assert!(trajectories.iter().any(|it| it.score == 0.5));
        assert!(trajectories.iter().all(|it| !it.success && it.episode.as_ref().unwrap().score() == Some(it.score)));
    }
}

#[test]
fn caching_observations_saves_work_and_changes_nothing() {
    let (shared, own) = (Orchard::<true>::default(), Orchard::<false>::default());
    let orders = [order("plum", 0.2), order("lemon", 0.0)];
    for (a, b) in play(&shared, &orders).iter().zip(&play(&own, &orders)) {
        assert_eq!(transcripts(a), transcripts(b));
    }
    assert!(shared.actions.load(Ordering::Relaxed) < own.actions.load(Ordering::Relaxed));
}

#[test]
fn an_episode_that_a_fault_cut_short_is_retried_or_left_out() {
    let healthy = play(&Orchard::<false>::default(), &[order("plum", 1.0)]);
    let flaky = play(&Orchard::<false> { faults: vec![2, 15], ..Orchard::default() }, &[order("plum", 1.0)]);
    assert_eq!((transcripts(&flaky[0]), flaky[0].faults.len()), (transcripts(&healthy[0]), 2));

    let broken = play(&Orchard::<true>::default(), &[order(BROKEN, 1.0)]);
    assert_eq!((broken[0].trajectories.len(), broken[0].faults.len()), (0, Fault::MAX_ATTEMPTS * 12));
}

#[test]
fn threads_play_the_same_groups_and_retry_after_faults() {
    let orders = [order("plum", 1.0), order(BROKEN, 1.0), order("lemon", 0.0)];
    let lockstep = play(&Orchard::<false>::default(), &orders);
    let threaded = ThreadedRollouts::new(Orchard::<false> { faults: vec![0, 1], ..Orchard::default() }, 5);
    let threaded = threaded.play(&untrained(), 3, &orders).unwrap();
    assert_eq!(
        threaded.iter().map(transcripts).collect::<Vec<_>>(),
        lockstep.iter().map(transcripts).collect::<Vec<_>>()
    );
    assert_eq!(threaded.iter().map(|group| group.faults.len()).collect::<Vec<_>>(), [2, Fault::MAX_ATTEMPTS * 12, 0]);
}

#[test]
fn recomputed_log_probs_match_those_of_sampling() {
    let groups = play(&Orchard::<true>::default(), &[order("plum", 1.3), order("apple", 1.3)]);
    let sampled_steps = || groups.iter().flat_map(|group| &group.trajectories).flat_map(|it| &it.steps);
    let steps: Vec<&Step> = sampled_steps().map(|it| &it.step).collect();
    let recomputed = Nano::log_probabilities(untrained().network(), &steps, 1.3).into_data();
    let sampled: Vec<f32> = sampled_steps().flat_map(|it| it.log_probs.clone()).collect();
    assert_eq!(recomputed.num_elements(), sampled.len());
    assert!(recomputed.iter::<f32>().zip(sampled).all(|(recomputed, sampled)| (recomputed - sampled).abs() < 1e-4));
}
