//! What a policy is shown at one step.

use std::cell::RefCell;

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};
use tapwright_agent::{Decision, Message, Observation, Part};
use tapwright_engine::files::saved_screen;
use tapwright_engine::gym::View;

use crate::convert::{Text, from_json, plain, to_json};
use crate::errors::{UsageError, exception};
use crate::images::{self, Pixels};
use crate::prune::{Element, Screen, Source, warn};
use crate::settings::Keywords;

/// All that a policy may use to choose one action: the task, the screen, the apps and its own earlier replies.
///
/// `PhoneEnv.turn` and `evaluate` give turns, and this makes the first one of a task from your own dump. Like an
/// observation, it has the items "task", "screen" and "screenshot".
///
/// Args:
///     task: The instruction.
///     xml: The screen's dump, as for `prune`.
///     screenshot: The path or the bytes of an image file, a Pillow image, or an array.
///     screen: The screen's (width, height) in pixels. By default it is measured from the dump and the screenshot.
///     app: The name of the app in front.
///     apps: The names of the apps that `Launch` can open.
///     **settings: `profile`, `coordinates`, `system_prompt`, `max_pixels` and `format`, as for `PhoneEnv`.
#[pyclass(frozen, mapping, module = "tapwright")]
pub struct Turn {
    pub inner: tapwright_agent::Turn,
    pub view: View,
}

#[pymethods]
impl Turn {
    #[new]
    #[pyo3(signature = (task, xml, screenshot = None, *, screen = None, app = None, apps = None, **settings))]
    #[expect(clippy::too_many_arguments, reason = "Python takes them by name")]
    fn new<'py>(
        py: Python<'py>,
        task: Text,
        xml: Source,
        screenshot: Option<&Bound<'py, PyAny>>,
        screen: Option<Screen>,
        app: Option<String>,
        apps: Option<Vec<String>>,
        settings: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Self> {
        let mut view = Keywords::read(py, settings, Keywords::view)?;
        view.prompt.text_only = screenshot.is_none();
        let mut inner = tapwright_agent::Turn::new(&*task, observation(py, &xml, screenshot, screen, app)?);
        inner.apps = apps.unwrap_or_default();
        Ok(Self { inner, view })
    }

    /// The instruction.
    #[getter]
    fn task(&self) -> &str {
        &self.inner.instruction
    }

    /// The pruned screen, with its boxes in the coordinates of a reply.
    #[getter]
    fn screen(&self, py: Python<'_>) -> String {
        py.detach(|| self.view.screen(&self.inner.observation))
    }

