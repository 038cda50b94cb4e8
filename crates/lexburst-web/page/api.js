// Talks to the server. Its requests are listed in src/serve/mod.rs.

/** A refusal, with the notes that may explain it. */
export class Failure extends Error {
  constructor(message, notes = []) {
    super(message);
    this.notes = notes;
  }
}

async function ask(path, settings) {
  const response = await fetch(`api/${path}`, settings).catch((cause) => {
    settings?.signal?.throwIfAborted();
    throw new Failure(`lexburst does not answer; is \`lexburst serve\` still running? (${cause.message})`);
  });
  if (!response.ok) throw new Failure(await response.text());
  return response;
}

export const get = async (path, signal) => (await ask(path, { signal })).json();

/**
 * Runs `{command, options, corpus}` and gives `{id, result, notes}`. The server keeps answers, so running
 * an order again costs nothing. `watch` is `{signal, progress}`; aborting the signal cancels the job.
 */
export async function run(order, { signal, progress }) {
  const body = JSON.stringify(order);
  // The first request is never aborted, because only its answer says which job to cancel.
  const start = async () =>
    (await ask("jobs", { method: "POST", headers: { "content-type": "application/json" }, body })).json();
  let job = await start();
  try {
    // Another view may have cancelled a job that this one shares.
    while (job.state === "running" || job.state === "cancelled") {
      signal.throwIfAborted();
      if (job.state === "running") progress?.(job);
      job = job.state === "running" ? await get(`jobs/${job.id}`, signal) : await start();
    }
  } finally {
    if (signal.aborted && job.state === "running")
      ask(`jobs/${job.id}`, { method: "DELETE" }).catch(() => {});
  }
  signal.throwIfAborted();
  if (job.state === "failed") throw new Failure(job.error, job.notes);
  return job;
}

/** The edits of two corpora, after any `step`. */
export async function edits(corpora, step) {
  const change = step && {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(step),
  };
  return (await ask(`edits/${corpora.join("/")}`, change)).json();
}

/** Named values, in which a list repeats its name and what is empty is left out. */
export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return new URLSearchParams(pairs.filter(([, value]) => value != null && value !== ""));
}

/** `{total, rows}` of a job's table, each row an object. `choice` is `{offset, limit, sort, filter}`. */
export async function rows(job, choice, signal) {
  const { total, rows } = await get(`jobs/${job.id}/rows?${query(choice)}`, signal);
  return { total, rows: named(job.result.columns, rows) };
}

export const named = (columns, rows) =>
  rows.map((cells) => Object.fromEntries(columns.map(({ name }, n) => [name, cells[n]])));

/** Runs an order, and gives the job with some of its rows. */
export async function table(order, choice, watch) {
  const job = await run(order, watch);
  return { job, ...(await rows(job, choice, watch.signal)) };
}

export const fileAddress = (job, name, choice = {}) => `api/jobs/${job.id}/files/${name}?${query(choice)}`;

export const fetchFile = async (address, signal) =>
  (await ask(address.replace("api/", ""), { signal })).blob();

export const put = (path, body, signal) =>
  ask(`files/${path.split("/").map(encodeURIComponent).join("/")}`, { method: "PUT", body, signal });
