//! Dumps in, pruned screens and elements out.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::thread;

use anyhow::Context;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyFrozenSet, PyString};
use tapwright_agent::parallel_map;
use tapwright_engine::files::read_dump;
use tapwright_screen::{Dump, Format, Options, Rect, Size, Warning};

use crate::convert::{Text, parsed};
use crate::errors::{DumpWarning, UsageError, exception};

/// A dump as it is given. A `str` is always the dump itself, and never a file's name.
pub enum Source {
    Text(Text),
    Bytes(PyBackedBytes),
    File(PathBuf),
}

impl FromPyObject<'_, '_> for Source {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyString>() {
            return object.extract().map(Self::Text);
        }
        let source = object.extract().map(Self::Bytes).ok().or_else(|| object.extract().map(Self::File).ok());
        let kind = object.get_type().name()?;
        source.ok_or_else(|| PyTypeError::new_err(format!("a dump is a str, bytes or a Path, and not {kind}")))
    }
}

impl Source {
    pub fn read(&self, screen: Option<Screen>) -> anyhow::Result<Dump> {
        let dump = match self {
            Self::Text(text) => Dump::parse(text)?,
            Self::Bytes(bytes) => Dump::from_bytes(bytes)?,
            Self::File(path) => read_dump(path, None)?,
        };
        Ok(match screen {
            Some(Screen(size)) => dump.with_screen(size),
            None => dump,
        })
    }
}

/// A screen's size, as `(width, height)` or as `"1080x2400"`.
#[derive(Clone, Copy)]
pub struct Screen(pub Size);

impl FromPyObject<'_, '_> for Screen {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let pair = || object.extract().map(|[width, height]: [i64; 2]| format!("{width}x{height}"));
        parsed(&object.extract::<String>().or_else(|_| pair())?).map(Self)
    }
}

pub fn warn(py: Python<'_>, prefix: &str, warnings: &[impl Display]) -> PyResult<()> {
    warnings.iter().try_for_each(|warning| {
        py.import("warnings")?.call_method1("warn", (format!("{prefix}{warning}"), py.get_type::<DumpWarning>()))?;
        Ok(())
    })
}

struct Pruner {
    format: Format,
    options: Options,
    screen: Option<Screen>,
}

impl Pruner {
    fn new(format: &str, screen: Option<Screen>, remain_nodes: bool, no_bounds: bool) -> PyResult<Self> {
        let format = parsed(format)?;
        if no_bounds && format != Format::Compact {
            return Err(UsageError::new_err("`no_bounds` is an option of the format `compact`"));
        }
        Ok(Self { format, options: Options::default().remain_nodes(remain_nodes).no_bounds(no_bounds), screen })
    }

    fn prune(&self, source: &Source) -> anyhow::Result<(String, Vec<Warning>)> {
        let dump = source.read(self.screen)?;
        Ok((dump.render(self.format, &self.options), dump.warnings().to_vec()))
    }
}

/// Prunes an Android UI dump to what an agent needs, as `tapwright prune` does.
///
/// Args:
///     xml: The dump as a str or as bytes, or the `Path` of its file. Other tools' hierarchies are read too.
///     format: "paper", "compact", "json", "mobilerl" or "androidlab".
///     screen: The screen's (width, height) in pixels. By default it is measured from the dump.
///     remain_nodes: Keeps the nodes that are off the screen.
///     no_bounds: Numbers the elements of "compact" instead of giving their boxes.
///
/// Raises:
///     DumpError: The input is no dump, is broken, or is over 64 MB.
#[pyfunction]
#[pyo3(signature = (xml, format = "paper", *, screen = None, remain_nodes = false, no_bounds = false))]
pub fn prune(
    py: Python<'_>,
    xml: Source,
    format: &str,
    screen: Option<Screen>,
    remain_nodes: bool,
    no_bounds: bool,
) -> PyResult<String> {
    let pruner = Pruner::new(format, screen, remain_nodes, no_bounds)?;
    let (text, warnings) = py.detach(|| pruner.prune(&xml)).map_err(exception)?;
    warn(py, "", &warnings)?;
    Ok(text)
}

