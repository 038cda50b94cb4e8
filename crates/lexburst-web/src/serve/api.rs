//! The requests that the module above lists.

use std::pin::Pin;
use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post, put};
use axum::{Json, Router};
use clap::ValueEnum;
use lexburst::analyses::COMMANDS;
use lexburst::export::Format;
use lexburst::{Command, Outcome, form};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;

use super::jobs::Job;
use super::rows::{Choice, cells};
use super::work::{self, Made, Order};
use super::{App, corpora, edits};

/// An order may list every file of a large drop.
const LARGEST_ORDER: usize = 64 << 20;

type Shared = State<Arc<App>>;
type Parameters = Query<Vec<(String, String)>>;
type Reply<T> = Result<T, (StatusCode, String)>;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/api/commands", get(commands))
        .route("/api/corpora", get(async |State(app): Shared| Json(app.corpora.outlines())))
        .route("/api/edits/{first}/{second}", get(edit).post(edit))
        .route("/api/files/{*name}", put(upload))
        .route("/api/jobs", post(start).layer(DefaultBodyLimit::max(LARGEST_ORDER)))
        .route("/api/jobs/{id}", get(status).delete(cancel))
        .route("/api/jobs/{id}/rows", get(rows))
        .route("/api/jobs/{id}/files/{name}", get(file))
}

fn refused(cause: impl ToString) -> (StatusCode, String) {
    (StatusCode::BAD_REQUEST, cause.to_string())
}

async fn commands() -> Json<Value> {
    let describe = |command: &Command| {
        let about = command.about;
        json!({
            "name": about.name,
            "summary": about.summary,
            "details": about.details,
            "columns": about.columns,
            "minor_columns": about.minor_columns,
            "figure": about.figure,
            "products": command.products,
            "options": form::fields(&work::options(command)),
        })
    };
    Json(json!({
        "commands": Vec::from_iter(COMMANDS.iter().map(describe)),
        "reading": form::fields(&corpora::reading()),
        "report": form::fields(&work::report_options()),
        "formats": Vec::from_iter(Format::value_variants().iter().filter_map(|format| {
            let value = format.to_possible_value()?;
            Some([value.get_name().to_owned(), value.get_help()?.to_string()])
        })),
        "stop_lists": Vec::from_iter(lexburst::text::stop_list_names()),
    }))
}

async fn edit(
    State(app): Shared,
    Path(corpora): Path<(usize, usize)>,
    step: Option<Json<edits::Step>>,
) -> Reply<Json<Value>> {
    let work = move || edits::of(corpora.into(), step.map(|Json(step)| step), &app);
    tokio::task::spawn_blocking(work).await.map_err(refused)?.map(Json).map_err(refused)
}

async fn upload(State(app): Shared, Path(name): Path<String>, mut body: Body) -> Reply<StatusCode> {
    let path =
        app.files.place(name.as_ref()).ok_or_else(|| refused("the name of a file must be a plain one"))?;
    let failed = |cause: std::io::Error| refused(app.files.as_given(&format!("cannot keep {name}: {cause}")));
    tokio::fs::create_dir_all(path.parent().unwrap_or(&path)).await.map_err(failed)?;
    // Never replaced, so that the answers that are kept stay true.
    let mut file = tokio::fs::File::create_new(&path).await.map_err(failed)?;
    let mut partial = Partial(Some(&path));
    while let Some(frame) = std::future::poll_fn(|task| Pin::new(&mut body).poll_frame(task)).await {
        file.write_all(&frame.map_err(refused)?.into_data().unwrap_or_default()).await.map_err(failed)?;
    }
    file.flush().await.map_err(failed)?;
    partial.0.take();
    Ok(StatusCode::CREATED)
}

/// Removes a file that did not arrive whole.
struct Partial<'a>(Option<&'a std::path::Path>);

impl Drop for Partial<'_> {
    fn drop(&mut self) {
        let _ = self.0.map(std::fs::remove_file);
    }
}

async fn start(State(app): Shared, Json(order): Json<Order>) -> Json<Value> {
    Json(app.jobs.start(order, &app).status().await)
}

