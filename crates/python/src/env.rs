//! The engine's gym. `tapwright.PhoneEnv` and `tapwright.PhoneVectorEnv` give it Gymnasium's interface.

use std::sync::{Arc, Mutex};

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tapwright_agent::parallel_map;
use tapwright_engine::UsageError;
use tapwright_engine::gym::{Gym, PhoneEnv, ResetOptions, Transition, View};
use tapwright_openenv::{Server, ServerConfig};

use crate::convert::{Text, from_json, lock, to_json};
use crate::episode::Episode;
use crate::errors::{exception, opening_exception};
use crate::events::Events;
use crate::images::Pixels;
use crate::settings::Keywords;
use crate::turn::Turn;

/// Gymnasium's observation, reward, `terminated`, `truncated` and info.
type Five<'py> = (Bound<'py, PyDict>, f32, bool, bool, Py<PyAny>);

/// One phone. See `tapwright.PhoneEnv`.
#[pyclass(frozen, module = "tapwright._native")]
pub struct Env {
    /// `None` once it is closed.
    inner: Mutex<Option<PhoneEnv>>,
    events: Arc<Events>,
    concurrency: usize,
    /// Whether observations have a screenshot.
    #[pyo3(get)]
    has_screenshots: bool,
}

/// A transition with all that can be prepared without the GIL.
struct Prepared {
    transition: Transition,
    pixels: Option<Pixels>,
    info: String,
}

#[pymethods]
impl Env {
    #[new]
    fn new(settings: &Bound<'_, PyDict>) -> PyResult<Self> {
        let (py, events) = (settings.py(), Arc::new(Events::new(None)));
        let config = Keywords::read(py, Some(settings), Keywords::gym)?;
        let gym = events.run(py, |hooks| Gym::open(&config, hooks))?.map_err(|it| opening_exception(py, it))?;
        let (concurrency, has_screenshots) = (gym.concurrency(), config.screenshot);
        Ok(Self { inner: Some(gym.env()).into(), events, concurrency, has_screenshots })
    }

    fn reset<'py>(
        &self,
        py: Python<'py>,
        seed: Option<u64>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Five<'py>> {
        let options = ResetOptions { seed, ..reset_options(py, options)? };
        self.call(py, |env| env.reset(&options).map(Prepared::of))?.finish(py)
    }

    fn step<'py>(&self, py: Python<'py>, reply: Text) -> PyResult<Five<'py>> {
        self.call(py, |env| env.step(&reply).map(Prepared::of))?.finish(py)
    }

    fn expert_reply(&self, py: Python<'_>) -> PyResult<String> {
        self.call(py, PhoneEnv::expert_reply)
    }

    fn turn(&self, py: Python<'_>) -> PyResult<Turn> {
        self.call(py, |env| env.turn().map(|(turn, view)| Turn { inner: turn.clone(), view: view.clone() }))
    }

    fn episode(&self, py: Python<'_>) -> PyResult<Episode> {
        self.call(py, |env| Ok(Episode { inner: env.episode()?, view: env.turn()?.1.clone() }))
    }

    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        self.call(py, |env| env.try_clone().map(|copy| self.beside(copy)))
    }

    fn spawn(&self, py: Python<'_>) -> PyResult<Self> {
        self.call(py, |env| Ok(self.beside(env.gym().env())))
    }

    fn templates(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.call(py, |env| Ok(env.gym().templates().into_iter().map(str::to_owned).collect()))
    }

    fn phones(&self, py: Python<'_>) -> PyResult<Option<usize>> {
        self.call(py, |env| Ok(env.gym().phones()))
    }

    fn close(&self, py: Python<'_>) {
        py.detach(|| drop(lock(&self.inner).take()));
    }
}

impl Env {
    fn beside(&self, other: PhoneEnv) -> Self {
        Self { inner: Some(other).into(), events: self.events.clone(), ..*self }
    }

    /// Call it without the GIL.
    fn with<T>(&self, work: impl FnOnce(&mut PhoneEnv) -> anyhow::Result<T>) -> anyhow::Result<T> {
        work(lock(&self.inner).as_mut().ok_or_else(|| UsageError::new("the environment is closed"))?)
    }

    fn call<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut PhoneEnv) -> anyhow::Result<T> + Send,
    ) -> PyResult<T> {
        let result = py.detach(|| self.with(work));
        self.events.flush(py)?;
        result.map_err(exception)
    }
}

impl Prepared {
    fn of(mut transition: Transition) -> Self {
        let pixels = transition.screenshot.take().as_ref().map(Pixels::of);
        Self { pixels, info: to_json(&transition.info), transition }
    }

    fn finish(self, py: Python<'_>) -> PyResult<Five<'_>> {
        let (Transition { task, screen, reward, terminated, truncated, .. }, observation) =
            (self.transition, PyDict::new(py));
        observation.set_item(intern!(py, "task"), task)?;
        observation.set_item(intern!(py, "screen"), screen)?;
        if let Some(pixels) = self.pixels {
            observation.set_item(intern!(py, "screenshot"), pixels.into_array(py)?)?;
        }
        Ok((observation, reward, terminated, truncated, from_json(py, &self.info)?))
    }
}

fn reset_options<'py>(py: Python<'py>, options: Option<&Bound<'py, PyDict>>) -> PyResult<ResetOptions> {
    if options.is_none() {
        return Ok(ResetOptions::default());
    }
    Keywords::read(py, options, |keywords| {
        let (template, split, language) =
            (keywords.take("template")?, keywords.named("split")?, keywords.named("language")?);
        Ok(ResetOptions { template, split, language, ..ResetOptions::default() })
    })
}

