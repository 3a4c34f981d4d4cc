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
use rayon::prelude::*;

use super::corpus::{Corpus, Meaning};
use super::progress::Progress;
use super::vocabulary::Vocabulary;
use crate::embedding::{Vector, WIDTH};
use crate::tensors::{MASKED_LOGIT, upload, values};
use crate::vectors::normalise;

const STEPS: usize = 1200;
const LEARNING_RATE: f64 = 5e-3;
/// Turns a cosine into a logit.
const LOGIT_SCALE: f32 = 11.0;
const MEANINGS_PER_BATCH: usize = 256;
const REQUESTS_PER_MEANING: usize = 2;

/// How many entries an entry takes its change from: itself, if the corpus uses it, and its closest others.
const SOURCES: usize = 6;

/// What is learned.
#[derive(Module, Debug)]
struct Deltas {
    /// `[used entries, WIDTH + 1]`: a shift of the vector, and the logarithm of a factor on its weight.
    by_entry: Param<Tensor<2>>,
    /// `[WIDTH, WIDTH]`, a linear change of every vector.
    shared: Param<Tensor<2>>,
}

/// The untuned vectors, and for each the rows of [`Deltas::by_entry`] that move it, with their weights.
///
/// What is learned about "photo" then also moves "photos" and "snapshot", which the corpus may lack.
struct Table<'a> {
    vectors: &'a [Vector],
    sources: Vec<[(i32, f32); SOURCES]>,
}

impl<'a> Table<'a> {
    fn new(vectors: &'a [Vector], used: &[usize]) -> Self {
        let directions = |vectors: Vec<Vector>| {
            let units = vectors.iter().copied().flat_map(|mut vector| {
                normalise(&mut vector);
                vector
            });
            upload(units.collect(), [vectors.len(), WIDTH], &Device::flex())
        };
        let of_used = directions(used.iter().map(|&row| vectors[row]).collect()).transpose();
        let cosines = vectors.par_chunks(512).map(|chunk| values(directions(chunk.to_vec()).matmul(of_used.clone())));
        let closest = cosines.flat_map_iter(|cosines| cosines.chunks(used.len()).map(closest).collect::<Vec<_>>());
        let mut sources: Vec<_> = closest.collect();
        for (own, &row) in (0..).zip(used) {
            // A word's closest entry is itself. A pair, whose vector is zero, has none.
            sources[row][0] = (own, 1.0);
        }
        Self { vectors, sources }
    }

    /// `[rows, WIDTH]`
    fn tuned(&self, deltas: &Deltas, rows: &[usize]) -> Tensor<2> {
        let (device, count) = (deltas.shared.device(), rows.len());
        let (entries, weights): (Vec<i32>, Vec<f32>) = rows.iter().flat_map(|&row| self.sources[row]).unzip();
        let entries = Tensor::<1, Int>::from_data(TensorData::new(entries, [count * SOURCES]), &device);
        let taken = deltas.by_entry.val().select(0, entries).reshape([count, SOURCES, WIDTH + 1]);
        let delta = upload(weights, [count, 1, SOURCES], &device).matmul(taken).reshape([count, WIDTH + 1]);
        let before = upload(rows.iter().flat_map(|&row| self.vectors[row]).collect(), [count, WIDTH], &device);
        // The two factors set how fast those parts learn, beside the shifts.
        let moved = before.clone() + before.matmul(deltas.shared.val()) * 0.2;
        (moved + delta.clone().narrow(1, 0, WIDTH)) * (delta.narrow(1, WIDTH, 1) * 5.0).exp()
    }
}

