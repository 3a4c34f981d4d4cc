//! The program's policies, one turn at a time.

use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tapwright_agent::{Decision, Policy as _};
use tapwright_engine::{Hooks, LoadedPolicy, PolicyConfig};

use crate::convert::plain;
use crate::errors::{exception, settings_exception};
use crate::events::Events;
use crate::settings::Keywords;
use crate::turn::Turn;

/// One of the program's models. Call it with a `Turn` to get its reply. Any number of threads may share it.
///
/// Args:
///     name: "nano", a run's or a model's folder, "hf:OWNER/NAME" or "openai:URL#MODEL".
///     **settings: For a pretrained or a served model, as the program's flags: `profile`, `coordinates`,
///         `system_prompt`, `max_pixels`, `text_only`, `adapter`, `int8`, `temperature`, `max_tokens` and `reply_time`.
#[pyclass(frozen, module = "tapwright")]
pub struct Policy {
    pub config: PolicyConfig,
    loaded: LoadedPolicy,
    events: Events,
}

#[pymethods]
impl Policy {
    #[new]
    #[pyo3(signature = (name = PathBuf::from("nano"), **settings), text_signature = "(name='nano', **settings)")]
    fn new<'py>(py: Python<'py>, name: PathBuf, settings: Option<&Bound<'py, PyDict>>) -> PyResult<Self> {
        let config = Keywords::read(py, settings, |keywords| keywords.policy(name))?;
        let events = Events::new(Some(crate::evaluate::progress_bars(py)?));
        let loaded = events.run(py, |hooks| config.open_model(hooks))?.map_err(settings_exception)?;
        Ok(Self { config, loaded, events })
    }

    /// The longer side of the screenshots that it reads, for `PhoneEnv(image_side=...)`. It is None if it reads none.
    #[getter]
    fn image_side(&self) -> PyResult<Option<u32>> {
        Ok(self.loaded.for_episode(None).map_err(exception)?.image_side())
    }

    /// Its reply, its action in pixels and the alternatives, as `tapwright act --json` prints them.
    fn decide(&self, turn: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
        plain(turn.py(), &self.decision(turn.py(), as_turn(turn)?)?)
    }

    fn __call__(&self, turn: &Bound<'_, PyAny>) -> PyResult<String> {
        let (py, turn) = (turn.py(), as_turn(turn)?);
        let decision = self.decision(py, turn)?;
        Ok(py.detach(|| turn.view.prompt.answer(&turn.inner, &decision)))
    }
}

impl Policy {
    fn decision(&self, py: Python<'_>, turn: &Turn) -> PyResult<Decision> {
        let decision = py.detach(|| self.loaded.decide(&turn.inner, &Hooks::default()));
        self.events.flush(py)?;
        decision.map_err(exception)
    }
}

fn as_turn<'a>(object: &'a Bound<'_, PyAny>) -> PyResult<&'a Turn> {
    let advice = "a policy reads a Turn, which has the dump and the history; give it `env.unwrapped.turn`";
    object.cast::<Turn>().map(Bound::get).map_err(|_| PyTypeError::new_err(advice))
}
