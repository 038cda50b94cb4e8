// The titles that hold a term in two literatures, side by side.

import { address } from "../../address.js";
import { table } from "../../api.js";
import { counted, h, own } from "../../dom.js";
import { exportMenu } from "../../export.js";
import { card, load, nothing } from "../../panel.js";
import { pager } from "../../table.js";
import { marked as withWords } from "../search.js";

const TITLES = 12;

/** A title with its `spans` marked. They count characters, which are not the units of a string. */
function marked({ term, title, spans }) {
  // A heading has no place in the title, though the title may name it.
  if (!spans) return withWords(title ?? "", [term.replace(/ \[mh\]$/, "")]);
  const letters = [...(title ?? "")];
  const cuts = [0, ...(spans?.match(/\d+/g) ?? []).map(Number), letters.length];
  const pieces = cuts.slice(1).map((end, n) => letters.slice(cuts[n], end).join(""));
  return pieces.map((piece, n) => (n % 2 ? h("mark", null, piece) : piece));
}

function side(page, order, name, corpus, otherSide) {
  const host = h("div");
  const record = (row) =>
    h(
      "li",
      null,
      h("p", { dir: "auto" }, marked(row)),
      h(
        "p.hint",
        null,
        corpus
          ? h("a", { href: address(corpus.id, "document", { doc: row.doc }) }, own(row.doc))
          : own(row.doc),
        row.shared_headings
          ?.split("; ")
          .map((heading) =>
            h("mark.shared", { title: "A heading that the other side has too" }, own(heading)),
          ),
      ),
    );
  const turn = (current) =>
    load(host, page, async (watch) => {
      const choice = { filter: `side!=${otherSide}`, offset: (current - 1) * TITLES, limit: TITLES };
      const { total, rows } = await table(order, choice, watch);
      return [
        total > 0 ? h("ul.titles", null, rows.map(record)) : nothing("No title holds it."),
        h(".table-foot", null, counted(total, "title"), pager(current, Math.ceil(total / TITLES), turn)),
      ];
    });
  return h("section", { "aria-label": name }, h("h3", null, own(name)), turn(1));
}

export function titles(page, order, names, corpora) {
  const hint = "The term is marked in each title, and under it the headings that the other side has too.";
  return card(
    { title: [own(order.options.term)], hint, tools: exportMenu(page, order) },
    h(
      ".sides",
      null,
      side(page, order, names[0], corpora[0], "reference"),
      side(page, order, names[1], corpora[1], "target"),
    ),
  );
}
