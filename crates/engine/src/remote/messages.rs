//! The bodies of the queue's messages.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tapwright_agent::{Fault, Task};
use tapwright_data::{read_episode, write_episode};
use tapwright_queue::JobOutput;
use tapwright_train::{Group, Order, SampledStep, Trajectory};

use crate::episode::{EpisodeRequest, EpisodeResult};

/// What a job asks of a worker.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// A group of rollouts for the trainer. The response is a [`GroupResponse`].
    Group {
        /// The task that the trainer has drawn.
        task: Task,
        /// How many episodes, and how they are sampled.
        order: Order,
    },
    /// One episode of an evaluation.
    Episode(EpisodeRequest),
}

#[derive(Serialize, Deserialize)]
pub struct EpisodeResponse {
    pub result: Result<EpisodeResult, Fault>,
    /// Of every attempt, the last one too.
    pub faults: Vec<Fault>,
}

/// Episodes of one group agree in their first steps, and often in all, so each step is sent once.
#[derive(Serialize, Deserialize)]
struct PackedGroup<Step> {
    steps: Vec<SampledStep<Step>>,
    trajectories: Vec<PackedTrajectory>,
    faults: Vec<Fault>,
}

#[derive(Serialize, Deserialize)]
struct PackedTrajectory {
    /// Indices into the group's list.
    steps: Vec<usize>,
    success: bool,
    /// Only where it is partial.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    score: Option<f32>,
    /// As it is stored.
    episode: Option<ByteBuf>,
}

/// A worker's response to [`Request::Group`]. One that cannot be unpacked is a malformed message.
#[derive(Deserialize)]
#[serde(try_from = "PackedGroup<Step>", bound = "Step: Clone + Deserialize<'de>")]
pub struct GroupResponse<Step>(pub Group<Step>);

impl<Step: Serialize> GroupResponse<Step> {
    /// The message for a [`JobHandler`](tapwright_queue::JobHandler) to return.
    pub fn encode(self) -> Result<JobOutput, String> {
        let Self(group) = self;
        let steps = group.trajectories.iter().map(|trajectory| trajectory.steps.len()).sum();
        let counts = (group.trajectories.len(), steps, group.faults.len());
        let mut played = JobOutput::new(&PackedGroup::from(group))?;
        (played.episodes, played.steps, played.faults) = counts;
        Ok(played)
    }
}

impl<Step: Serialize> From<Group<Step>> for PackedGroup<Step> {
    fn from(Group { trajectories, faults, .. }: Group<Step>) -> Self {
        let (mut distinct, mut indices) = (Vec::new(), HashMap::new());
        let mut index_of = |step: SampledStep<Step>| {
            let mut bytes = Vec::new();
            ciborium::into_writer(&step, &mut bytes).expect("a step is plain data");
            *indices.entry(bytes).or_insert_with(|| {
                distinct.push(step);
                distinct.len() - 1
            })
        };
        let pack = |Trajectory { steps, score, success, episode }| PackedTrajectory {
            steps: steps.into_iter().map(&mut index_of).collect(),
            success,
            score: (score != f32::from(success)).then_some(score),
            episode: episode.map(|episode| write_episode(&episode).into()),
        };
        let trajectories = trajectories.into_iter().map(pack).collect();
        Self { steps: distinct, trajectories, faults }
    }
}

impl<Step: Clone> TryFrom<PackedGroup<Step>> for GroupResponse<Step> {
    type Error = String;

    fn try_from(PackedGroup { steps: distinct, trajectories, faults }: PackedGroup<Step>) -> Result<Self, String> {
        let unpack = |PackedTrajectory { steps, success, score, episode }| {
            let steps: Option<Vec<_>> = steps.into_iter().map(|index| distinct.get(index).cloned()).collect();
            let episode = episode.map(|file| read_episode(&file)).transpose().map_err(|error| error.to_string())?;
            let (steps, score) =
                (steps.ok_or("a trajectory has a step that was not sent")?, score.unwrap_or(success.into()));
            if !(0.0..=1.0).contains(&score) {
                return Err(format!("a trajectory has the score {score}"));
            }
            Ok(Trajectory { steps, score, success, episode })
        };
        let trajectories = trajectories.into_iter().map(unpack).collect::<Result<_, String>>()?;
        Ok(Self(Group { policy_version: 0, trajectories, faults }))
    }
}
