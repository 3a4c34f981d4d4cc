//! A benchmark's step budget takes the place of the usual limit, and of the rule for loops.

use pollster::block_on;
use tapwright_agent::{
    Action, Benchmark, Decision, Ending, Environment, Fault, Observation, Phone, Run, RunSettings, Task,
};
use tapwright_screen::Dump;

/// A phone on which nothing changes.
struct Still(Option<Benchmark>);

impl Phone for Still {
    async fn observe(&mut self, _: Option<u32>) -> Result<Observation, Fault> {
        Ok(Observation::new(
            Dump::parse(r#"<hierarchy><node text="a" bounds="[0,0][9,9]"/></hierarchy>"#).unwrap(),
            None,
        ))
    }

    async fn act(&mut self, _: &Action) -> Result<(), Fault> {
        Ok(())
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        Ok(Vec::new())
    }
}

impl Environment for Still {
    async fn reset(&mut self, _: &Task) -> Result<String, Fault> {
        Ok("Go back".to_owned())
    }

    fn benchmark(&self) -> Option<Benchmark> {
        self.0
    }

    async fn score(&mut self) -> Result<f32, Fault> {
        Ok(0.0)
    }
}

#[test]
fn a_budget_may_be_above_the_usual_limit() {
    let longest = Some(Benchmark::new("AndroidWorld", 120));
    for (benchmark, uses_step_budget, expected) in [
        (longest, true, (120, Ending::StepLimit)),
        (longest, false, (3, Ending::Loop)),
        (None, true, (3, Ending::Loop)),
    ] {
        let (mut phone, mut settings) = (Still(benchmark), RunSettings::default());
        settings.uses_step_budget = uses_step_budget;
        let mut run = block_on(Run::start_task(&mut phone, &Task::new("back", 0), settings)).unwrap();
        while !run.is_over() {
            let decision = Decision::new("", Action::Back, &run.turn().observation.dump);
            block_on(run.advance(&mut phone, decision)).unwrap();
        }
        assert_eq!((run.turn().history.len(), run.ending().unwrap()), expected);
    }
}