/// Does `work` on all phones at once. One's error is given in its place, so that the others' results are not lost.
fn on_all<Input: Sync, Output: Send>(
    py: Python<'_>,
    jobs: &[(Py<Env>, Input)],
    work: impl Fn(&mut PhoneEnv, &Input) -> anyhow::Result<Output> + Sync,
) -> PyResult<Vec<PyResult<Output>>> {
    let Some(first) = jobs.first().map(|(env, _)| env.get()) else { return Ok(Vec::new()) };
    let job = |(env, input): &(Py<Env>, Input)| env.get().with(|env| work(env, input));
    let results = py.detach(|| parallel_map(jobs, first.concurrency, job));
    first.events.flush(py)?;
    Ok(results.into_iter().map(|result| result.map_err(exception)).collect())
}

fn finish_all(py: Python<'_>, results: Vec<PyResult<Prepared>>) -> PyResult<Vec<Py<PyAny>>> {
    let finish = |result: PyResult<Prepared>| match result {
        Ok(prepared) => Ok(prepared.finish(py)?.into_pyobject(py)?.into_any().unbind()),
        Err(error) => Ok(error.into_value(py).into_any()),
    };
    results.into_iter().map(finish).collect()
}

/// Resets each phone to its seed, and gives its five values or its exception.
#[pyfunction]
pub fn reset_all<'py>(
    py: Python<'py>,
    jobs: Vec<(Py<Env>, Option<u64>)>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Vec<Py<PyAny>>> {
    let options = reset_options(py, options)?;
    finish_all(
        py,
        on_all(py, &jobs, |env, &seed| env.reset(&ResetOptions { seed, ..options.clone() }).map(Prepared::of))?,
    )
}

/// Steps each phone with its reply, or resets it if its episode is over. Gives its five values or its exception.
#[pyfunction]
pub fn step_all(py: Python<'_>, jobs: Vec<(Py<Env>, Text)>) -> PyResult<Vec<Py<PyAny>>> {
    // Before any phone steps, so that a refusal loses no other phone's reward.
    jobs.iter().try_for_each(|(_, reply)| View::check_reply(reply)).map_err(exception)?;
    let options = ResetOptions::default();
    let step =
        |env: &mut PhoneEnv, reply: &Text| if env.is_under_way() { env.step(reply) } else { env.reset(&options) };
    finish_all(py, on_all(py, &jobs, |env, reply| step(env, reply).map(Prepared::of))?)
}

/// The expert's reply for each phone. It is empty where the episode is over.
#[pyfunction]
pub fn expert_replies(py: Python<'_>, envs: Vec<Py<Env>>) -> PyResult<Vec<String>> {
    let jobs = Vec::from_iter(envs.into_iter().map(|env| (env, ())));
    let reply = |env: &mut PhoneEnv, (): &()| if env.is_under_way() { env.expert_reply() } else { Ok(String::new()) };
    on_all(py, &jobs, reply)?.into_iter().collect()
}

/// Serves phones to OpenEnv's clients, as `tapwright sim serve --openenv-port` does, until it is closed.
///
/// Args:
///     port: 0 takes any free one.
///     host: The address to listen on. The server asks for no password, so the default is loopback.
///     max_connections: Each connection has a phone. Further ones are refused.
///     **settings: Those of `PhoneEnv`.
#[pyclass(frozen, module = "tapwright")]
pub struct OpenEnvServer {
    server: Mutex<Option<Server>>,
    /// What OpenEnv's clients take as `base_url`.
    #[pyo3(get)]
    url: String,
}

#[pymethods]
impl OpenEnvServer {
    #[new]
    #[pyo3(signature = (port = 0, **settings))]
    fn new<'py>(py: Python<'py>, port: u16, settings: Option<&Bound<'py, PyDict>>) -> PyResult<Self> {
        let (server, gym) = Keywords::read(py, settings, |keywords| {
            let usual = ServerConfig::default();
            let host = keywords.named("host")?.unwrap_or(usual.host);
            let max_connections = keywords.take("max_connections")?.unwrap_or(usual.max_connections);
            Ok((ServerConfig { host, port, max_connections }, keywords.gym()?))
        })?;
        let started = Events::new(None).run(py, |hooks| Server::start(Gym::open(&gym, hooks)?, server))?;
        let server = started.map_err(|it| opening_exception(py, it))?;
        Ok(Self { url: server.url(), server: Some(server).into() })
    }

    /// Stops the server, and ends its sessions.
    fn close(&self, py: Python<'_>) {
        py.detach(|| drop(lock(&self.server).take()));
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python<'_>, _exception: &Bound<'_, PyAny>) {
        self.close(py);
    }
}
