//! `tapwright bench vlm`: a pretrained model here and in `transformers`: whether they agree, and which is quicker.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tapwright_agent::{Observation, RunSettings, Task, Turn, play};
use tapwright_policy::Device;
use tapwright_policy::vlm::{Probe, Settings, Source};
use tapwright_sim::{Expert, SimPhone};

use super::peer::{Peer, median};
use crate::files::save;
use crate::input::read_dump;
use crate::note;
use crate::policy::read_screenshot;
use crate::pretrained::{self, PretrainedFlags};
use crate::prompt::PromptFlags;

const SCRIPT: &str = include_str!("../../assets/vlm.py");
const TOKENS: usize = 32;
const MOST_LOGIT_DIFFERENCE: f64 = 1e-3;
/// Far below one step of a colour.
const MOST_PIXEL_DIFFERENCE: f64 = 1e-5;

/// Check a pretrained model against transformers, and time both on all cores
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tapwright bench vlm --python .venv/bin/python")]
pub struct Args {
    /// `hf:OWNER/NAME`, or the folder of a model or an adapter
    #[arg(long, value_name = "P", default_value = "hf:HuggingFaceTB/SmolVLM-256M-Instruct")]
    policy: PathBuf,
    /// The screen's XML dump [default: a step on the simulator]
    #[arg(long, value_name = "FILE", requires = "task")]
    dump: Option<PathBuf>,
    /// A picture of the same screen
    #[arg(long, value_name = "FILE", requires = "dump")]
    screenshot: Option<PathBuf>,
    /// What to do on it
    #[arg(long, value_name = "TEXT", requires = "dump", allow_hyphen_values = true)]
    task: Option<String>,
    /// A Python that has `torch`, `torchvision`, `transformers` and `peft`. [default: python3, and if that
    /// lacks them, only Tapwright is timed]
    #[arg(long, value_name = "FILE", conflicts_with = "int8")]
    python: Option<PathBuf>,
    /// How often each side is timed, in turns, after one pass that is not. The medians are reported
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    prompt: PromptFlags,
    #[command(flatten)]
    pretrained: PretrainedFlags,
}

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

pub fn run(args: &Args) -> Result<()> {
    let turn = turn(args)?;
    let files = pretrained::open(&args.policy, args.pretrained.adapter.as_deref())?;
    let settings = args.pretrained.settings(&files, &args.prompt)?;
    let model = pretrained::load(&files, &settings, args.pretrained.precision(), &Device::flex())?;
    let (probe, folder) = (model.probe(&turn, TOKENS)?, tempfile::tempdir()?);

    let mut peer = None;
    if !args.pretrained.int8 {
        write_case(folder.path(), &probe, &files, &settings)?;
        let modules = ["torch", "torchvision", "transformers", "peft"];
        let python = args.python.as_deref().unwrap_or(Path::new("python3"));
        match Peer::start(python, &modules, SCRIPT, &[folder.path().as_os_str()]) {
            Err(why) if args.python.is_none() => {
                note(format_args!("warning: transformers is left out: {why:#}; see --python"));
            }
            started => peer = Some(started?),
        }
    }
    let agreement: Option<Agreement> = peer.as_mut().map(Peer::answer).transpose()?;
    let (mut own, mut theirs) = (Vec::new(), Vec::<Vec<f64>>::new());
    for round in 1..=args.rounds {
        note(format_args!("Timing: round {round} of {}", args.rounds));
        own.push(model.probe(&turn, TOKENS)?.seconds);
        theirs.extend(peer.as_mut().map(|peer| peer.ask("time")).transpose()?);
    }
    let both = |figure: fn(&Vec<f64>) -> f64| {
        let [own, transformers] = [&own, &theirs].map(|rounds| median(rounds.iter().map(figure)));
        let tapwright = own.expect("there is a round");
        Both { tapwright, transformers, ratio: transformers.map(|theirs| tapwright / theirs) }
    };
    let report = Report {
        threads: rayon::current_num_threads(),
        prompt_tokens: probe.prompt.len(),
        agreement,
        first_token_seconds: both(|seconds| seconds[0]),
        tokens_per_second: both(|seconds| (TOKENS - 1) as f64 / (seconds[TOKENS - 1] - seconds[0])),
    };
    writeln!(io::stdout(), "{}", if args.json { serde_json::to_string(&report)? } else { table(&report) })?;
    ensure!(report.agreement.is_none_or(|it| it.holds()), "transformers computes something else for this model");
    Ok(())
}

fn turn(args: &Args) -> Result<Turn> {
    if let (Some(dump), Some(task)) = (&args.dump, &args.task) {
        let screenshot = args.screenshot.as_deref().map(read_screenshot).transpose()?;
        return Ok(Turn::new(task, Observation::new(read_dump(dump, None)?, screenshot)));
    }
    let (task, mut settings) = (Task::new("contacts.add", 0), RunSettings::default());
    settings.picture_side = Some(2400);
    let episode = pollster::block_on(play(&mut SimPhone::new(0), &Expert::new(&task)?, &task, settings))?;
    Ok(episode.turns().nth(2).expect("adding a contact takes more steps").0)
}

/// What the script reads.
fn write_case(folder: &Path, probe: &Probe, files: &Source, settings: &Settings) -> Result<()> {
    for (name, numbers) in [("pixels.f32", &probe.pixels), ("logits.f32", &probe.logits)] {
        save(&folder.join(name), &Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes())))?;
    }
    for (index, picture) in probe.pictures.iter().enumerate() {
        save(&folder.join(format!("{index}.png")), &picture.to_png())?;
    }
    let (model, adapter) = files.folders()?;
    let case = json!({
        "model": model, "adapter": adapter, "threads": rayon::current_num_threads(), "max_pixels": settings.max_pixels,
        "messages": probe.messages, "pictures": probe.pictures.len(), "prompt": probe.prompt, "reply": probe.reply,
    });
    save(&folder.join("case.json"), case.to_string().as_bytes())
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
