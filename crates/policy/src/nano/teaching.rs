//! `nano` as a trainer sees it: right answers as picks, and their log-probabilities.

use burn::module::Module;
use tapwright_agent::{Action, Cue, Example, Turn};
use tapwright_screen::{Element, Flag, Rect};

use super::grammar::{Pick, RATIONALE_PICKS, Verb, answer, options};
use super::input::{CELLS, Input, cell_bounds};
use super::network::Network;
use super::{FILE_KIND, Nano};
use crate::checkpoint::ModelWriter;
use crate::embedding::Embedding;
use crate::tensors::upload;
use crate::{Device, Error, LogProbabilities, Trainable};

/// An example as the network reads it.
pub struct Step {
    input: Input,
    picks: Vec<Pick>,
}

impl Nano {
    /// A model with random weights, on the bytes of an embedding file.
    pub fn untrained(embedding: &[u8], seed: u64, device: &Device) -> Result<Self, Error> {
        device.seed(seed);
        let network = Network::new(device);
        // Parameters are drawn when first used. Visiting them now fixes the order, whatever threads do later.
        network.visit(&mut ModelWriter::default());
        Ok(Self { embedding: Embedding::load(embedding)?, network })
    }

    /// `action` as the output heads would give it on this turn, or `None` if they cannot. A touch on no element
    /// becomes one on the nearest cell of the screenshot; anything else comes back as it is.
    pub fn express(&self, turn: &Turn, action: &Action) -> Option<Action> {
        let input = Input::new(turn, false, &self.embedding).ok()?;
        let any_rationale = [Pick::Word(0), Pick::Word(0), Pick::Cue(Cue::Named)];
        Some(answer(&spell_action(any_rationale, action, &input)?, &input).1)
    }

    /// The bytes of a weights file, which [`Nano::load`] reads.
    pub fn weights(&self) -> Vec<u8> {
        let mut writer = ModelWriter::default();
        self.network.visit(&mut writer);
        writer.finish(FILE_KIND, Some(self.embedding.fingerprint()))
    }
}

impl Trainable for Nano {
    type Network = Network;
    type Step = Step;

    fn network(&self) -> &Network {
        &self.network
    }

    fn set_network(&mut self, network: Network) {
        self.network = network;
    }

    fn prepare(&self, example: &Example) -> Result<Step, Error> {
        let input = Input::new(&example.turn, false, &self.embedding)?;
        let picks = spell(example, &input)
            .ok_or_else(|| Error::Inexpressible(format!("{:?} for \"{}\"", example.action, input.instruction)))?;
        let input =
            if picks.contains(&Pick::Point) { Input::new(&example.turn, true, &self.embedding)? } else { input };
        Ok(Step { input, picks })
    }

    fn length(step: &Step) -> usize {
        step.input.word_ranges.len() + step.input.items.len()
    }

    fn log_probabilities(network: &Network, steps: &[Step]) -> LogProbabilities {
        let inputs: Vec<&Input> = steps.iter().map(|step| &step.input).collect();
        let prefixes: Vec<Vec<&[Pick]>> =
            steps.iter().map(|step| (0..step.picks.len()).map(|length| &step.picks[..length]).collect()).collect();
        let memory = network.encode(&inputs);
        let scores = network.decode(&memory, &inputs, &prefixes);
        let shape @ [batch, length, candidates] = scores.dims();
        let mut taken = vec![0.0; batch * length * candidates];
        for (row, step) in steps.iter().enumerate() {
            for (at, &pick) in step.picks.iter().enumerate() {
                taken[(row * length + at) * candidates + memory.column(pick, &step.input)] = 1.0;
            }
        }
        let by_pick = (upload(taken, shape, &scores.device()) * scores).sum_dim(2);
        let sum = |start: usize, count: usize| by_pick.clone().narrow(1, start, count).sum_dim(1).reshape([batch]);
        LogProbabilities { rationale: sum(0, RATIONALE_PICKS), action: sum(RATIONALE_PICKS, length - RATIONALE_PICKS) }
    }
}

/// The picks that give an example's answer; the inverse of [`answer`].
fn spell(example: &Example, input: &Input) -> Option<Vec<Pick>> {
    let subject = &example.rationale.subject;
    let [first, last] = exact_span(subject, input).or_else(|| covering_span(subject, input))?;
    spell_action([first, last, Pick::Cue(example.rationale.cue)], &example.action, input)
}

fn spell_action(rationale: [Pick; RATIONALE_PICKS], action: &Action, input: &Input) -> Option<Vec<Pick>> {
    // Of nested elements with one box, the innermost takes the touch.
    let element = |area: Rect| input.elements.iter().rposition(|element| element.bounds == area).map(Pick::Element);
    let touch = |area: Rect| {
        let cell = || (0..CELLS).find(|&cell| cell_bounds(cell, input.screen).holds(area.centre()));
        element(area).map(|pick| vec![pick]).or_else(|| Some(vec![Pick::Point, Pick::Cell(cell()?)]))
    };
    let copy = |text: &str| {
        let label = || input.elements.iter().position(|element| element.text == text);
        exact_span(text, input).map(Vec::from).or_else(|| Some(vec![Pick::Element(label()?)]))
    };
    let arguments = match action {
        Action::Tap { element } | Action::LongPress { element } => touch(*element)?,
        Action::Type { text } | Action::Finish { message: Some(text) } => copy(text)?,
        Action::Finish { message: None } => vec![Pick::Nothing],
        &Action::Swipe { direction, distance, element: area } => {
            let scrolled = |area| scrollable_at(area, input);
            vec![Pick::Direction(direction), Pick::Distance(distance), area.map_or(Some(Pick::Nothing), scrolled)?]
        }
        Action::Launch { app } => vec![Pick::App(input.apps.iter().position(|name| name == app)?)],
        _ => Vec::new(),
    };
    let picks: Vec<Pick> = rationale.into_iter().chain([Pick::Verb(Verb::of(action)?)]).chain(arguments).collect();
    (0..picks.len()).all(|at| options(&picks[..at], input).contains(&picks[at])).then_some(picks)
}

fn scrollable_at(area: Rect, input: &Input) -> Option<Pick> {
    let scrolls = |element: &Element| element.flags.has(Flag::Scrollable);
    input.elements.iter().rposition(|element| element.bounds == area && scrolls(element)).map(Pick::Element)
}

/// The first and last word of a place where the instruction has just `text`.
fn exact_span(text: &str, input: &Input) -> Option<[Pick; 2]> {
    input.instruction.match_indices(text).find_map(|(start, _)| {
        let first = input.word_ranges.iter().position(|word| word.start == start)?;
        let last = input.word_ranges.iter().position(|word| word.end == start + text.len())?;
        Some([Pick::Word(first), Pick::Word(last)])
    })
}

/// The fewest words that hold `text`, which may start or end inside one.
fn covering_span(text: &str, input: &Input) -> Option<[Pick; 2]> {
    let start = input.instruction.find(text)?;
    let first = input.word_ranges.iter().position(|word| word.end > start)?;
    let last = input.word_ranges.iter().rposition(|word| word.start < start + text.len())?;
    Some([Pick::Word(first), Pick::Word(last)])
}
