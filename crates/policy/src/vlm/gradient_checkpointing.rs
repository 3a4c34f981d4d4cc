//! Gradient checkpointing. The forward pass keeps only each layer's input, and the backward pass recomputes the layer,
//! one chunk of tokens at a time. burn's own checkpointing would keep every matmul's output and every attention score.

use burn::module::{Module, Param};
use burn::tensor::{Gradients, Tensor};

use super::network::{Adapter, LanguageModel, SequenceLayout};

/// The gradients of `adapter`, which is in training mode. `loss` takes the last hidden states of all `sequences`.
pub fn backward<Extra>(
    model: &LanguageModel,
    adapter: &Adapter,
    sequences: &[(Tensor<2>, SequenceLayout)],
    loss: impl FnOnce(&Tensor<2>) -> (Tensor<1>, Extra),
) -> (Gradients, Extra) {
    let detached = adapter.valid();
    let forward = |(inputs_embeds, layout): &(Tensor<2>, SequenceLayout)| {
        let mut checkpoints = Vec::new();
        let output =
            model.forward(inputs_embeds.clone(), layout, &detached, |input, _| checkpoints.push(input.clone()));
        (checkpoints, output)
    };
    let (checkpoints, outputs): (Vec<_>, Vec<_>) = sequences.iter().map(forward).unzip();
    let lengths: Vec<usize> = outputs.iter().map(|output| output.dims()[0]).collect();
    let outputs = leaf(Tensor::cat(outputs, 0));
    let (loss, extra) = loss(&outputs);
    let mut gradients = loss.backward();
    let grad_outputs = take_grad(&outputs, &mut gradients).split_with_sizes(lengths, 0);

    let params = adapter.pairs.iter().flatten().flat_map(|pair| [&pair.lora_a, &pair.lora_b]);
    let mut accumulator = Accumulator(params.map(Param::val).map(|param| (param, None)).collect());
    for (((_, layout), checkpoints), mut grad) in sequences.iter().zip(checkpoints).zip(grad_outputs) {
        for (layer, input) in checkpoints.into_iter().enumerate().rev() {
            grad = backward_layer((model, layer), (layout, adapter), input, &grad, &mut accumulator);
        }
    }
    for (param, sum) in accumulator.0 {
        sum.into_iter().for_each(|sum| param.grad_replace(&mut gradients, sum));
    }
    (gradients, extra)
}

/// The gradient of a layer's `input`, given that of its output.
fn backward_layer(
    (model, layer): (&LanguageModel, usize),
    (layout, adapter): (&SequenceLayout, &Adapter),
    input: Tensor<2>,
    grad_output: &Tensor<2>,
    accumulator: &mut Accumulator,
) -> Tensor<2> {
    let kv_input = leaf(input.clone());
    let kv = model.kv(layer, &kv_input, layout, adapter);
    let mut grad_kv = kv.each_ref().map(|x| x.clone().inner().zeros_like());
    let ([tokens, width], mut grad_chunks) = (input.dims(), Vec::new());
    let skipped = tokens - grad_output.dims()[0];
    grad_chunks.extend((skipped > 0).then(|| Tensor::zeros([skipped, width], &input.device())));
    for chunk in model.chunks(layer, layout) {
        let hidden_states = leaf(input.clone().narrow(0, chunk.start, chunk.len()));
        let kv = kv.each_ref().map(|x| leaf(x.clone().inner()));
        let output = model.forward_chunk(layer, (&hidden_states, chunk.start), &kv, layout, adapter);
        let grad_output = grad_output.clone().narrow(0, chunk.start - skipped, chunk.len());
        let mut gradients = accumulator.backward((output * grad_output).sum());
        grad_chunks.push(take_grad(&hidden_states, &mut gradients));
        grad_kv = std::array::from_fn(|i| take_grad(&kv[i], &mut gradients) + grad_kv[i].clone());
    }
    let ([k, v], [grad_k, grad_v]) = (kv, grad_kv);
    take_grad(&kv_input, &mut accumulator.backward((k * grad_k + v * grad_v).sum())) + Tensor::cat(grad_chunks, 0)
}

/// Each trained parameter, with its gradient so far.
struct Accumulator(Vec<(Tensor<2>, Option<Tensor<2>>)>);

impl Accumulator {
    /// Accumulates the parameters' gradients of `loss`, and returns those of the other leaves.
    fn backward(&mut self, loss: Tensor<1>) -> Gradients {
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

fn take_grad(leaf: &Tensor<2>, gradients: &mut Gradients) -> Tensor<2> {
    leaf.grad_remove(gradients).expect("the loss depends on it")
}
