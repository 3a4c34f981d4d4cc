//! How an environment's score reaches the episode.

use pollster::block_on;
use tapwright_agent::{
    Action, Decision, Environment, Episode, Fault, Observation, Phone, Policy, Run, RunSettings, Task, Turn, play,
};
use tapwright_screen::Dump;

const FINISH: Action = Action::Finish { message: None };

/// One screen, and always this score.
struct Scoring(f32);

/// Always this action.
struct Repeating(Action);

impl Phone for Scoring {
    async fn observe(&mut self, _: Option<u32>) -> Result<Observation, Fault> {
        let dump = Dump::parse(r#"<hierarchy><node text="A" bounds="[0,0][100,200]"/></hierarchy>"#).unwrap();
        Ok(Observation::new(dump, None))
    }

    async fn act(&mut self, _: &Action) -> Result<(), Fault> {
        Ok(())
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        Ok(Vec::new())
    }
}

impl Environment for Scoring {
    async fn reset(&mut self, _: &Task) -> Result<String, Fault> {
        Ok("Do it".to_owned())
    }

    async fn score(&mut self) -> Result<f32, Fault> {
        Ok(self.0)
    }
}

impl Policy for Repeating {
    fn image_side(&self) -> Option<u32> {
        None
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        Ok(turns.iter().map(|turn| Decision::new("", self.0.clone(), &turn.observation.dump)).collect())
    }
}

fn played(score: f32, action: Action) -> Result<Episode, Fault> {
    block_on(play(&mut Scoring(score), &Repeating(action), &Task::new("a", 0), RunSettings::default()))
}

#[test]
fn partial_credit_passes_through_and_only_a_full_score_is_a_success() {
    for (score, success) in [(0.0, false), (0.25, false), (0.999, false), (1.0, true)] {
        let episode = played(score, FINISH).unwrap();
        assert_eq!((episode.score(), episode.success), (Some(score), Some(success)));
    }
}

#[test]
fn an_episode_that_has_not_finished_scores_nothing() {
    for score in [0.5, 1.0] {
        let mut episode = played(score, Action::Back).unwrap();
        assert_eq!((episode.score(), episode.success), (Some(0.0), Some(false)));
        episode.set_score(score);
        assert_eq!(episode.score(), Some(0.0));
    }
}

#[test]
fn a_score_outside_the_range_is_a_fault() {
    for score in [-0.1, 1.5, f32::NAN] {
        assert!(matches!(played(score, FINISH), Err(Fault::Verdict(why)) if why.contains("from 0 to 1")), "{score}");
    }
}

#[test]
fn the_cause_of_a_failure_is_the_unmet_goal_or_else_the_ending_of_a_judged_episode() {
    let mut looped = played(1.0, Action::Back).unwrap();
    assert_eq!(looped.failure_cause(Some("no alarm".to_owned())).as_deref(), Some("no alarm"));
    assert_eq!(looped.failure_cause(None).as_deref(), Some("the agent was stopped in a loop"));
    looped.success = None;
    assert_eq!((looped.failure_cause(None), looped.score()), (None, None));
    let run = block_on(Run::start(&mut Scoring(0.0), "Do it", RunSettings::default())).unwrap();
    assert_eq!(run.into_episode(Some(0.0)).failure_cause(None), None);
}
