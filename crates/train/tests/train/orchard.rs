//! A small, complete example of an environment and its supervised data: a phone that shows a list of fruit. The task is
//! to tap one, and then to finish.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tapwright_agent::{
    Action, Cue, Decision, Environment, Episode, Example, Fault, Observation, Phone, Policy, Rationale, RunSettings,
    Task, Turn, play,
};
use tapwright_policy::{Device, Nano};
use tapwright_screen::{Dump, Rect};
use tapwright_train::{BoxError, Material, Phones, Purpose};

pub const FRUIT: [&str; 8] = ["apple", "melon", "cherry", "lemon", "grape", "peach", "mango", "plum"];
/// A task that wants a fruit which the list lacks.
pub const UNSOLVABLE: &str = "durian";
/// A task that no episode solves, but where tapping the plum earns half the score.
pub const PARTIAL: &str = "damson";
/// A task whose phone fails at every action.
pub const BROKEN: &str = "broken";

pub fn row(index: usize) -> Rect {
    Rect::new(0, 200 * index as i32, 1000, 200 * index as i32 + 200)
}

pub fn list(labels: &[&str]) -> Dump {
    let rows = labels.iter().enumerate().map(|(at, label)| {
        let Rect { top, bottom, .. } = row(at);
        format!(r#"<node class="Button" text="{label}" clickable="true" bounds="[0,{top}][1000,{bottom}]"/>"#)
    });
    let rows: String = rows.collect();
    Dump::parse(&format!(r#"<hierarchy><node bounds="[0,0][1000,2000]">{rows}</node></hierarchy>"#)).unwrap()
}

/// Burn's generator is shared by all threads, so each test takes the same weights from here.
pub fn untrained() -> Nano {
    static WEIGHTS: std::sync::LazyLock<Vec<u8>> =
        std::sync::LazyLock::new(|| Nano::untrained(Nano::SHIPPED_EMBEDDING, 1, &Device::flex()).unwrap().weights());
    Nano::load(Nano::SHIPPED_EMBEDDING, &WEIGHTS, &Device::flex()).unwrap()
}

#[derive(Clone, Default)]
pub struct Orchard<const IS_DETERMINISTIC: bool = true> {
    pub tasks: Vec<&'static str>,
    /// The actions with these numbers fail, counted over all phones.
    pub faults: Vec<usize>,
    pub actions: Arc<AtomicUsize>,
}

#[derive(Default)]
pub struct FruitPhone {
    faults: Vec<usize>,
    actions: Arc<AtomicUsize>,
    labels: [&'static str; 8],
    target: String,
    tapped: Option<&'static str>,
}

impl Phone for FruitPhone {
    async fn observe(&mut self, _: Option<u32>) -> Result<Observation, Fault> {
        Ok(Observation::new(list(&self.labels[..]), None))
    }

    async fn act(&mut self, action: &Action) -> Result<(), Fault> {
        if self.faults.contains(&self.actions.fetch_add(1, Ordering::Relaxed)) || self.target == BROKEN {
            return Err(Fault::Phone("it is offline".into()));
        }
        if let Action::Tap { element } = action {
            self.tapped = self.labels.get(element.top as usize / 200).copied();
        }
        Ok(())
    }

    async fn apps(&mut self) -> Result<Vec<String>, Fault> {
        Ok(Vec::new())
    }
}

impl Environment for FruitPhone {
    async fn reset(&mut self, task: &Task) -> Result<String, Fault> {
        (self.labels, self.target, self.tapped) = (FRUIT, task.template.clone(), None);
        self.labels.rotate_left((task.seed % 8) as usize);
        Ok(format!("<b>tap</b> {}", self.target))
    }

    async fn score(&mut self) -> Result<f32, Fault> {
        let is_close = self.target == PARTIAL && self.tapped == Some("plum");
        Ok(if is_close { 0.5 } else { f32::from(self.tapped == Some(&self.target)) })
    }
}

impl<const D: bool> Phones for Orchard<D> {
    type Phone = FruitPhone;

    const IS_DETERMINISTIC: bool = D;

    fn phone(&self) -> FruitPhone {
        FruitPhone { faults: self.faults.clone(), actions: self.actions.clone(), ..FruitPhone::default() }
    }

    fn tasks(&self, _: Purpose) -> Vec<String> {
        self.tasks.iter().map(|&task| task.to_owned()).collect()
    }

    fn task(&self, name: &str, _: Purpose, seed: u64) -> Result<Task, Fault> {
        Ok(Task::new(name, seed))
    }
}

/// Acts correctly on a turn whose seed is a multiple of this, and otherwise goes back.
pub struct NoisyExpert(u64);

impl Policy for NoisyExpert {
    fn image_side(&self) -> Option<u32> {
        None
    }

    async fn act(&self, turns: &[&Turn]) -> Result<Vec<Decision>, Fault> {
        let decide = |turn: &&Turn| {
            let (target, dump) = (turn.instruction.rsplit(' ').next().unwrap(), &turn.observation.dump);
            let element = dump.elements().into_iter().find(|element| element.text == target).unwrap().bounds;
            let (action, cue) = match turn.history.len() {
                _ if !turn.seed.is_multiple_of(self.0) => (Action::Back, Cue::InTheWay),
                0 => (Action::Tap { element }, Cue::Named),
                _ => (Action::Finish { message: None }, Cue::Done),
            };
            Decision::reasoned(Rationale { subject: target.into(), cue }, action, dump)
        };
        Ok(turns.iter().map(decide).collect())
    }
}

/// Eight demonstrations, and a teacher that is right half of the time.
pub struct Demonstrations;

impl Material for Demonstrations {
    fn count(&self, purpose: Purpose) -> usize {
        if purpose == Purpose::Training { 8 } else { 2 }
    }

    fn demonstration(&self, _: Purpose, index: usize) -> Result<Episode, BoxError> {
        let task = Task::new(FRUIT[index % 4], 3 * index as u64);
        Ok(pollster::block_on(play(&mut FruitPhone::default(), &NoisyExpert(1), &task, RunSettings::default()))?)
    }

    fn teacher(&self, _: &Episode) -> Result<impl Policy, Fault> {
        Ok(NoisyExpert(2))
    }

    fn rehearsal(&self, seed: u64) -> Example {
        let target = (seed % 8) as usize;
        Example {
            turn: Turn::new(FRUIT[target], Observation::new(list(&FRUIT), None)),
            rationale: Rationale { subject: FRUIT[target].into(), cue: Cue::Named },
            action: Action::Tap { element: row(target) },
        }
    }
}
