//! Hands a short task to the policy, which acts only while it is sure.

use anyhow::{Context, Result, ensure};
use tapwright_agent::{Action, Choice, Decision, Ending, Policy, Run, Turn};

use super::entry::quoted;
use super::session::Session;
use crate::episode::run_settings;
use crate::policy::LoadedPolicy;

const MOST_STEPS: usize = 50;
/// Of the actions that an unsure policy has considered.
const MOST_CHOICES: usize = 3;

impl Session {
    /// Says how far `policy` has come, and lists its steps.
    pub async fn run_task(
        &mut self,
        policy: &LoadedPolicy,
        task: &str,
        max_steps: usize,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<String> {
        let (task, name) = (task.trim(), self.config.episode.policy.public_name());
        ensure!(!task.is_empty(), "`task` is empty");
        ensure!((1..=MOST_STEPS).contains(&max_steps), "`max_steps` is from 1 to {MOST_STEPS}");
        self.device().await?;
        let policy = policy.for_episode(self.recording.task.as_ref())?;
        // One step more, since `Finish` is free.
        let settings = run_settings(&policy, self.config.seed, max_steps + 1, self.image_side().is_some());
        let mut run = Run::start(self.device().await?, task, settings).await?;
        self.see(run.turn().observation.clone());
        if self.recording.is_empty() {
            self.recording.instruction.get_or_insert_with(|| task.to_owned());
        }

        let outcome = loop {
            let turn = run.turn();
            if run.ending() == Some(Ending::Loop) {
                break "went round in a loop, and hands back".to_owned();
            }
            let decision = policy.act(&[turn]).await?.pop().context("the policy gave no decision")?;
            if let Some(why) = doubt(&decision) {
                break why;
            }
            if let Action::Finish { message } = &decision.action {
                let answer = message.as_deref().filter(|it| !it.is_empty()).map(|it| format!(": {}", quoted(it)));
                if self.recording.instruction.as_deref() == Some(task) {
                    self.recording.claim = Some(decision);
                }
                break format!("says that the task is done{}. Check that on the screen", answer.unwrap_or_default());
            }
            if turn.history.len() == max_steps || is_cancelled() {
                break format!("has not finished after {} steps, and hands back", turn.history.len());
            }
            self.record(turn.observation.clone(), decision.clone(), &name);
            let advanced = run.advance(self.device().await?, decision).await;
            advanced.with_context(|| format!("{name} was broken off.{}\nCause", steps(run.turn())))?;
            self.see(run.turn().observation.clone());
        };
        Ok(format!("{name} {outcome}.{}", steps(run.turn())))
    }
}

/// Why the caller should decide this step.
fn doubt(decision: &Decision) -> Option<String> {
    let choice = |it: &Choice| format!("{} ({:.0}%)", words(&it.action, it.label.as_deref()), 100.0 * it.probability);
    Some(match (&decision.action, &decision.question) {
        _ if decision.is_unsure() => {
            let choices = Vec::from_iter(decision.choices.iter().take(MOST_CHOICES).map(choice));
            format!("is unsure, and hands back. It did none of these: {}", choices.join(", "))
        }
        (_, Some(question)) => format!("wants consent first, and hands back: {}", quoted(question)),
        (Action::TakeOver { message }, _) => format!("gave up, and hands back: {}", quoted(message)),
        (Action::Unreadable { cause }, _) => format!("named no action, and hands back: {}", quoted(cause)),
        _ => return None,
    })
}

fn steps(turn: &Turn) -> String {
    let line = |(it, number): (&Decision, usize)| format!("\n{number}. {}", words(&it.action, it.label.as_deref()));
    let lines: String = turn.history.iter().zip(1..).map(line).collect();
    if lines.is_empty() { " It took no step.".to_owned() } else { format!(" Its steps:{lines}") }
}

/// `Tap "Wi-Fi"`
fn words(action: &Action, label: Option<&str>) -> String {
    let fields = serde_json::to_value(action).unwrap_or_default();
    let text = ["text", "app", "direction"].into_iter().find_map(|field| fields[field].as_str()).or(label);
    let name = fields["name"].as_str().unwrap_or_default();
    text.map_or(name.to_owned(), |text| format!("{name} {}", quoted(text)))
}
