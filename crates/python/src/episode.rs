//! Episodes, and their files.

use anyhow::Context;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyType};
use tapwright_agent::{Decision, Ending};
use tapwright_engine::files;
use tapwright_engine::gym::View;

use crate::convert::{Text, UserPath, plain};
use crate::errors::{UsageError, exception, file_exception};
use crate::settings::Keywords;
use crate::turn::Turn;

/// What an agent saw and did, from a task's start to its end.
///
/// `read_episode` and `PhoneEnv.episode` give episodes, and this makes one from your own turns.
///
/// Args:
///     steps: Each turn with the reply that was given to it.
///     end: A turn that has the screen after the last step. By default it is the last step's.
///     score: The verdict, from 0 to 1. An episode that has neither finished nor given up scores 0.
#[pyclass(frozen, module = "tapwright")]
pub struct Episode {
    pub inner: tapwright_agent::Episode,
    pub view: View,
}

/// The episode's file, `text_only` and the other settings.
type Pickled<'py> = (Vec<u8>, bool, Bound<'py, PyDict>);

/// One screen, and what was done on it.
#[pyclass(frozen, module = "tapwright")]
pub struct Step {
    /// What the policy was shown.
    #[pyo3(get)]
    turn: Py<Turn>,
    decision: Decision,
}

#[pymethods]
impl Episode {
    #[new]
    #[pyo3(signature = (steps, *, end = None, score = None))]
    fn new(py: Python<'_>, steps: Vec<(Py<Turn>, Text)>, end: Option<&Turn>, score: Option<f32>) -> PyResult<Self> {
        let Some(last) = end.or(steps.last().map(|(turn, _)| turn.get())) else {
            return Err(UsageError::new_err("an episode needs a step, or the screen at its end"));
        };
        if let Some(score) = score.filter(|score| !(0.0..=1.0).contains(score)) {
            return Err(UsageError::new_err(format!("the score {score} is not from 0 to 1")));
        }
        let step = |(turn, reply): &(Py<Turn>, Text)| {
            Ok(tapwright_agent::Step::new(turn.get().inner.observation.clone(), turn.get().decision(py, reply)?))
        };
        let (steps, turn) = (steps.iter().map(step).collect::<PyResult<_>>()?, &last.inner);
        let mut inner = tapwright_agent::Episode::new(&turn.instruction, steps, turn.observation.clone());
        inner.apps.clone_from(&turn.apps);
        inner.ended =
            inner.has_finished().then_some(Ending::Finished).or(inner.has_given_up().then_some(Ending::GaveUp));
        score.inspect(|&score| inner.set_score(score));
        let mut view = last.view.clone();
        view.prompt.text_only = false;
        Ok(Self { inner, view })
    }

    /// The instruction.
    #[getter]
    fn task(&self) -> &str {
        &self.inner.instruction
    }

    /// The name of the template or task that was set up, if one was.
    #[getter]
    fn template(&self) -> Option<&str> {
        Some(&self.inner.task.as_ref()?.template)
    }

    /// That task's seed.
    #[getter]
    fn seed(&self) -> Option<u64> {
        Some(self.inner.task.as_ref()?.seed)
    }

    /// Its steps, oldest first.
    #[getter]
    fn steps(&self, py: Python<'_>) -> PyResult<Vec<Step>> {
        let step = |(inner, decision): (_, &Decision)| {
            Ok(Step { turn: Py::new(py, self.turn(inner))?, decision: decision.clone() })
        };
        py.detach(|| Vec::from_iter(self.inner.turns())).into_iter().map(step).collect()
    }

    /// A turn that has the screen after the last step, and no history.
    #[getter]
    fn end(&self) -> Turn {
        self.turn(tapwright_agent::Turn::new(self.task(), self.inner.end.clone()))
    }

    /// "finished", "gave_up", "loop", "step_limit" or "unreadable". It is None if the episode was broken off.
    #[getter]
    fn ended(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        plain(py, &self.inner.ended)
    }

    /// Whether it got the full score. It is None if nothing judged it.
    #[getter]
    fn success(&self) -> Option<bool> {
        self.inner.success
    }

    /// From 0 to 1, with partial credit. It is None if nothing judged it.
    #[getter]
    fn score(&self) -> Option<f32> {
        self.inner.score()
    }

