// Takes the exports that the loop works on.

import { address } from "../../address.js";
import { Failure, run } from "../../api.js";
import { counted, fill, h, icon, own, select } from "../../dom.js";
import { chosenFiles, droppedFiles, givenName, upload } from "../../files.js";
import { heading, load } from "../../panel.js";
import { corpusName } from "../open.js";

/** A place to drop or choose files. `take(sources, watch)` gets them once the server has them. */
export function dropTarget(page, label, present, take) {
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
  return h(
    ".drop-zone.small",
    { role: "group", "aria-label": label, ondrop, ondragover: (event) => event.preventDefault() },
    icon("open"),
    h("h2", null, label),
    h("button", { type: "button", onclick: () => picker.click() }, "Choose files"),
    picker,
    status,
  );
}

/** Asks for two literatures, and goes on to `view` when it has both. */
export function setUp(page, view) {
  const chosen = [];
  const shown = [h("p.hint", { role: "status" }), h("p.hint", { role: "status" })];
  const choose = (side, corpus) => {
    chosen[side] = corpus;
    fill(shown[side], corpus && [own(corpusName(corpus)), `: ${counted(corpus.documents, "record")}`]);
    if (chosen[0] && chosen[1]) location.hash = address(chosen[0].id, view, { _other: chosen[1].id });
  };
  const open = async (side, files, watch) => {
    const { result } = await run({ command: "open", options: { files } }, watch);
    choose(side, (page.corpora[result.id] = result));
  };
  const side = (label, n) => {
    const already = [
      ["", "Or one that is open"],
      ...page.corpora.map((corpus) => [String(corpus.id), corpusName(corpus)]),
    ];
    const onchange = ({ target }) => choose(n, page.corpora[target.value]);
    return h(
      ".stack",
      null,
      dropTarget(page, label, [], (files, watch) => open(n, files, watch)),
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
