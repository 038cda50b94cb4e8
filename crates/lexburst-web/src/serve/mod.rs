//! The local page, and the server behind it.
//!
//! # The API
//!
//! Every path is under [`Server::address`], which ends in a secret and a slash. A refusal has a status of
//! 400 or more, and its cause as plain text.
//!
//! | Request | Answer |
//! | --- | --- |
//! | `GET api/commands` | Each of the `commands` with its options and products, the options for `reading` and for the `report`, the `formats` and the `stop_lists` |
//! | `GET api/corpora` | The open corpora, each with its `id`, size and fields |
//! | `PUT api/files/PATH` | Stores the body, once. `PATH`, or a folder of it, can then be the value of a file option. A first folder named `~` and eight hexadecimal digits only keeps uploads apart |
//! | `GET` or `POST api/edits/A/C` | What has been struck out and grouped for the corpora `A` and `C`, with the files that say so, after any step in the body: an `lexburst::explore::Edit`, `"undo"` or `"redo"` |
//! | `POST api/jobs` | Starts `{command, options, corpus, figure, product}`, or finds the same job, and answers as the next does. Only `command` is required; `corpus` is 0 by default. An option is a value or a list |
//! | `GET api/jobs/ID` | Waits a moment for the job. `state` is `running` (with `stage`, `done`, `total`), `cancelled`, `failed` (with `error`, `notes`) or `done` (with `result`, `notes`) |
//! | `DELETE api/jobs/ID` | Cancels it |
//! | `GET api/jobs/ID/rows?offset=&limit=&sort=&filter=` | `{total, rows}`, each row a list of cells. `sort` is a column, or `-column` to descend; `filter` is text to look for or a test such as `count>5`, and may be repeated |
//! | `GET api/jobs/ID/files/NAME` | `table.tsv` (or another format; takes `sort` and `filter`), `figure.svg`, `figure.png` or `product`; of a report, `report.html` |
//!
//! A command's `result` has its `columns`, number of `rows`, `caption` and `command_line`. There are four
//! more commands: `report`; `open` (of `files`, with the options for reading), whose result is a corpus; and `word`
//! and `document`, for which see `lexburst::explore`.

mod api;
mod assets;
mod corpora;
mod edits;
mod files;
mod guard;
mod jobs;
mod rows;
mod work;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lexburst::{Context, CorpusOptions, Memory, Source};

use corpora::Corpora;
use files::GivenFiles;
use guard::Guard;
use jobs::Jobs;

/// What all requests share.
struct App {
    files: GivenFiles,
    corpora: Corpora,
    jobs: Jobs,
    seed: u64,
    memory: Memory,
    threads: usize,
}

/// A server that has its port, on the loopback interface.
pub struct Server {
    listener: TcpListener,
    guard: Arc<Guard>,
    app: Arc<App>,
}

impl Server {
    /// Takes `port`, or any free one if that is 0, and opens `sources` if there are any.
    ///
    /// Jobs get the seed and the memory of `context`, and as many threads as the caller's pool has.
    pub fn new(
        port: u16,
        sources: &[Source],
        options: &CorpusOptions,
        context: &Context,
    ) -> lexburst::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
            lexburst::Error::Unsuitable(format!(
                "cannot listen on port {port}: {cause}; --port 0 takes any free one"
            ))
        })?;
        let app = App {
            files: GivenFiles::new(sources.iter().chain(&options.meta))?,
            corpora: Corpora::default(),
            jobs: Jobs::default(),
            seed: context.seed,
            memory: context.memory,
            threads: rayon::current_num_threads(),
        };
        if !sources.is_empty() {
            app.corpora.open(sources, options, &app.files, context)?;
        }
        let guard = Arc::new(Guard::new(listener.local_addr()?.port())?);
        Ok(Self { listener, guard, app: Arc::new(app) })
    }

    /// Where the page is. Whoever has this address can read the corpus.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// An address that leads to the page once. Give this to another program, whose arguments every user
    /// of the machine can see.
    pub fn ticket(&self) -> String {
        self.guard.ticket()
    }

    /// Calls `ready`, and then serves until the process is interrupted or told to end.
    pub fn run(self, ready: impl FnOnce()) -> io::Result<()> {
        self.serve(|| stop_signal().inspect(|_| ready()))
    }

    /// Serves until `stop` gets a message or loses its sender, and leaves the process's signals alone.
    pub fn run_until(self, stop: std::sync::mpsc::Receiver<()>) -> io::Result<()> {
        self.serve(|| Ok(async { _ = tokio::task::spawn_blocking(move || stop.recv()).await }))
    }

    fn serve<F: Future<Output = ()>>(self, stop: impl FnOnce() -> io::Result<F>) -> io::Result<()> {
        let Self { listener, guard, app } = self;
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let routes = api::routes().with_state(app.clone()).fallback(assets::serve);
        let served = runtime.block_on(async {
            use axum::serve::ListenerExt;
            let listener =
                tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| _ = stream.set_nodelay(true));
            let stop = stop()?;
            tokio::select! {
                served = axum::serve(listener, guard.around(routes)).into_future() => served,
                () = stop => Ok(()),
            }
        });
        app.jobs.cancel_all();
        runtime.shutdown_background();
        app.files.remove_uploads();
        served
    }
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut end) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    // Closing the terminal must remove the uploads too. Under `nohup` there is none, and a hang-up is ignored.
    let kind = if io::IsTerminal::is_terminal(&io::stderr()) {
        SignalKind::hangup()
    } else {
        SignalKind::terminate()
    };
    let mut closed = signal(kind)?;
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = end.recv() => {}, _ = closed.recv() => {} }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
