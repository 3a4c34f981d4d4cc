//! The check of a model: whether its server has it, whether its replies parse, and whether its taps land.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use tapwright_engine::probe::{ProbeConfig, ProbeReport, Trial, probe};
use tapwright_engine::{Hooks, PolicyConfig, Profile};

use super::Finding::{self, Broken, Missing, Works};
use crate::console::printable;
use crate::flags::PromptFlags;

#[derive(clap::Args)]
#[group(id = "model")]
pub struct Args {
    /// A model to check too, such as `openai:URL#MODEL`. It is asked to tap an element on four simulator screens
    #[arg(long, value_name = "P")]
    policy: Option<PathBuf>,
    #[command(flatten)]
    prompt: PromptFlags,
}

type Findings = Vec<(&'static str, Finding)>;

/// Each finding comes with its subject.
pub fn check(args: &Args, hooks: &Hooks) -> Findings {
    let Some(policy) = &args.policy else {
        return vec![("model", Missing("to check a served model, give --policy openai:URL#MODEL".to_owned()))];
    };
    let mut findings = Vec::new();
    if let Err(error) = check_policy(policy, args, &mut findings, hooks) {
        findings.push(("model", Broken(format!("{error:#}"))));
    }
    findings
}

fn check_policy(name: &Path, args: &Args, findings: &mut Findings, hooks: &Hooks) -> Result<()> {
    let (mut config, start) = (ProbeConfig::new(PolicyConfig::named(name)), Instant::now());
    config.policy.prompt = args.prompt.config();
    if let Some(endpoint) = config.policy.endpoint(hooks)? {
        endpoint.check()?;
        findings.push(("model", Works(format!("the server has {}", endpoint.model()))));
    }
    config.time_limit = config.time_limit.saturating_sub(start.elapsed());
    findings.push(("replies", verdict(&probe(&config, hooks)?)));
    Ok(())
}

fn verdict(ProbeReport { given, better, is_cut_short, .. }: &ProbeReport) -> Finding {
    if given.replies == 0 {
        return Missing("the model answered no screen in time; check again with a smaller --max-pixels".to_owned());
    }
    if given.passes() {
        // The profiles of one syntax read each other's replies, but differ in the history that they show.
        let has_own_form = |profile: &Profile| matches!(profile, Profile::Qwen35 | Profile::GuiOwl | Profile::MaiUi);
        let other = given.looks_like.filter(|it| has_own_form(it) && given.flags.is_some_and(|(own, _)| own != *it));
        let remark = other.map(|it| format!("; it writes like a model of --profile {it}, which may suit it better"));
        return Works(score(given) + &remark.unwrap_or_default());
    }
    let advice = match better {
        Some(better) => format!("mend it {}", score(better)),
        None if *is_cut_short => "the time ran out before other flags helped".to_owned(),
        None => "no other flags were found that help; check that the model gets images and can point".to_owned(),
    };
    let problem = printable(given.problem.as_deref().unwrap_or_default());
    Broken(format!("{} ({problem}); {advice}", score(given)))
}

fn score(Trial { flags, screens, replies, parsed, landed, .. }: &Trial) -> String {
    let flags = flags.map(|(profile, coordinates)| format!("with --profile {profile} --coordinates {coordinates}: "));
    let late = (replies < screens).then(|| format!(", and {} did not come in time", screens - replies));
    format!(
        "{}{parsed} of {replies} replies parse and {landed} of {replies} taps land{}",
        flags.unwrap_or_default(),
        late.unwrap_or_default()
    )
}
