//! Screenshots to and from NumPy and Pillow.

use std::path::PathBuf;

use pyo3::exceptions::{PyOSError, PyTypeError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict};
use tapwright_agent::Screenshot;
use tapwright_engine::files::read_screenshot;
use tapwright_screen::Size;

use crate::errors::{ScreenshotError, exception};

/// The memory of a NumPy array, which keeps this alive. Rust never looks at it again, so the array may be written to.
#[pyclass(frozen, module = "tapwright._native")]
pub struct Pixels {
    _rgb: Vec<u8>,
    address: usize,
    size: Size,
}

impl Pixels {
    /// The one copy of the screenshot, which needs no GIL.
    pub fn of(screenshot: &Screenshot) -> Self {
        let mut rgb = screenshot.rgb().to_vec();
        Self { address: rgb.as_mut_ptr().expose_provenance(), _rgb: rgb, size: screenshot.size() }
    }

    pub fn into_array(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        as_array(py)?.call1((self,))
    }
}

#[pymethods]
impl Pixels {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (interface, is_read_only) = (PyDict::new(py), false);
        interface.set_item("version", 3)?;
        interface.set_item("typestr", "|u1")?;
        interface.set_item("shape", (self.size.height, self.size.width, 3))?;
        interface.set_item("data", (self.address, is_read_only))?;
        Ok(interface)
    }
}

fn as_array(py: Python<'_>) -> PyResult<&Bound<'_, PyAny>> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    AS_ARRAY.import(py, "numpy", "asarray")
}

pub fn to_pillow<'py>(py: Python<'py>, image: &Screenshot) -> PyResult<Bound<'py, PyAny>> {
    let Size { width, height } = image.size();
    py.import("PIL.Image")?.call_method1("frombytes", ("RGB", (width, height), PyBytes::new(py, image.rgb())))
}

/// From an image file's bytes or path, a Pillow image, or an array.
pub fn screenshot(image: &Bound<'_, PyAny>) -> PyResult<Screenshot> {
    let py = image.py();
    if let Ok(bytes) = image.extract::<PyBackedBytes>() {
        return py.detach(|| Screenshot::decode(&bytes)).map_err(exception);
    }
    if let Ok(path) = image.extract::<PathBuf>() {
        return py.detach(|| read_screenshot(&path)).map_err(exception);
    }
    if !image.hasattr("convert")? && !image.hasattr("__array__")? {
        let kinds = "a screenshot is a file's path or bytes, a Pillow image or an array";
        return Err(PyTypeError::new_err(format!("{kinds}, and not {}", image.get_type().name()?)));
    }
    // Pillow decodes a file only now.
    let rgb = if image.hasattr("convert")? { image.call_method1("convert", ("RGB",)) } else { Ok(image.clone()) };
    let rgb = rgb.map_err(|error| match error.is_instance_of::<PyOSError>(py) {
        true => ScreenshotError::new_err(error.value(py).to_string()),
        false => error,
    })?;
    let array = as_array(py)?.call1((rgb,))?;
    let (shape, dtype) = (array.getattr("shape")?, array.getattr("dtype")?);
    let screenshot = match shape.extract() {
        Ok((height, width, 3)) if dtype.eq("uint8")? => {
            Screenshot::from_rgb(Size { width, height }, array.call_method0("tobytes")?.extract()?)
        }
        _ => None,
    };
    let wanted = "a screenshot's array has the shape (height, width, 3) and the type uint8";
    screenshot.ok_or_else(|| ScreenshotError::new_err(format!("{wanted}, and this has {shape} and {dtype}")))
}
