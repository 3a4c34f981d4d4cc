//! What can be told of an episode on a phone that is not in this process.

use tapwright_agent::{CauseKind, Environment, Episode, Findings, Phone};
use tapwright_sim::SimPhone;

/// The part of its check that failed, or all that the simulator finds. `None` if neither is known.
pub fn findings_from_outside(phone: &impl Environment, episode: &Episode) -> Option<Findings> {
    match phone.failed_check() {
        Some(part) => Some(Findings { unmet_goal: Some((CauseKind::FailedCheck, part)), ..Findings::default() }),
        None => pollster::block_on(replay(episode)),
    }
}

/// A simulated phone behind adb tells only its verdict. One here tells the rest, if the same steps end on the same screen.
async fn replay(episode: &Episode) -> Option<Findings> {
    let mut phone = SimPhone::new(0);
    phone.reset(episode.task.as_ref()?).await.ok()?;
    for step in &episode.steps {
        step.decision.perform(&mut phone).await.ok()?;
    }
    let end = phone.observe(None).await.ok()?;
    // The root's attributes are the display's, such as its rotation.
    let [own, seen] = [&end, &episode.end].map(|it| it.dump.xml().split_once("<node").map(|(_, nodes)| nodes));
    (own == seen).then(|| phone.findings())
}
