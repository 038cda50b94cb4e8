//! Sparse matrices, as arrays that NumPy takes over without a copy.

use lexburst::vectorizer::Csr;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// The values, the columns and the starts of the rows, with the shape.
pub type Matrix = (Numbers, Numbers, Numbers, (usize, usize));

pub fn of<T: Copy + Send + Sync + 'static>(matrix: Csr<T>) -> Matrix {
    let shape = (matrix.rows(), matrix.width());
    let (starts, columns, values) = matrix.into_parts();
    // SciPy wants signed indices, and these are too small for the sign to matter.
    (Numbers::new(values, 'f'), Numbers::new(columns, 'i'), Numbers::new(starts, 'i'), shape)
}

/// A vector that only NumPy reads and writes, and that lives as long as NumPy's array does.
#[pyclass(frozen, module = "lexburst._native")]
pub struct Numbers {
    address: usize,
    length: usize,
    kind: String,
    _owner: Box<dyn Send + Sync>,
}

impl Numbers {
    fn new<T: Send + Sync + 'static>(mut numbers: Vec<T>, kind: char) -> Self {
        let order = if cfg!(target_endian = "big") { '>' } else { '<' };
        let (address, length) = (numbers.as_mut_ptr().expose_provenance(), numbers.len());
        Self { address, length, kind: format!("{order}{kind}{}", size_of::<T>()), _owner: Box::new(numbers) }
    }
}

#[pymethods]
impl Numbers {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("shape", (self.length,))?;
        interface.set_item("typestr", &self.kind)?;
        interface.set_item("data", (self.address, false))?;
        Ok(interface)
    }
}
