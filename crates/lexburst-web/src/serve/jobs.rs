//! Work that runs apart from requests, and its answers, kept for as long as there is room.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use lexburst::{Context, Progress};
use serde_json::{Value, json};
use tokio::sync::Notify;

use super::rows::LastChoice;
use super::work::{Answer, Order};
use super::{App, locked};

const MOST_JOBS: usize = 256;
/// The tables that are kept, besides the latest, take up no more than this.
const MOST_BYTES: usize = 1 << 30;
const PATIENCE: Duration = Duration::from_millis(250);

pub(super) struct Job {
    id: u64,
    pub order: Order,
    stage: Mutex<(String, Option<u64>)>,
    done: AtomicU64,
    is_cancelled: AtomicBool,
    end: OnceLock<End>,
    ended: Notify,
    pub last_choice: LastChoice,
}

struct End {
    answer: Result<Answer, String>,
    notes: Vec<String>,
    bytes: usize,
}

impl Progress for Job {
    fn begin(&self, stage: &str, total: Option<u64>) {
        *locked(&self.stage) = (stage.to_owned(), total);
        self.done.store(0, Ordering::Relaxed);
    }

    fn advance(&self, steps: u64) -> bool {
        self.done.fetch_add(steps, Ordering::Relaxed);
        !self.is_cancelled.load(Ordering::Relaxed)
    }
}

impl Job {
    pub fn answer(&self) -> Option<&Answer> {
        self.end.get()?.answer.as_ref().ok()
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// How it stands when it ends, or after a moment if it does not.
    pub async fn status(&self) -> Value {
        let ended = self.ended.notified();
        if self.end.get().is_none() {
            let _ = tokio::time::timeout(PATIENCE, ended).await;
        }
        let id = self.id;
        match self.end.get() {
            Some(End { answer: Ok(answer), notes, .. }) => {
                json!({"id": id, "state": "done", "result": answer.result, "notes": notes})
            }
            Some(_) if self.is_cancelled.load(Ordering::Relaxed) => json!({"id": id, "state": "cancelled"}),
            Some(End { answer: Err(error), notes, .. }) => {
                json!({"id": id, "state": "failed", "error": error, "notes": notes})
            }
            None => {
                let ((stage, total), done) = (locked(&self.stage).clone(), self.done.load(Ordering::Relaxed));
                json!({"id": id, "state": "running", "stage": stage, "done": done, "total": total})
            }
        }
    }

    fn is_of_use(&self) -> bool {
        self.end.get().map_or(!self.is_cancelled.load(Ordering::Relaxed), |end| end.answer.is_ok())
    }

    fn run(&self, app: &App) {
        let context = Context {
            progress: self,
            files: &app.files,
            seed: app.seed,
            memory: app.memory,
            ..Context::default()
        };
        // With threads of its own, a short job need not wait for a long one.
        let work = || {
            let threads = rayon::ThreadPoolBuilder::new().num_threads(app.threads).build();
            let threads = threads.map_err(|cause| cause.to_string())?;
            threads.install(|| self.order.carry_out(app, &context)).map_err(|cause| cause.to_string())
        };
        let answer = catch_unwind(AssertUnwindSafe(work))
            .unwrap_or_else(|_| Err("lexburst has a fault; the terminal that runs it says where".into()))
            .map_err(|cause| app.files.as_given(&cause));
        let outcome = answer.as_ref().ok().and_then(Answer::outcome);
        let bytes = outcome.map_or(0, |outcome| {
            let products = outcome.products.iter().map(|(_, bytes)| bytes.len());
            outcome.table.to_arrow().get_array_memory_size() + products.sum::<usize>()
        });
        let notes = context.take_notes().iter().map(|note| app.files.as_given(note)).collect();
        let _ = self.end.set(End { answer, notes, bytes });
        self.ended.notify_waiters();
    }
}

#[derive(Default)]
pub(super) struct Jobs {
    /// From the least recently used.
    all: Mutex<Vec<Arc<Job>>>,
    next_id: AtomicU64,
}

impl Jobs {
    /// The job that has this order, or else a new one.
    pub fn start(&self, order: Order, app: &Arc<App>) -> Arc<Job> {
        if let Some(job) = self.recall(|job| job.order == order && job.is_of_use()) {
            return job;
        }
        let job = Arc::new(Job {
            id: self.next_id.fetch_add(1, Ordering::Relaxed),
            order,
            stage: Mutex::new(("Starting".into(), None)),
            done: 0.into(),
            is_cancelled: false.into(),
            end: OnceLock::new(),
            ended: Notify::new(),
            last_choice: LastChoice::default(),
        });
        self.make_room();
        locked(&self.all).push(job.clone());
        let (running, app) = (job.clone(), app.clone());
        tokio::task::spawn_blocking(move || running.run(&app));
        job
    }

    pub fn get(&self, id: u64) -> Option<Arc<Job>> {
        self.recall(|job| job.id == id)
    }

    pub fn cancel_all(&self) {
        locked(&self.all).iter().for_each(|job| job.cancel());
    }

    fn recall(&self, is_wanted: impl Fn(&Job) -> bool) -> Option<Arc<Job>> {
        let mut all = locked(&self.all);
        let place = all.iter().rposition(|job| is_wanted(job))?;
        all[place..].rotate_left(1);
        all.last().cloned()
    }

    fn make_room(&self) {
        let mut all = locked(&self.all);
        let mut bytes: usize = all.iter().filter_map(|job| Some(job.end.get()?.bytes)).sum();
        let mut jobs = all.len();
        all.retain(|job| match job.end.get() {
            Some(end) if jobs >= MOST_JOBS || (bytes > MOST_BYTES && end.bytes > MOST_BYTES / MOST_JOBS) => {
                (jobs, bytes) = (jobs - 1, bytes - end.bytes);
                false
            }
            _ => true,
        });
    }
}
