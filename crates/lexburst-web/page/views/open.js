// Makes a corpus of dropped or chosen files.

import { address } from "../address.js";
import { Failure, run } from "../api.js";
import { brief, counted, h, icon, own } from "../dom.js";
import { chosenFiles, droppedFiles, givenName, upload } from "../files.js";
import { form } from "../form.js";
import { card, failure, heading, load, nothing } from "../panel.js";

/** More loose files than this are read as a folder, which keeps the address and the commands short. */
const MOST_NAMED = 20;

/** What was dropped on another view, until this one is drawn. */
let dropped = null;

export function corpusName({ names }) {
  const name = names[0]
    .replace(/[\\/]+$/, "")
    .split(/[\\/]/)
    .at(-1);
  return (name === "." ? "Your files" : name) + (names.length > 1 ? ` and ${names.length - 1} more` : "");
}

/** Files dropped anywhere become a corpus, unless a view has taken the drop for itself. */
export function acceptDrops(currentPage) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const hint = (isShown) => document.body.classList.toggle("is-dropping", isShown);
  addEventListener("dragover", (event) => {
    hint(hasFiles(event) && !event.defaultPrevented);
    if (hasFiles(event)) event.preventDefault();
  });
  addEventListener("dragleave", (event) => event.relatedTarget || hint(false));
  addEventListener("drop", (event) => {
    hint(false);
    if (!hasFiles(event) || event.defaultPrevented) return;
    event.preventDefault();
    dropped = droppedFiles(event.dataTransfer);
    currentPage().go("open");
  });
}

function dropZone(send) {
  const chooser = (label, kind, more) => {
    const picker = h("input", {
      type: "file",
      hidden: true,
      ...more,
      onchange: () => send(chosenFiles(picker)),
    });
    return [h(kind, { type: "button", onclick: () => picker.click() }, label), picker];
  };
  return h(
    ".drop-zone",
    null,
    icon("open"),
    h("h2", null, "Drop files or folders here"),
    h(
      "p",
      null,
      "Plain text, Word, PDF, HTML, EPUB, spreadsheets, CSV, JSON, XML, CoNLL-U, archives of any of them, or a saved index.",
    ),
    h(
      ".buttons",
      null,
      chooser("Choose files", "button.primary", { multiple: true }),
      chooser("Choose a folder", "button", { webkitdirectory: true }),
    ),
    h("p.hint", null, "They stay on this computer."),
  );
}

/** A button for each field, if the files could not be read because none is plainly the text. */
export function textFieldQuestion(error, answer) {
  const fields = error.message.match(/--text-field from: (.*)$/)?.[1].split(", ");
  const choice = (name) => h("button", { type: "button", onclick: () => answer(name) }, own(name));
  return fields && card({ title: "Which field holds the text?" }, h(".buttons", null, fields.map(choice)));
}

/** Reads files that the server has, or says what to settle first. */
function reading(page, files) {
  const values = page.values((name) => name !== "files" && !name.startsWith("_"));
  const read = (values) => page.go("open", { files, ...values, _run: 1 });
  const options = () =>
    form({ __proto__: page, corpus: null }, page.catalogue.reading, values, "Read the files", read);
  if (!page.get("_run")) return options();
  const open = async (watch) => {
    const { result } = await run({ command: "open", options: { files, ...values } }, watch);
    location.replace(address(result.id, "overview"));
  };
  const onFailure = (error) => [
    failure(error),
    textFieldQuestion(error, (name) => read({ ...values, text_field: name })),
    options(),
  ];
  return load(h(".stack"), page, open, onFailure);
}

function openCorpora(page) {
  const item = (corpus) =>
    h(
      "li",
      null,
      h("a", { href: address(corpus.id, "overview") }, own(corpusName(corpus))),
      h("span", null, `${counted(corpus.documents, "document")}, ${brief(corpus.tokens)} tokens`),
    );
  return (
    page.corpora.length > 0 && card({ title: "Already open" }, h("ul.corpora", null, page.corpora.map(item)))
  );
}

export default {
  name: "open",
  title: "Open files",
  icon: "open",
  needsNoCorpus: true,
  draw(page) {
    const files = page.parameters.getAll("files");
    if (files.length > 0) {
      return [heading("Reading", corpusName({ names: files.map(givenName) })), reading(page, files)];
    }
    const status = h("div");
    const send = (found) =>
      load(status, page, async (watch) => {
        const sources = await upload(await found, watch);
        if (sources.length === 0) throw new Failure("there are no files in that");
        page.go("open", {
          files: sources.length > MOST_NAMED ? `${sources[0].split("/")[0]}/.` : sources,
          _run: 1,
        });
      });
    if (dropped) send(dropped);
    dropped = null;
    return [
      heading(
        "Words come in bursts",
        "Open a corpus",
        h(
          "p.lead",
          null,
          "See what your texts are about, where, and what sets one group of them apart from another.",
        ),
      ),
      page.isLost && nothing("That address belongs to a corpus that is not open."),
      status,
      dropZone(send),
      openCorpora(page),
    ];
  },
};
