//! Plain values between Python and Rust.

use std::fmt::Display;
use std::ops::Deref;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;
use serde::Serialize;

use crate::errors::UsageError;

/// A `str` that can be read without the GIL. Lone surrogates, which UTF-8 cannot hold, become U+FFFD.
pub enum Text {
    Shared(PyBackedStr),
    Mended(String),
}

impl FromPyObject<'_, '_> for Text {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let text = object.cast::<PyString>()?;
        Ok(object.extract().map_or_else(|_: PyErr| Self::Mended(text.to_string_lossy().into_owned()), Self::Shared))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Shared(text) => text,
            Self::Mended(text) => text,
        }
    }
}

/// A path in which `~` is the home folder, as in a shell. Otherwise saving would make a folder of that name.
pub struct UserPath(pub PathBuf);

impl FromPyObject<'_, '_> for UserPath {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        object.py().import("os.path")?.call_method1("expanduser", (object,))?.extract().map(Self)
    }
}

/// A value that is given by its name, such as a format or a split.
pub fn parsed<T: FromStr<Err: Display>>(name: &str) -> PyResult<T> {
    name.parse().map_err(|error: T::Err| UsageError::new_err(error.to_string()))
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("strings, numbers and lists always serialise")
}

pub fn from_json(py: Python<'_>, json: &str) -> PyResult<Py<PyAny>> {
    static LOADS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    Ok(LOADS.import(py, "json", "loads")?.call1((json,))?.unbind())
}

/// As dicts and lists, just as `json.loads` reads what the program prints.
pub fn plain(py: Python<'_>, value: &impl Serialize) -> PyResult<Py<PyAny>> {
    from_json(py, &to_json(value))
}

/// A panic has already reached Python as an exception, and need not break every later call.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
