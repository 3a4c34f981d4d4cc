//! Moves the vectors so that a request lies close to the label of the control that it asks for.
//!
//! A sentence model does not know that "hurts my eyes" leads to "Dark theme". Learning that here, from pairs
//! of texts with hundreds of wrong labels each, is far cheaper than learning it from whole screens.

use std::collections::{BTreeSet, HashMap};

use burn::module::{Module, Param};
use burn::optim::{AdamWConfig, GradientsParams};
use burn::tensor::activation::log_softmax;
use burn::tensor::{Device, Int, Tensor, TensorData};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::vocabulary::Vocabulary;
use super::{Corpus, Meaning, Progress};
use crate::embedding::{Vector, WIDTH};
use crate::tensors::{RULED_OUT, upload, values};

const MEANINGS_PER_BATCH: usize = 256;
const REQUESTS_PER_MEANING: usize = 2;

/// What is learned for each entry that the corpus uses.
#[derive(Module, Debug)]
struct Changes {
    /// `[entries, WIDTH]`, added to the vector.
    shift: Param<Tensor<2>>,
    /// `[entries, 1]`, the logarithm of a factor on its weight.
    gain: Param<Tensor<2>>,
    /// `[WIDTH, WIDTH]`
    mix: Param<Tensor<2>>,
}

impl Changes {
    fn apply(&self, vectors: Tensor<2>, entries: Tensor<1, Int>) -> Tensor<2> {
        let gain = (self.gain.val().select(0, entries.clone()) * 5.0).exp();
        (self.mixed(vectors) + self.shift.val().select(0, entries)) * gain
    }

    fn mixed(&self, vectors: Tensor<2>) -> Tensor<2> {
        vectors.clone() + vectors.matmul(self.mix.val()) * 0.2
    }
}

pub fn on_meanings(vectors: &mut [Vector], vocabulary: &Vocabulary, corpus: &Corpus, progress: Progress) {
    let device = Device::flex().autodiff();
    let texts = corpus.meanings.iter().flat_map(|meaning| meaning.labels.iter().chain(&meaning.requests));
    let used: BTreeSet<usize> = texts.chain(&corpus.frames).flat_map(|text| vocabulary.rows_of(text)).collect();
    let used: Vec<usize> = used.into_iter().collect();
    let zeros = |rows: usize, width: usize| Param::from_tensor(Tensor::zeros([rows, width], &device));
    let mut changes = Changes { shift: zeros(used.len(), WIDTH), gain: zeros(used.len(), 1), mix: zeros(WIDTH, WIDTH) };
    let changed = |changes: &Changes, vectors: &[Vector], rows: &[usize]| {
        let entries: Vec<i32> = rows.iter().map(|row| used.partition_point(|other| other < row) as i32).collect();
        let before = upload(rows.iter().flat_map(|&row| vectors[row]).collect(), [rows.len(), WIDTH], &device);
        changes.apply(before, Tensor::from_data(TensorData::new(entries, [rows.len()]), &device))
    };

    let mut optimiser = AdamWConfig::new().with_weight_decay(1.0).with_epsilon(1e-4).init();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let steps = 400.0 as usize;
    for step in 0..steps {
        let batch = Batch::draw(corpus, vocabulary, &mut random);
        let mut rows: Vec<usize> = batch.labels.iter().chain(&batch.requests).flatten().copied().collect();
        rows.retain(|row| used.binary_search(row).is_ok());
        rows.sort_unstable();
        rows.dedup();
        let loss = batch.loss(&rows, changed(&changes, vectors, &rows));
        let gradients = GradientsParams::from_grads(loss.backward(), &changes);
        let rate = f64::from(3e-3) * (1.0 - step as f64 / steps as f64);
        changes = optimiser.step(rate, changes, gradients);
        progress("Tuning on phone interfaces", step + 1, steps);
    }

    let tuned = values(changed(&changes, vectors, &used));
    let all = values(changes.mixed(upload(vectors.as_flattened().to_vec(), [vectors.len(), WIDTH], &device)));
    vectors.as_flattened_mut().copy_from_slice(&all);
    for (&row, vector) in used.iter().zip(tuned.as_chunks().0) {
        vectors[row] = *vector;
    }
}