/// Prunes many dumps on all cores, and gives the results in their order. The options are those of `prune`.
///
/// Args:
///     dumps: Any iterable of dumps.
///     return_exceptions: Puts a bad dump's exception into the list, instead of raising it.
#[pyfunction]
#[pyo3(signature = (
    dumps, format = "paper", *, screen = None, remain_nodes = false, no_bounds = false, return_exceptions = false
))]
pub fn prune_batch(
    dumps: &Bound<'_, PyAny>,
    format: &str,
    screen: Option<Screen>,
    remain_nodes: bool,
    no_bounds: bool,
    return_exceptions: bool,
) -> PyResult<Vec<Py<PyAny>>> {
    /// Dumps between two looks for Ctrl-C. No more of a generator's are held at once.
    const CHUNK: usize = 1024;
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

    if dumps.extract::<Source>().is_ok() {
        return Err(PyTypeError::new_err("`dumps` is a single dump; give a list, or call `prune`"));
    }
    let (py, pruner) = (dumps.py(), Pruner::new(format, screen, remain_nodes, no_bounds)?);
    let (mut sources, mut results) = (dumps.try_iter()?.map(|dump| dump?.extract::<Source>()).fuse(), Vec::new());
    loop {
        let chunk = sources.by_ref().take(CHUNK).collect::<PyResult<Vec<_>>>()?;
        if chunk.is_empty() {
            return Ok(results);
        }
        for pruned in py.detach(|| parallel_map(&chunk, *CORES, |source| pruner.prune(source))) {
            let name = format!("dump {}", results.len());
            results.push(match pruned.with_context(|| name.clone()).map_err(exception) {
                Ok((text, warnings)) => {
                    warn(py, &(name + ": "), &warnings)?;
                    PyString::new(py, &text).into_any().unbind()
                }
                Err(error) if return_exceptions => error.into_value(py).into_any(),
                Err(error) => return Err(error),
            });
        }
        py.check_signals()?;
    }
}

/// Everything on the screen that a person could see and use: the lines of the format "compact", as objects.
///
/// Args:
///     xml: The dump, as for `prune`.
///     screen: The screen's (width, height) in pixels. By default it is measured from the dump.
#[pyfunction]
#[pyo3(signature = (xml, *, screen = None))]
pub fn elements(py: Python<'_>, xml: Source, screen: Option<Screen>) -> PyResult<Vec<Element>> {
    let read = || xml.read(screen).map(|dump| (Element::all(&dump), dump));
    let (elements, dump) = py.detach(read).map_err(exception)?;
    warn(py, "", dump.warnings())?;
    Ok(elements)
}

/// A control with its label, or a text that stands alone.
#[pyclass(frozen, eq, module = "tapwright")]
pub struct Element {
    dump: Dump,
    /// Its index among the screen's elements.
    #[pyo3(get)]
    id: usize,
}

impl Element {
    pub fn all(dump: &Dump) -> Vec<Self> {
        (0..dump.as_elements().len()).map(|id| Self { dump: dump.clone(), id }).collect()
    }

    fn inner(&self) -> &tapwright_screen::Element {
        &self.dump.as_elements()[self.id]
    }
}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        self.inner() == other.inner()
    }
}

#[pymethods]
impl Element {
    /// The id of the nearest element around it.
    #[getter]
    fn parent(&self) -> Option<usize> {
        self.inner().parent
    }

    /// Its class after the last dot, such as "Button".
    #[getter]
    fn class_name(&self) -> &str {
        &self.inner().class
    }

    /// Its texts, descriptions and hints on one line, joined by " | ".
    #[getter]
    fn text(&self) -> &str {
        &self.inner().text
    }

    /// What a text field holds, and None for any other element.
    #[getter]
    fn value(&self) -> Option<&str> {
        self.inner().value.as_deref()
    }

    /// The last part of its resource id, if it is a control without text. Otherwise it is empty.
    #[getter]
    fn name(&self) -> &str {
        &self.inner().name
    }

    /// What it does and the state that it is in, such as "clickable", "checked" and "covered".
    #[getter]
    fn flags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyFrozenSet>> {
        PyFrozenSet::new(py, self.inner().flags.iter().map(|flag| flag.name()))
    }

    /// Its (left, top, right, bottom) in pixels.
    #[getter]
    fn bounds(&self) -> (i32, i32, i32, i32) {
        let Rect { left, top, right, bottom } = self.inner().bounds;
        (left, top, right, bottom)
    }

    /// The same from 0 to 999, as "compact" prints it and a reply gives it.
    #[getter]
    fn r#box(&self) -> (u16, u16, u16, u16) {
        self.inner().bounds.to_relative(self.dump.screen()).0.into()
    }

    /// The pixel (x, y) at which a touch reaches it, and None if no touch can.
    #[getter]
    fn point(&self, py: Python<'_>) -> Option<(i32, i32)> {
        py.detach(|| self.inner().is_reachable().then(|| self.dump.touch_point(self.inner().bounds)))
    }

    /// For a covered element, the id of the control that lies on top of it.
    #[getter]
    fn covered_by(&self) -> Option<usize> {
        self.inner().covered_by
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (id, text, bounds) = (self.id, PyString::new(py, self.text()).repr()?, self.bounds());
        let flags = Vec::from_iter(self.inner().flags.iter().map(|flag| flag.name())).join(" ");
        Ok(format!("<Element {id} {} {text} {bounds:?} {flags}", self.class_name()).trim_end().to_owned() + ">")
    }
}
