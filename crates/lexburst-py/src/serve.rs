//! The page that is served in the background.

use std::io;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use pyo3::prelude::*;

use crate::errors::plain;
use crate::inputs::Given;
use crate::work::{Noted, call};

/// The server's thread, which ends when the sender is dropped.
type Running = Option<(Sender<()>, JoinHandle<io::Result<()>>)>;

/// A server on a thread of its own.
#[pyclass(frozen, module = "lexburst._native")]
pub struct Serving {
    #[pyo3(get)]
    address: String,
    running: Mutex<Running>,
}

#[pymethods]
impl Serving {
    #[staticmethod]
    fn start(py: Python, given: Given) -> PyResult<Noted<Self>> {
        call(py, "serve", given, |call, context| {
            let (server, (stop, stopped)) = (call.serve(context)?, channel());
            let address = server.address();
            let thread = std::thread::Builder::new().spawn(move || server.run_until(stopped))?;
            Ok(Self { address, running: Mutex::new(Some((stop, thread))) })
        })
    }

    #[getter]
    fn is_running(&self) -> bool {
        self.running().as_ref().is_some_and(|(_, thread)| !thread.is_finished())
    }

    fn stop(&self, py: Python) -> PyResult<()> {
        let Some((stop, thread)) = self.running().take() else { return Ok(()) };
        drop(stop);
        py.detach(|| thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(plain)
    }
}

impl Serving {
    fn running(&self) -> MutexGuard<'_, Running> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
