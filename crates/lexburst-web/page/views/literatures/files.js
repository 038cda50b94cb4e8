// Takes the exports that the loop works on.

import { address } from "../../address.js";
import { Failure, run } from "../../api.js";
import { counted, fill, h, icon, own, select } from "../../dom.js";
import { chosenFiles, droppedFiles, givenName, upload } from "../../files.js";
import { failure, heading, load } from "../../panel.js";
import { corpusName, textFieldQuestion } from "../open.js";

/**
 * A place to drop or choose files. `take(sources, watch)` gets them once the server has them. It also takes
 * what is dropped beside it, while `isNext()`.
 */
export function dropTarget(page, label, present, take, isNext = () => true) {
  const status = h(
    "div",
    null,
    present.length > 0 &&
      h(
        ".chips",
        null,
        present.map((name) => h("span.chip", null, own(givenName(name)))),
      ),
  );
  const send = (found) =>
    load(status, page, async (watch) => {
      const sources = await upload(await found, watch);
      if (sources.length === 0) throw new Failure("there are no files in that");
      return take(sources, watch);
    });
  const picker = h("input", {
    type: "file",
    hidden: true,
    multiple: true,
    onchange: () => send(chosenFiles(picker)),
  });
  const ondrop = (event) => {
    event.preventDefault();
    send(droppedFiles(event.dataTransfer));
  };
  const stray = (handle) => (event) =>
    !event.defaultPrevented && event.dataTransfer.types.includes("Files") && isNext() && handle(event);
  const ondragover = (event) => event.preventDefault();
  document.addEventListener("drop", stray(ondrop), { signal: page.signal });
  document.addEventListener("dragover", stray(ondragover), { signal: page.signal });
  return h(
    ".drop-zone.small",
    { role: "group", "aria-label": label, ondrop, ondragover },
    icon("open"),
    h("h2", null, label),
    h("button", { type: "button", onclick: () => picker.click() }, "Choose files"),
    picker,
    status,
  );
}

/** Asks for two literatures, and goes on to `view` when it has both. */
export function setUp(page, view) {
  const [chosen, given, shown] = [[], [], [h(".stack"), h(".stack")]];
  // The commands read both literatures with the same options.
  let text_field;
  const choose = (side, corpus) => {
    chosen[side] = corpus;
    if (chosen[0] && chosen[1]) location.hash = address(chosen[0].id, view, { _other: chosen[1].id });
    return (
      corpus &&
      h("p.hint", { role: "status" }, own(corpusName(corpus)), `: ${counted(corpus.documents, "record")}`)
    );
  };
  const open = (side, files) => {
    [given[side], chosen[side]] = [files, null];
    const part = () => files.forEach((file, n) => open(n, [file]));
    const offer =
      files.length === 2 &&
      h("button.primary", { type: "button", onclick: part }, "These are the two literatures");
    const work = async (watch) => {
      const { result } = await run({ command: "open", options: { files, text_field } }, watch);
      return [choose(side, (page.corpora[result.id] = result)), offer];
    };
    const answer = (name) => {
      text_field = name;
      given.forEach((files, n) => files && open(n, files));
    };
    load(shown[side], page, work, (error) => textFieldQuestion(error, answer) || failure(error));
  };
  const side = (label, n) => {
    const already = [
      ["", "Or one that is open"],
      ...page.corpora.map((corpus) => [String(corpus.id), corpusName(corpus)]),
    ];
    const onchange = ({ target }) => {
      given[n] = null;
      fill(shown[n], choose(n, page.corpora[target.value]));
    };
    return h(
      ".stack",
      null,
      dropTarget(
        page,
        label,
        [],
        (files) => open(n, files),
        () => n === 1 || !(given[0] || chosen[0]),
      ),
      page.corpora.length > 0 &&
        select({ "aria-label": `${label}, from those that are open`, onchange }, already),
      shown[n],
    );
  };
  return [
    heading(
      "Link literatures",
      "What do two subjects have in common?",
      h(
        "p.lead",
        null,
        "Search PubMed for each subject, save the results in PubMed format, and drop the two files here. Any other corpus of titles serves too.",
      ),
    ),
    h(".halves", null, ["The first literature", "The second literature"].map(side)),
  ];
}
