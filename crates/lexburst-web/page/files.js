// Files that the user gives to the page.

import { put } from "./api.js";
import { counted } from "./dom.js";

const AT_ONCE = 6;

/** A file's name, without the folder that keeps its upload apart. */
export const givenName = (source) => source.replace(/^~\w+\//, "");

/** The files that options can name. */
export const keptFiles = () => JSON.parse(localStorage.getItem("files") ?? "{}")[location.pathname] ?? [];

export function keep(sources) {
  // The path is new with each server, whose files go when it stops.
  localStorage.setItem("files", JSON.stringify({ [location.pathname]: [...keptFiles(), ...sources] }));
  return sources;
}

/** Sends `[path, blob]` pairs, and gives the name of each file or folder at their top. */
export async function upload(files, { signal, progress }) {
  const folder = `~${crypto.randomUUID().slice(0, 8)}`;
  const total = files.reduce((sum, [, blob]) => sum + blob.size, 0);
  const [waiting, stage] = [files.values(), `Copying ${counted(files.length, "file")}`];
  let done = 0;
  progress({ stage });
  const send = async () => {
    for (const [path, blob] of waiting) {
      await put(`${folder}/${path}`, blob, signal);
      progress({ stage, done: (done += blob.size), total });
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, send));
  return [...new Set(files.map(([path]) => `${folder}/${path.split("/")[0]}`))].sort();
}

/** The files of an `input`, as `upload` takes them. */
export const chosenFiles = (input) =>
  [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);

/** The same of a drop, with all that its folders hold. Call it before the event is over. */
export async function droppedFiles({ items }) {
  const inside = async (entry) => {
    if (entry.isFile)
      return [[entry.fullPath.slice(1), await new Promise((done, fail) => entry.file(done, fail))]];
    const [reader, found] = [entry.createReader(), []];
    // A reader gives a folder's entries a batch at a time.
    for (let batch; (batch = await new Promise((done, fail) => reader.readEntries(done, fail))).length > 0;) {
      found.push(await Promise.all(batch.map(inside)));
    }
    return found.flat(2);
  };
  const of = (item) => {
    const entry = item.webkitGetAsEntry();
    return entry ? inside(entry) : [[item.getAsFile().name, item.getAsFile()]];
  };
  return (await Promise.all([...items].filter((item) => item.kind === "file").map(of))).flat();
}