    /// Why it failed, where that is known.
    #[getter]
    fn cause(&self) -> Option<&str> {
        self.inner.cause.as_deref()
    }

    /// Each change to the phone's data. Only the simulator knows them.
    #[getter]
    fn changes(&self) -> &[String] {
        &self.inner.changes
    }

    /// Writes it as a ZIP file that the page replays and `tapwright train --data` learns from.
    ///
    /// The file is written whole or not at all, and one that exists is only replaced with `overwrite`.
    #[pyo3(signature = (path, *, overwrite = false))]
    fn save(&self, py: Python<'_>, path: UserPath, overwrite: bool) -> PyResult<()> {
        let UserPath(path) = path;
        let write = || {
            files::prepare_output(&path, overwrite)?;
            files::write_atomic(&path, &tapwright_data::write_episode(&self.inner), overwrite)
        };
        py.detach(write).map_err(file_exception)
    }

    /// A pickle holds the episode's file, so it opens in every later release.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Pickled<'py>)> {
        let (View { prompt, format }, settings) = (&self.view, PyDict::new(py));
        settings.set_item("profile", prompt.profile.name())?;
        settings.set_item("coordinates", prompt.coordinates.map(|it| it.name()))?;
        settings.set_item("system_prompt", &prompt.system)?;
        settings.set_item("max_pixels", prompt.max_pixels)?;
        settings.set_item("format", format.map(|it| it.name()))?;
        let file = py.detach(|| tapwright_data::write_episode(&self.inner));
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (file, prompt.text_only, settings)))
    }

    #[classmethod]
    fn _unpickle<'py>(
        class: &Bound<'py, PyType>,
        file: &[u8],
        text_only: bool,
        settings: &Bound<'py, PyDict>,
    ) -> PyResult<Self> {
        let mut view = Keywords::read(class.py(), Some(settings), Keywords::view)?;
        view.prompt.text_only = text_only;
        Ok(Self { inner: class.py().detach(|| tapwright_data::read_episode(file)).map_err(exception)?, view })
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (task, success) = (PyString::new(py, self.task()).repr()?, self.success().into_pyobject(py)?);
        Ok(format!("<Episode {task}: {} steps, success={success}>", self.inner.steps.len()))
    }
}

impl Episode {
    fn turn(&self, inner: tapwright_agent::Turn) -> Turn {
        let mut view = self.view.clone();
        view.prompt.text_only |= inner.observation.screenshot.is_none();
        Turn { inner, view }
    }
}

#[pymethods]
impl Step {
    /// The reply as it was given.
    #[getter]
    fn reply(&self) -> &str {
        &self.decision.reply
    }

    /// The reply in the form and the coordinates that the turn's messages ask for, which is what a model should learn.
    #[getter]
    fn answer(&self, py: Python<'_>) -> String {
        let Turn { inner, view } = self.turn.get();
        py.detach(|| view.prompt.answer(inner, &self.decision))
    }

    /// The reply and its action in pixels, as `tapwright act --json` prints them.
    #[getter]
    fn decision(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        plain(py, &self.decision)
    }
}

/// Reads an episode's ZIP file, as any release of the program, the page or this package wrote it.
///
/// Args:
///     path: The file.
///     text_only: Leaves the screenshots out of its turns' messages, for a model that reads only text.
///     **settings: `profile`, `coordinates`, `system_prompt`, `max_pixels` and `format`, for its turns.
///
/// Raises:
///     EpisodeError: The file is no episode, or is damaged.
#[pyfunction]
#[pyo3(signature = (path, *, text_only = false, **settings))]
pub fn read_episode<'py>(
    py: Python<'py>,
    path: UserPath,
    text_only: bool,
    settings: Option<&Bound<'py, PyDict>>,
) -> PyResult<Episode> {
    let (UserPath(path), mut view) = (path, Keywords::read(py, settings, Keywords::view)?);
    view.prompt.text_only = text_only;
    let read = || {
        let bytes = tapwright_data::files::read_file(&path, tapwright_data::MAX_EPISODE_BYTES);
        let bytes = bytes.with_context(|| format!("cannot read {}", path.display()))?;
        tapwright_data::read_episode(&bytes).with_context(|| path.display().to_string())
    };
    Ok(Episode { inner: py.detach(read).map_err(exception)?, view })
}
