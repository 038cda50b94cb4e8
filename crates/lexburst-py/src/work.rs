//! Long work, done without the interpreter's lock and stopped by Ctrl-C.
//!
//! Each piece of work has threads of its own and never uses rayon's global pool, whose threads a forked
//! process would wait for in vain.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use lexburst::{Context, Progress};
use lexburst_cli::embed::Call;
use pyo3::prelude::*;

use crate::errors::{plain, raise};
use crate::inputs::Given;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// How long cancelled work has to clear up before it is left to end by itself.
const GRACE: Duration = Duration::from_secs(1);

/// A result, with the notes that were made on the way.
pub type Noted<T> = (T, Vec<String>);

#[derive(Default)]
struct Cancel(AtomicBool);

impl Progress for Cancel {
    fn begin(&self, _stage: &str, _total: Option<u64>) {}

    fn advance(&self, _steps: u64) -> bool {
        !self.0.load(Relaxed)
    }
}

/// Does `work` for the command `name`, with the options that are `given`.
pub fn call<T: Send + 'static>(
    py: Python,
    name: &str,
    given: Given,
    work: impl FnOnce(&Call, &mut Context) -> anyhow::Result<T> + Send + 'static,
) -> PyResult<Noted<T>> {
    let call = Call::new(name, &given.values).map_err(plain)?;
    let cancel = Arc::new(Cancel::default());
    let (progress, (sender, receiver)) = (cancel.clone(), channel());
    let worker = std::thread::Builder::new().spawn(move || {
        let mut context = Context { progress: &*progress, files: &given, ..Context::default() };
        let result = call.within(&mut context, |context| work(&call, context));
        let notes = context.take_notes();
        // Python's buffers are given back while the caller still waits without the lock.
        drop(given);
        let _ = sender.send((result, notes));
    })?;
    let waited = py.detach(move || {
        loop {
            match receiver.recv_timeout(BETWEEN_LOOKS) {
                Ok(done) => return Ok(Some(done)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Err(interrupt) = Python::attach(|py| py.check_signals()) {
                cancel.0.store(true, Relaxed);
                let _ = receiver.recv_timeout(GRACE);
                return Err(interrupt);
            }
        }
    });
    match waited? {
        Some((Ok(result), notes)) => Ok((result, notes)),
        Some((Err(error), notes)) => Err(raise(error, notes)),
        None => std::panic::resume_unwind(worker.join().expect_err("only a panic leaves no result")),
    }
}