/// The indices of the largest cosines, each with a weight that is 0 for words that are not alike.
fn closest(cosines: &[f32]) -> [(i32, f32); SOURCES] {
    const UNRELATED: f32 = 0.3;
    let mut best = [(0, UNRELATED); SOURCES];
    for (index, &cosine) in (0..).zip(cosines) {
        if cosine > best[SOURCES - 1].1 {
            best[SOURCES - 1] = (index, cosine);
            best.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
    }
    best.map(|(index, cosine)| (index, 0.6 * (cosine - UNRELATED) / (1.0 - UNRELATED)))
}

pub fn contrastive(vectors: &[Vector], vocabulary: &Vocabulary, corpus: &Corpus, progress: Progress) -> Vec<Vector> {
    let texts = corpus.meanings.iter().flat_map(|meaning| meaning.labels.iter().chain(&meaning.requests));
    let used: BTreeSet<usize> = texts.chain(&corpus.frames).flat_map(|text| vocabulary.rows_of(text)).collect();
    let table = Table::new(vectors, &Vec::from_iter(used.iter().copied()));
    let zeros = |shape: [usize; 2]| Param::from_tensor(Tensor::zeros(shape, &Device::flex().autodiff()));
    let mut deltas = Deltas { by_entry: zeros([used.len(), WIDTH + 1]), shared: zeros([WIDTH, WIDTH]) };

    // The large epsilon keeps a word that is seldom seen from being moved as far as a common one.
    let mut optimizer = AdamWConfig::new().with_weight_decay(0.7).with_epsilon(1e-4).init();
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for step in 0..STEPS {
        let batch = Batch::sample(corpus, vocabulary, &mut rng);
        let rows: BTreeSet<usize> = batch.labels.iter().chain(&batch.requests).flatten().copied().collect();
        let rows = Vec::from_iter(rows);
        let loss = batch.loss(&rows, table.tuned(&deltas, &rows));
        let gradients = GradientsParams::from_grads(loss.backward(), &deltas);
        let rate = LEARNING_RATE * (1.0 - step as f64 / STEPS as f64);
        deltas = optimizer.step(rate, deltas, gradients);
        progress("Tuning on phone interfaces", step + 1, STEPS);
    }
    values(table.tuned(&deltas.valid(), &Vec::from_iter(0..vectors.len()))).as_chunks().0.to_vec()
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
    fn sample(corpus: &Corpus, vocabulary: &Vocabulary, rng: &mut ChaCha8Rng) -> Self {
        let mut screens: Vec<&[Meaning]> = corpus.meanings.chunk_by(|a, b| a.screen == b.screen).collect();
        screens.shuffle(rng);
        let meanings = screens.into_iter().flatten().filter(|meaning| !meaning.labels.is_empty());
        let mut batch = Self { labels: Vec::new(), requests: Vec::new(), synonyms: Vec::new() };
        let mut owners: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, meaning) in meanings.take(MEANINGS_PER_BATCH).enumerate() {
            let label = |rng: &mut ChaCha8Rng| meaning.labels.choose(rng).expect("it has labels");
            // Real apps have labels that the corpus lacks; a second request stands in for those.
            let stand_in = meaning.requests.choose(rng).filter(|_| rng.random_bool(0.3));
            batch.labels.push(vocabulary.rows_of(stand_in.unwrap_or_else(|| label(rng))));
            for _ in 0..REQUESTS_PER_MEANING {
                // A framed label teaches that "tap the … button" carries no meaning of its own.
                let request = match (meaning.requests.choose(rng), corpus.frames.choose(rng)) {
                    (Some(request), _) if rng.random_bool(0.85) => request.clone(),
                    (_, frame) => frame.map_or("{}", String::as_str).replace("{}", label(rng)),
                };
                let mut rows = vocabulary.rows_of(&request);
                // Dropping words stops any one of them from carrying a memorised request.
                rows.retain(|_| !rng.random_bool(0.15));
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
                text.iter().filter_map(|row| rows.binary_search(row).ok()).for_each(|i| counts[i] += 1.0);
            }
            let sums = upload(counts, [texts.len(), rows.len()], &device).matmul(vectors.clone());
            sums.clone() / ((sums.clone() * sums).sum_dim(1) + 1e-4).sqrt()
        };
        let shape = [self.requests.len(), self.labels.len()];
        let (mut excluded, mut targets) = (vec![0.0; shape[0] * shape[1]], vec![0.0; shape[0] * shape[1]]);
        for copy in 0..REQUESTS_PER_MEANING {
            let index = |meaning: usize, label: usize| (meaning * REQUESTS_PER_MEANING + copy) * shape[1] + label;
            (0..shape[1]).for_each(|meaning| targets[index(meaning, meaning)] = 1.0);
            self.synonyms.iter().for_each(|&(meaning, label)| excluded[index(meaning, label)] = MASKED_LOGIT);
        }
        let logits = encode(&self.requests).matmul(encode(&self.labels).transpose()) * LOGIT_SCALE;
        let log_probabilities = log_softmax(logits + upload(excluded, shape, &device), 1);
        -(log_probabilities * upload(targets, shape, &device)).sum() / shape[0] as f32
    }
}
