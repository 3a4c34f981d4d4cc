//! Rust's errors as the exceptions of `tapwright.errors`, with the messages that the program prints.

use std::io;

use pyo3::prelude::*;
use tapwright_agent::Fault;

pyo3::import_exception!(tapwright.errors, AppError);
pyo3::import_exception!(tapwright.errors, DumpError);
pyo3::import_exception!(tapwright.errors, DumpWarning);
pyo3::import_exception!(tapwright.errors, EpisodeError);
pyo3::import_exception!(tapwright.errors, Error);
pyo3::import_exception!(tapwright.errors, FileError);
pyo3::import_exception!(tapwright.errors, MissingFileError);
pyo3::import_exception!(tapwright.errors, PhoneFault);
pyo3::import_exception!(tapwright.errors, PolicyFault);
pyo3::import_exception!(tapwright.errors, ReplyError);
pyo3::import_exception!(tapwright.errors, ScreenshotError);
pyo3::import_exception!(tapwright.errors, TaskFault);
pyo3::import_exception!(tapwright.errors, UsageError);
pyo3::import_exception!(tapwright.errors, VerdictFault);

type Constructor = fn(String) -> PyErr;

pub fn exception(error: impl Into<anyhow::Error>) -> PyErr {
    exception_or(&error.into(), Error::new_err)
}

/// For work that only reads its settings, so that any error of no other kind is theirs.
pub fn settings_exception(error: anyhow::Error) -> PyErr {
    exception_or(&error, UsageError::new_err)
}

/// For opening a gym, which sets no task up yet. A task's fault is then a mistake in its file, which no retry mends.
pub fn opening_exception(py: Python<'_>, error: anyhow::Error) -> PyErr {
    let raised = settings_exception(error);
    if raised.is_instance_of::<TaskFault>(py) { UsageError::new_err(raised.value(py).to_string()) } else { raised }
}

/// For work that only writes a file.
pub fn file_exception(error: anyhow::Error) -> PyErr {
    exception_or(&error, FileError::new_err)
}

fn exception_or(error: &anyhow::Error, otherwise: Constructor) -> PyErr {
    error.chain().find_map(kind).unwrap_or(otherwise)(format!("{error:#}"))
}

fn kind(cause: &(dyn std::error::Error + 'static)) -> Option<Constructor> {
    let of_pool = cause.downcast_ref::<tapwright_pool::Error>().map(|error| Fault::from(error.clone()));
    Some(match cause.downcast_ref::<Fault>().or(of_pool.as_ref()) {
        Some(Fault::Task(_)) => TaskFault::new_err,
        Some(Fault::Policy(_)) => PolicyFault::new_err,
        Some(Fault::Verdict(_)) => VerdictFault::new_err,
        Some(_) => PhoneFault::new_err,
        None if cause.is::<tapwright_engine::UsageError>() || cause.is::<tapwright_train::Error>() => {
            UsageError::new_err
        }
        None if cause.is::<tapwright_screen::Error>() => DumpError::new_err,
        None if cause.is::<tapwright_agent::ReplyError>() => ReplyError::new_err,
        None if cause.is::<tapwright_agent::ScreenshotError>() => ScreenshotError::new_err,
        None if cause.is::<tapwright_data::EpisodeError>() => EpisodeError::new_err,
        None if cause.is::<tapwright_sim::AppError>() => AppError::new_err,
        None if cause.downcast_ref::<io::Error>()?.kind() == io::ErrorKind::NotFound => MissingFileError::new_err,
        None => FileError::new_err,
    })
}
