//! The bodies of the queue's messages.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tapwright_agent::{Fault, Task};
use tapwright_data::{read_episode, write_episode};
use tapwright_train::{Group, Order, Recorded, Trajectory};

use crate::eval::{Trial, Verdict};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    /// For the trainer. Its answer is a [`PackedGroup`].
    Group { task: Task, order: Order },
    /// For `eval`. Its answer is a [`Tried`].
    Episode(Trial),
}

#[derive(Serialize, Deserialize)]
pub struct Tried {
    pub result: Result<Verdict, Fault>,
    /// Of every attempt, the last one too.
    pub faults: Vec<Fault>,
}

/// Episodes of one group agree in their first steps, and often in all, so each step is sent once.
#[derive(Serialize, Deserialize)]
pub struct PackedGroup<Step> {
    steps: Vec<Recorded<Step>>,
    trajectories: Vec<PackedTrajectory>,
    faults: Vec<Fault>,
}

#[derive(Serialize, Deserialize)]
struct PackedTrajectory {
    /// Places in the group's list.
    steps: Vec<usize>,
    success: bool,
    /// As it is stored.
    episode: Option<ByteBuf>,
}

/// A group as it arrives. One that cannot be unpacked is a malformed message.
#[derive(Deserialize)]
#[serde(try_from = "PackedGroup<Step>", bound = "Step: Clone + Deserialize<'de>")]
pub struct Arrived<Step>(pub Group<Step>);

impl<Step: Serialize> From<Group<Step>> for PackedGroup<Step> {
    fn from(Group { trajectories, faults, .. }: Group<Step>) -> Self {
        let (mut distinct, mut places) = (Vec::new(), HashMap::new());
        let mut place_of = |step: Recorded<Step>| {
            let mut bytes = Vec::new();
            ciborium::into_writer(&step, &mut bytes).expect("a step is plain data");
            *places.entry(bytes).or_insert_with(|| {
                distinct.push(step);
                distinct.len() - 1
            })
        };
        let pack = |Trajectory { steps, success, episode }| PackedTrajectory {
            steps: steps.into_iter().map(&mut place_of).collect(),
            success,
            episode: episode.map(|episode| write_episode(&episode).into()),
        };
        let trajectories = trajectories.into_iter().map(pack).collect();
        Self { steps: distinct, trajectories, faults }
    }
}

impl<Step: Clone> TryFrom<PackedGroup<Step>> for Arrived<Step> {
    type Error = String;

    fn try_from(PackedGroup { steps: distinct, trajectories, faults }: PackedGroup<Step>) -> Result<Self, String> {
        let unpack = |PackedTrajectory { steps, success, episode }| {
            let steps: Option<Vec<_>> = steps.into_iter().map(|place| distinct.get(place).cloned()).collect();
            let episode = episode.map(|file| read_episode(&file)).transpose().map_err(|error| error.to_string())?;
            Ok(Trajectory { steps: steps.ok_or("a trajectory has a step that was not sent")?, success, episode })
        };
        let trajectories = trajectories.into_iter().map(unpack).collect::<Result<_, String>>()?;
        Ok(Self(Group { version: 0, trajectories, faults }))
    }
}