/// Texts as vocabulary rows. Request `r` asks for label `r / REQUESTS_PER_MEANING`.
struct Batch {
    labels: Vec<Vec<usize>>,
    requests: Vec<Vec<usize>>,
    /// Pairs of different meanings that share a label, and so are no wrong answer for each other.
    synonyms: Vec<(usize, usize)>,
}

impl Batch {
    /// Takes whole screens, so that each request meets the labels that are hardest to tell from its own.
    fn draw(corpus: &Corpus, vocabulary: &Vocabulary, random: &mut ChaCha8Rng) -> Self {
        let mut screens: Vec<&[Meaning]> = corpus.meanings.chunk_by(|a, b| a.screen == b.screen).collect();
        screens.shuffle(random);
        let meanings = screens.into_iter().flatten().filter(|meaning| !meaning.labels.is_empty());
        let mut batch = Self { labels: Vec::new(), requests: Vec::new(), synonyms: Vec::new() };
        let mut owners: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, meaning) in meanings.take(MEANINGS_PER_BATCH).enumerate() {
            let label = |random: &mut ChaCha8Rng| meaning.labels.choose(random).expect("it has labels");
            batch.labels.push(vocabulary.rows_of(label(random)));
            for _ in 0..REQUESTS_PER_MEANING {
                // A framed label teaches that "tap the … button" carries no meaning of its own.
                let request = match (meaning.requests.choose(random), corpus.frames.choose(random)) {
                    (Some(request), _) if random.random_bool(0.8) => request.clone(),
                    (_, frame) => frame.map_or("{}", String::as_str).replace("{}", label(random)),
                };
                let mut rows = vocabulary.rows_of(&request);
                // Dropping words stops any one of them from carrying a memorised request.
                rows.retain(|_| !random.random_bool(f64::from(0.15)));
                batch.requests.push(rows);
            }
            for label in &meaning.labels {
                let others = owners.entry(label.to_lowercase()).or_default();
                let others_only = others.iter().filter(|&&other| other != index);
                batch.synonyms.extend(others_only.flat_map(|&other| [(index, other), (other, index)]));
                others.push(index);
            }
        }
        batch
    }

    /// Cross-entropy of each request's label among the batch's, where `vectors` are those of `rows`.
    fn loss(&self, rows: &[usize], vectors: Tensor<2>) -> Tensor<1> {
        let device = vectors.device();
        let encode = |texts: &[Vec<usize>]| {
            let mut counts = vec![0.0; texts.len() * rows.len()];
            for (text, counts) in texts.iter().zip(counts.chunks_mut(rows.len())) {
                text.iter().filter_map(|row| rows.binary_search(row).ok()).for_each(|at| counts[at] += 1.0);
            }
            let sums = upload(counts, [texts.len(), rows.len()], &device).matmul(vectors.clone());
            sums.clone() / ((sums.clone() * sums).sum_dim(1) + 1e-4).sqrt()
        };
        let shape = [self.requests.len(), self.labels.len()];
        let (mut excluded, mut right) = (vec![0.0; shape[0] * shape[1]], vec![0.0; shape[0] * shape[1]]);
        for copy in 0..REQUESTS_PER_MEANING {
            let at = |meaning: usize, label: usize| (meaning * REQUESTS_PER_MEANING + copy) * shape[1] + label;
            (0..shape[1]).for_each(|meaning| right[at(meaning, meaning)] = 1.0);
            self.synonyms.iter().for_each(|&(meaning, label)| excluded[at(meaning, label)] = RULED_OUT);
        }
        let logits = encode(&self.requests).matmul(encode(&self.labels).transpose()) * 14.0;
        let log_probabilities = log_softmax(logits + upload(excluded, shape, &device), 1);
        -(log_probabilities * upload(right, shape, &device)).sum() / shape[0] as f32
    }
}
