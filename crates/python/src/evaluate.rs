//! `tapwright eval`, for the program's policies and for Python's callables.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tapwright_agent::Fault;
use tapwright_engine::{CustomPolicy, EvalConfig, OfflineConfig, PolicyConfig, evaluate_offline};

use crate::convert::{Text, UserPath, plain};
use crate::errors::{UsageError, exception, settings_exception};
use crate::events::Events;
use crate::policy::Policy;
use crate::settings::Keywords;
use crate::turn::Turn;

pub fn progress_bars(py: Python<'_>) -> PyResult<Py<PyAny>> {
    Ok(py.import("tapwright._progress")?.call_method0("ProgressBars")?.unbind())
}

/// Plays a set of tasks and scores a policy on them. It gives the report that `tapwright eval --json` prints.
///
/// Args:
///     policy: A function from a `Turn` to the reply as text, a `Policy`, or a policy's name such as "nano" or "expert".
///         An exception that the function raises stops the evaluation, and is raised here.
///     **settings: The flags of `tapwright eval`, such as `split`, `template`, `episodes`, `seed`, `language`, `apps`,
///         `phone`, `data` and `out`. A function also takes `screenshot`, `image_side`, the prompt's settings, and a
///         `name` for its saved episodes. It is called on this thread unless `jobs` is more than 1.
///
/// Raises:
///     Error: Faults have cost episodes. The exception's `report` has the figures of the others.
#[pyfunction]
#[pyo3(signature = (policy, **settings))]
pub fn evaluate<'py>(policy: &Bound<'py, PyAny>, settings: Option<&Bound<'py, PyDict>>) -> PyResult<Py<PyAny>> {
    let py = policy.py();
    let events = Events::new(Some(progress_bars(py)?));
    let has_data = settings.map(|it| it.get_item("data")).transpose()?.flatten().is_some_and(|data| !data.is_none());
    if has_data {
        let config = Keywords::read(py, settings, |keywords| offline_config(policy, keywords, &events))?;
        return plain(py, &events.run(py, |hooks| evaluate_offline(&config, hooks))?.map_err(settings_exception)?);
    }
    let config = Keywords::read(py, settings, |keywords| config(policy, keywords, &events))?;
    let report = events.run(py, |hooks| tapwright_engine::evaluate(&config, hooks))?.map_err(settings_exception)?;
    report.warnings().for_each(|warning| events.hooks.warn(warning));
    events.flush(py)?;
    let figures = plain(py, &report)?;
    let Err(error) = report.ensure_complete().map_err(exception) else { return Ok(figures) };
    error.value(py).setattr("report", figures)?;
    Err(error)
}

fn config<'py>(policy: &Bound<'py, PyAny>, keywords: &mut Keywords<'py>, events: &Events) -> PyResult<EvalConfig> {
    keywords.take::<PathBuf>("data")?;
    let (mut jobs, resume, mut episode) = (keywords.take("jobs")?, keywords.or_default("resume")?, keywords.episode()?);
    episode.policy = policy_config(policy, keywords, &mut jobs, resume, events)?;
    episode.overwrite = keywords.or_default("overwrite")?;
    let out = keywords.take("out")?.map(|UserPath(path)| path);
    if resume && (out.is_none() || episode.overwrite) {
        return Err(UsageError::new_err("`resume` needs `out`, and cannot go with `overwrite`"));
    }
    Ok(EvalConfig {
        episode,
        split: keywords.named("split")?,
        templates: keywords.templates()?,
        episodes: keywords.take("episodes")?,
        seed: keywords.or_default("seed")?,
        validation: keywords.or_default("validation")?,
        needs_pixels: keywords.or_default("needs_pixels")?,
        blank_screenshots: keywords.or_default("blank_screenshots")?,
        jobs,
        out,
        resume,
        queue: None,
    })
}

fn offline_config<'py>(
    policy: &Bound<'py, PyAny>,
    keywords: &mut Keywords<'py>,
    events: &Events,
) -> PyResult<OfflineConfig> {
    let mut jobs = keywords.take("jobs")?;
    Ok(OfflineConfig {
        policy: policy_config(policy, keywords, &mut jobs, false, events)?,
        data: keywords.or_default("data")?,
        instructions: keywords.named("instructions")?.unwrap_or_default(),
        episodes: keywords.take("episodes")?,
        seed: keywords.or_default("seed")?,
        validation: keywords.or_default("validation")?,
        blank_screenshots: keywords.or_default("blank_screenshots")?,
        jobs,
    })
}

/// A function need not be thread-safe, so its `jobs` default to 1.
fn policy_config<'py>(
    policy: &Bound<'py, PyAny>,
    keywords: &mut Keywords<'py>,
    jobs: &mut Option<usize>,
    is_resumed: bool,
    events: &Events,
) -> PyResult<PolicyConfig> {
    if let Ok(policy) = policy.cast::<Policy>() {
        return Ok(policy.get().config.clone());
    }
    if !policy.is_callable() {
        let kinds = "a policy is a function from a Turn to a reply, a Policy, or a policy's name";
        return keywords.policy(policy.extract().map_err(|_: PyErr| PyTypeError::new_err(kinds))?);
    }
    let name: Option<String> = keywords.take("name")?;
    if is_resumed && name.is_none() {
        return Err(UsageError::new_err("to resume, give the function a `name` that changes whenever its weights do"));
    }
    let (mut view, (screenshot, image_side)) = (keywords.view()?, keywords.screenshots()?);
    view.prompt.text_only = !screenshot;
    let (function, shown, caller) = (Arc::new(policy.clone().unbind()), view.clone(), events.caller());
    let (cancel, is_threaded) = (events.hooks.cancel.clone(), *jobs.get_or_insert(1) > 1);
    let reply = move |turn: &tapwright_agent::Turn| {
        let (function, turn) = (function.clone(), Turn { inner: turn.clone(), view: shown.clone() });
        let call = move |py: Python<'_>| call(function.bind(py), turn);
        let reply = match is_threaded {
            _ if cancel.is_cancelled() => None,
            true => Python::attach(call).map_err(|error| caller.send(|_| Err(error))).ok(),
            // Such state as `torch.no_grad()` belongs to a thread.
            false => caller.ask(call),
        };
        reply.ok_or_else(|| {
            cancel.cancel();
            Fault::Policy("it raised an exception".to_owned())
        })
    };
    let custom = Some(CustomPolicy::new(view, image_side, reply).map_err(exception)?);
    Ok(PolicyConfig { custom, ..PolicyConfig::named(name.as_deref().unwrap_or("python")) })
}

fn call(function: &Bound<'_, PyAny>, turn: Turn) -> PyResult<String> {
    let reply = function.call1((turn,))?;
    let refusal = format!("a policy must return its reply as a str, and not {}", reply.get_type().name()?);
    reply.extract().map(|text: Text| text.to_owned()).map_err(|_| PyTypeError::new_err(refusal))
}
