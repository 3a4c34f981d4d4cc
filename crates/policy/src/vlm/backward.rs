//! Gradient checkpointing. The pass forward keeps only each block's input, and the pass back computes the block again,
//! for a few tokens at a time. burn's own checkpointing would keep every product and every score of attention.

use burn::module::{Module, Param};
use burn::tensor::{Gradients, Tensor};

use super::network::{Adapter, Language, Pass};

/// The gradients of `adapter`, which is in training. `loss` takes the wanted last rows of all `sequences`.
pub fn block_by_block<Extra>(
    language: &Language,
    adapter: &Adapter,
    sequences: &[(Tensor<2>, Pass)],
    loss: impl FnOnce(&Tensor<2>) -> (Tensor<1>, Extra),
) -> (Gradients, Extra) {
    let untracked = adapter.valid();
    let read = |(rows, pass): &(Tensor<2>, Pass)| {
        let mut inputs = Vec::new();
        let last_rows = language.read(rows.clone(), pass, &untracked, |input, _| inputs.push(input.clone()));
        (inputs, last_rows)
    };
    let (inputs, last_rows): (Vec<_>, Vec<_>) = sequences.iter().map(read).unzip();
    let lengths: Vec<usize> = last_rows.iter().map(|rows| rows.dims()[0]).collect();
    let last_rows = leaf(Tensor::cat(last_rows, 0));
    let (loss, extra) = loss(&last_rows);
    let mut gradients = loss.backward();
    let of_last_rows = taken(&last_rows, &mut gradients).split_with_sizes(lengths, 0);

    let params = adapter.pairs.iter().flatten().flat_map(|pair| [&pair.down, &pair.up]);
    let mut sums = Sums(params.map(Param::val).map(|param| (param, None)).collect());
    for (((_, pass), inputs), mut of_rows) in sequences.iter().zip(inputs).zip(of_last_rows) {
        for (block, input) in inputs.into_iter().enumerate().rev() {
            of_rows = through_block((language, block), (pass, adapter), input, &of_rows, &mut sums);
        }
    }
    for (param, sum) in sums.0 {
        sum.into_iter().for_each(|sum| param.grad_replace(&mut gradients, sum));
    }
    (gradients, extra)
}

/// The gradient of a block's `input`, given that of its output.
fn through_block(
    (language, block): (&Language, usize),
    (pass, adapter): (&Pass, &Adapter),
    input: Tensor<2>,
    of_output: &Tensor<2>,
    sums: &mut Sums,
) -> Tensor<2> {
    let whole = leaf(input.clone());
    let offered = language.keys_and_values(block, &whole, pass, adapter);
    let mut of_offered = offered.each_ref().map(|it| it.clone().inner().zeros_like());
    let ([count, width], mut of_parts) = (input.dims(), Vec::new());
    let skipped = count - of_output.dims()[0];
    of_parts.extend((skipped > 0).then(|| Tensor::zeros([skipped, width], &input.device())));
    for part in language.parts(block, pass) {
        let (rows, offered) = (
            leaf(input.clone().narrow(0, part.start, part.len())),
            offered.each_ref().map(|it| leaf(it.clone().inner())),
        );
        let output = language.forward(block, (&rows, part.start), &offered, pass, adapter);
        let mut gradients = sums.add((output * of_output.clone().narrow(0, part.start - skipped, part.len())).sum());
        of_parts.push(taken(&rows, &mut gradients));
        of_offered = std::array::from_fn(|at| taken(&offered[at], &mut gradients) + of_offered[at].clone());
    }
    let ([keys, values], [of_keys, of_values]) = (offered, of_offered);
    taken(&whole, &mut sums.add((keys * of_keys + values * of_values).sum())) + Tensor::cat(of_parts, 0)
}

/// Each trained parameter, with its gradient so far.
struct Sums(Vec<(Tensor<2>, Option<Tensor<2>>)>);

impl Sums {
    /// Adds the parameters' gradients of `loss`, and gives the others.
    fn add(&mut self, loss: Tensor<1>) -> Gradients {
        let mut gradients = loss.backward();
        for (param, sum) in &mut self.0 {
            *sum = sum.take().into_iter().chain(param.grad_remove(&mut gradients)).reduce(|sum, more| sum + more);
        }
        gradients
    }
}

fn leaf(values: Tensor<2>) -> Tensor<2> {
    values.autodiff().require_grad()
}

fn taken(leaf: &Tensor<2>, gradients: &mut Gradients) -> Tensor<2> {
    leaf.grad_remove(gradients).expect("the loss depends on it")
}
