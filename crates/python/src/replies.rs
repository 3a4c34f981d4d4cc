//! Replies as text and as values.

use std::cell::Cell;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyString};
use tapwright_agent::Action;
use tapwright_screen::{RelativeRect, Size};

use crate::convert::{Text, plain};
use crate::errors::{ReplyError, exception};

/// Boxes in 0-999 read the same on any screen.
const ANY_SCREEN: Size = Size { width: 999, height: 999 };

/// A model's reply, taken apart. `str` gives it in its standard form.
#[pyclass(frozen, eq, module = "tapwright")]
#[derive(PartialEq)]
pub struct Reply(tapwright_agent::Reply);

#[pymethods]
impl Reply {
    /// The reasoning. It is empty if there was none.
    #[getter]
    fn thought(&self) -> &str {
        &self.0.thought
    }

    /// The action, such as {"name": "Tap", "element": [10, 20, 300, 80]}, with boxes from 0 to 999.
    #[getter]
    fn action(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        plain(py, &self.0.action)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Reply(thought={}, action={})", PyString::new(py, self.thought()).repr()?, self.action(py)?))
    }
}

/// Reads a model's reply, with the liberties that models take. Nothing in it is ever evaluated.
///
/// It must be a `do(...)` call with boxes from 0 to 999. `Turn.read` reads any profile's reply, and gives pixels.
///
/// Raises:
///     ReplyError: The reply names no action.
#[pyfunction]
pub fn parse_reply(py: Python<'_>, text: Text) -> PyResult<Reply> {
    py.detach(|| tapwright_agent::Reply::parse(&text, ANY_SCREEN)).map(Reply).map_err(exception)
}

/// The call that makes an action, with its texts quoted. It is a whole reply, and the reverse of `parse_reply`.
///
/// Args:
///     action: Such as {"name": "Type", "text": "Hello"}. A box has four whole numbers, and a point has two.
///
/// Raises:
///     ReplyError: It is no action.
#[pyfunction]
pub fn format_action(action: &Bound<'_, PyAny>) -> PyResult<String> {
    let py = action.py();
    // For NumPy's arrays and numbers.
    let options = [("default", py.import("operator")?.call_method1("methodcaller", ("tolist",))?)].into_py_dict(py)?;
    let json: Text = py.import("json")?.call_method("dumps", (action,), Some(&options))?.extract()?;
    let refusal = |cause: String| ReplyError::new_err(format!("not an action: {cause}"));
    // By way of a value, so that an error names no place in a text that the user has never seen.
    let read = serde_json::from_str(&json).and_then(serde_json::from_value::<Action<Vec<u16>>>);
    let is_well_formed = Cell::new(true);
    let action = read.map_err(|error| refusal(error.to_string()))?.map_areas(|numbers| match numbers[..] {
        [x, y] => RelativeRect([x, y, x, y]),
        [left, top, right, bottom] => RelativeRect([left, top, right, bottom]),
        _ => {
            is_well_formed.set(false);
            RelativeRect([0; 4])
        }
    });
    if is_well_formed.get() {
        Ok(action.to_string())
    } else {
        Err(refusal("a box has four numbers, and a point two".into()))
    }
}

/// Makes every chat token in `text`, such as <|im_end|>, plain text.
///
/// Use it on a task and a screen that you put into a prompt of your own, so that an app cannot speak as the user.
/// The messages of a `Turn` are escaped already.
#[pyfunction]
pub fn escape_special_tokens(text: Text) -> String {
    tapwright_agent::escape_special_tokens(&text)
}