    /// The screenshot as a new array of the shape (height, width, 3), or None.
    #[getter]
    fn screenshot<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        py.detach(|| self.inner.observation.screenshot.as_ref().map(Pixels::of)).map(|it| it.into_array(py)).transpose()
    }

    /// The screen's whole dump.
    #[getter]
    fn xml(&self) -> &str {
        self.inner.observation.dump.xml()
    }

    /// The screen's (width, height) in pixels.
    #[getter]
    fn size(&self) -> (u32, u32) {
        let size = self.inner.observation.dump.screen();
        (size.width, size.height)
    }

    /// The screen's elements.
    #[getter]
    fn elements(&self, py: Python<'_>) -> Vec<Element> {
        py.detach(|| Element::all(&self.inner.observation.dump))
    }

    /// The name of the app in front, where it is known.
    #[getter]
    fn app(&self) -> Option<&str> {
        self.inner.observation.app.as_deref()
    }

    /// The names of the apps that `Launch` can open.
    #[getter]
    fn apps(&self) -> &[String] {
        &self.inner.apps
    }

    /// The earlier replies of this episode, oldest first.
    #[getter]
    fn history(&self) -> Vec<&str> {
        self.inner.history.iter().map(|decision| decision.reply.as_str()).collect()
    }

    /// The profile's chat messages for this step, with Pillow images, as the processors of `transformers` take them.
    ///
    /// Args:
    ///     fits: Tells whether some messages are short enough. The oldest steps, and then the screen's last lines, are
    ///         left out until they are.
    #[pyo3(signature = (*, fits = None))]
    fn messages<'py>(&self, py: Python<'py>, fits: Option<&Bound<'py, PyAny>>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let (prompt, turn) = (&self.view.prompt, &self.inner);
        let Some(fits) = fits.map(|fits| fits.as_unbound()) else {
            return to_dicts(py, &py.detach(|| prompt.messages(turn)));
        };
        let truncated = py.detach(|| {
            let raised = RefCell::new(Ok(()));
            let ask =
                |messages: &[Message]| Python::attach(|py| fits.call1(py, (to_dicts(py, messages)?,))?.is_truthy(py));
            // After an exception, a yes ends the search at once.
            let fit = |messages: &[Message]| ask(messages).unwrap_or_else(|error| raised.replace(Err(error)).is_ok());
            let truncated = prompt.truncated_messages(turn, fit);
            raised.into_inner().map(|()| truncated)
        })?;
        let too_long = || UsageError::new_err("the prompt is too long even without the screen and the earlier steps");
        to_dicts(py, &truncated.ok_or_else(too_long)?.0)
    }

    /// The same messages as OpenAI's chat API takes them, with the images as data URLs.
    fn openai_messages(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        from_json(py, &py.detach(|| to_json(&tapwright_served::chat_messages(&self.view.prompt.messages(&self.inner)))))
    }

    /// What `reply` would do on this screen, as `tapwright act --json` prints it. Its boxes and its point are in pixels.
    ///
    /// A reply that names no action gives the action "Unreadable", with the cause.
    fn read(&self, py: Python<'_>, reply: Text) -> PyResult<Py<PyAny>> {
        plain(py, &self.decision(py, &reply)?)
    }

    /// The turn that follows once `reply` has been carried out, from the new screen. This turn stays as it is.
    #[pyo3(signature = (reply, xml, screenshot = None, *, screen = None, app = None))]
    fn next(
        &self,
        py: Python<'_>,
        reply: Text,
        xml: Source,
        screenshot: Option<&Bound<'_, PyAny>>,
        screen: Option<Screen>,
        app: Option<String>,
    ) -> PyResult<Self> {
        let (mut inner, mut view) = (self.inner.clone(), self.view.clone());
        view.prompt.text_only &= screenshot.is_none();
        inner.advance(self.decision(py, &reply)?, observation(py, &xml, screenshot, screen, app)?);
        Ok(Self { inner, view })
    }

    fn __getitem__<'py>(this: &Bound<'py, Self>, key: &str) -> PyResult<Bound<'py, PyAny>> {
        if this.get().__contains__(key) { this.getattr(key) } else { Err(PyKeyError::new_err(key.to_owned())) }
    }

    fn __contains__(&self, key: &str) -> bool {
        matches!(key, "task" | "screen") || (key == "screenshot" && self.inner.observation.screenshot.is_some())
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("<Turn {} of {}>", self.inner.history.len() + 1, PyString::new(py, self.task()).repr()?))
    }
}

impl Turn {
    pub fn decision(&self, py: Python<'_>, reply: &str) -> PyResult<Decision> {
        py.detach(|| self.view.decision(reply, &self.inner.observation)).map_err(exception)
    }
}

fn observation(
    py: Python<'_>,
    xml: &Source,
    screenshot: Option<&Bound<'_, PyAny>>,
    screen: Option<Screen>,
    app: Option<String>,
) -> PyResult<Observation> {
    let dump = py.detach(|| xml.read(screen)).map_err(exception)?;
    warn(py, "", dump.warnings())?;
    let screenshot = screenshot.map(images::screenshot).transpose()?;
    let (mut observation, mismatch) = saved_screen(dump, screen.is_some(), screenshot);
    warn(py, "", mismatch.as_slice())?;
    observation.app = app;
    Ok(observation)
}

fn to_dicts<'py>(py: Python<'py>, messages: &[Message]) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let text = |text: &str| PyString::new(py, text).into_any();
    let block = |part: &Part| match part {
        Part::Text(words) => [("type", text("text")), ("text", text(words))].into_py_dict(py),
        Part::Image(image) => [("type", text("image")), ("image", images::to_pillow(py, image)?)].into_py_dict(py),
    };
    let dict = |Message { role, parts }: &Message| {
        let content = parts.iter().map(block).collect::<PyResult<Vec<_>>>()?;
        [("role", text(role.name())), ("content", content.into_pyobject(py)?)].into_py_dict(py)
    };
    messages.iter().map(dict).collect()
}
