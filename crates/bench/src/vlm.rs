//! `tapwright bench vlm`: a pretrained model here and in `transformers`: whether they agree, and which is quicker.

use std::path::Path;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tapwright_agent::{RunSettings, Task, Turn, play};
use tapwright_engine::files::write_atomic;
use tapwright_engine::{Hooks, LoadedPolicy, PolicyConfig};
use tapwright_policy::vlm::{GreedyTrace, Settings, Source};
use tapwright_sim::{Expert, SimPhone};

use crate::figures::Figures;
use crate::peer::{Peer, median};

const SCRIPT: &str = include_str!("../assets/vlm.py");
const TOKENS: usize = 32;
const MOST_LOGIT_DIFFERENCE: f64 = 1e-3;
/// Far below one step of a colour.
const MOST_PIXEL_DIFFERENCE: f64 = 1e-5;

#[derive(Serialize)]
struct Report {
    threads: usize,
    prompt_tokens: usize,
    agreement: Option<Agreement>,
    first_token_seconds: Both,
    tokens_per_second: Both,
}

#[derive(Serialize, Deserialize)]
struct Agreement {
    /// Of `transformers` and PyTorch.
    versions: String,
    same_prompt: bool,
    /// The largest; `None` where the shapes differ.
    pixel_difference: Option<f64>,
    logit_difference: f64,
    same_reply: bool,
}

#[derive(Serialize)]
struct Both {
    tapwright: f64,
    transformers: Option<f64>,
    /// Ours divided by theirs.
    ratio: Option<f64>,
}

/// Checks and times one step, `rounds` times: `turn`, or else one on the simulator. Without `python`, `python3` is tried.
pub fn run(
    policy: &PolicyConfig,
    turn: Option<Turn>,
    python: Option<&Path>,
    rounds: usize,
    hooks: &Hooks,
) -> Result<Figures> {
    let turn = turn.map_or_else(simulator_turn, Ok)?;
    let (files, settings) = policy.pretrained_files(hooks)?;
    let LoadedPolicy::Pretrained(model) = policy.open_model(hooks)? else {
        bail!("{} is no pretrained model", policy.name.display())
    };
    let (trace, folder) = (model.trace_greedy(&turn, TOKENS)?, tempfile::tempdir()?);

    let mut peer = None;
    if !policy.pretrained.int8 {
        write_case(folder.path(), &trace, &files, &settings)?;
        let modules = ["torch", "torchvision", "transformers", "peft"];
        match Peer::start(python.unwrap_or(Path::new("python3")), &modules, SCRIPT, &[folder.path().as_os_str()]) {
            Err(why) if python.is_none() => {
                hooks.warn(format_args!("transformers is left out: {why:#}; see --python"));
            }
            started => peer = Some(started?),
        }
    }
    let agreement: Option<Agreement> = peer.as_mut().map(Peer::answer).transpose()?;
    let (mut own, mut theirs) = (Vec::new(), Vec::<Vec<f64>>::new());
    for round in 1..=rounds {
        hooks.info(format_args!("Timing: round {round} of {rounds}"));
        own.push(model.trace_greedy(&turn, TOKENS)?.seconds);
        theirs.extend(peer.as_mut().map(|peer| peer.ask("time")).transpose()?);
    }
    let both = |figure: fn(&Vec<f64>) -> f64| {
        let [own, transformers] = [&own, &theirs].map(|rounds| median(rounds.iter().map(figure)));
        let tapwright = own.expect("there is a round");
        Both { tapwright, transformers, ratio: transformers.map(|theirs| tapwright / theirs) }
    };
    let report = Report {
        threads: rayon::current_num_threads(),
        prompt_tokens: trace.input_ids.len(),
        agreement,
        first_token_seconds: both(|seconds| seconds[0]),
        tokens_per_second: both(|seconds| (TOKENS - 1) as f64 / (seconds[TOKENS - 1] - seconds[0])),
    };
    let disagrees = report.agreement.as_ref().is_some_and(|agreement| !agreement.holds());
    let failure = disagrees.then_some("transformers computes something else for this model");
    Ok(Figures { failure, ..Figures::new(&report, table)? })
}

fn simulator_turn() -> Result<Turn> {
    let (task, mut settings) = (Task::new("contacts.add", 0), RunSettings::default());
    settings.picture_side = Some(2400);
    let episode = pollster::block_on(play(&mut SimPhone::new(0), &Expert::new(&task)?, &task, settings))?;
    Ok(episode.turns().nth(2).expect("adding a contact takes more steps").0)
}

/// What the script reads.
fn write_case(folder: &Path, trace: &GreedyTrace, files: &Source, settings: &Settings) -> Result<()> {
    for (name, numbers) in [("pixels.f32", &trace.pixel_values), ("logits.f32", &trace.logits)] {
        write_atomic(
            &folder.join(name),
            &Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes())),
            true,
        )?;
    }
    for (index, image) in trace.images.iter().enumerate() {
        write_atomic(&folder.join(format!("{index}.png")), &image.to_png(), true)?;
    }
    let (model, adapter) = files.folders()?;
    let case = json!({
        "model": model, "adapter": adapter, "threads": rayon::current_num_threads(), "max_pixels": settings.max_pixels,
        "messages": trace.messages, "pictures": trace.images.len(), "prompt": trace.input_ids, "reply": trace.output_ids,
    });
    write_atomic(&folder.join("case.json"), case.to_string().as_bytes(), true)
}

impl Agreement {
    fn holds(&self) -> bool {
        let has_the_pixels = self.pixel_difference.is_some_and(|it| it < MOST_PIXEL_DIFFERENCE);
        self.same_prompt && has_the_pixels && self.logit_difference < MOST_LOGIT_DIFFERENCE && self.same_reply
    }
}

fn table(Report { threads, prompt_tokens, agreement, first_token_seconds, tokens_per_second }: &Report) -> String {
    let row = |name: &str, Both { tapwright, transformers, ratio }: &Both| {
        let peer = transformers.zip(*ratio).map(|(theirs, ratio)| format!("  {theirs:12.2}  {ratio:5.2}"));
        format!("{name:<26}  {tapwright:9.2}{}", peer.unwrap_or_default())
    };
    let mut lines = vec![
        format!("A prompt of {prompt_tokens} tokens and a reply of {TOKENS}, on {threads} threads"),
        format!("{:>37}{}", "Tapwright", if agreement.is_some() { "  transformers  ratio" } else { "" }),
        row("seconds to the first token", first_token_seconds),
        row("tokens a second after it", tokens_per_second),
    ];
    if let Some(Agreement { versions, same_prompt, pixel_difference, logit_difference, same_reply }) = agreement {
        let word = |is_same: bool| if is_same { "the same" } else { "different" };
        let pixels = pixel_difference.map_or("of another shape".to_owned(), |it| format!("within {it:.1e}"));
        lines.push(format!(
            "\nBeside {versions}:\nprompt tokens {}, pixels {pixels}, logits within {logit_difference:.1e}, reply {}",
            word(*same_prompt),
            word(*same_reply)
        ));
    }
    lines.join("\n")
}