fn job(app: &App, id: u64) -> Reply<Arc<Job>> {
    app.jobs.get(id).ok_or((StatusCode::NOT_FOUND, "that result is no longer kept; run it again".into()))
}

async fn status(State(app): Shared, Path(id): Path<u64>) -> Reply<Json<Value>> {
    Ok(Json(job(&app, id)?.status().await))
}

async fn cancel(State(app): Shared, Path(id): Path<u64>) -> Reply<StatusCode> {
    job(&app, id)?.cancel();
    Ok(StatusCode::NO_CONTENT)
}

/// Makes a response of a job's outcome, on a thread that may take its time.
async fn of_outcome(
    job: Arc<Job>,
    make: impl FnOnce(&Job, &Outcome) -> Reply<Response> + Send + 'static,
) -> Reply<Response> {
    let work = move || {
        let outcome = job.answer().and_then(work::Answer::outcome);
        make(&job, outcome.ok_or_else(|| refused("the job has made no table"))?)
    };
    tokio::task::spawn_blocking(work).await.map_err(refused)?
}

fn all<'a>(parameters: &'a [(String, String)], name: &'a str) -> impl Iterator<Item = &'a String> {
    parameters.iter().filter(move |(own, value)| own == name && !value.is_empty()).map(|(_, value)| value)
}

fn choice(parameters: &[(String, String)]) -> Choice {
    Choice {
        sort: all(parameters, "sort").last().cloned(),
        filters: all(parameters, "filter").cloned().collect(),
    }
}

async fn rows(State(app): Shared, Path(id): Path<u64>, Query(parameters): Parameters) -> Reply<Response> {
    of_outcome(job(&app, id)?, move |job, outcome| {
        let number =
            |name| all(&parameters, name).last().map(|text| text.parse()).transpose().map_err(refused);
        let (offset, limit) = (number("offset")?.unwrap_or(0), number("limit")?.unwrap_or(usize::MAX));
        let chosen = job.last_choice.rows(choice(&parameters), outcome).map_err(refused)?;
        let rows = cells(&outcome.table, chosen.iter().copied().skip(offset).take(limit));
        Ok(Json(json!({"total": chosen.len(), "rows": rows})).into_response())
    })
    .await
}

async fn file(
    State(app): Shared,
    Path((id, name)): Path<(u64, String)>,
    Query(parameters): Parameters,
) -> Reply<Response> {
    let job = job(&app, id)?;
    if let Some(Made::Report(html)) =
        job.answer().map(|answer| &answer.made).filter(|_| name == "report.html")
    {
        return Ok(download(&name, html.clone().into_bytes()));
    }
    of_outcome(job, move |job, outcome| {
        let lacking = || refused(format!("the job has made no {name}"));
        let figure = || outcome.figure.as_ref().ok_or_else(lacking);
        let (extension, bytes) = match name.split_once('.').unwrap_or((&name, "")) {
            ("figure", "svg") => ("svg", figure()?.to_svg().into_bytes()),
            ("figure", "png") => ("png", figure()?.to_png().map_err(refused)?),
            ("product", "") => {
                let (product, bytes) = outcome.products.first().ok_or_else(lacking)?;
                (product.extension, bytes.clone())
            }
            ("table", extension) => {
                let format = Format::from_str(extension, false).map_err(|_| lacking())?;
                let table = match choice(&parameters) {
                    whole if whole == Choice::default() => outcome.table.clone(),
                    some => outcome.table.with_rows(&job.last_choice.rows(some, outcome).map_err(refused)?),
                };
                let mut bytes = Vec::new();
                format.write(&table, &mut bytes).map_err(refused)?;
                (extension, bytes)
            }
            _ => return Err(lacking()),
        };
        Ok(download(&format!("{}.{extension}", job.order.command), bytes))
    })
    .await
}

fn download(name: &str, bytes: Vec<u8>) -> Response {
    let kind = if name.ends_with(".svg") { "image/svg+xml" } else { "application/octet-stream" };
    let saved = format!("attachment; filename=\"{name}\"");
    ([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, &saved)], bytes).into_response()
}
