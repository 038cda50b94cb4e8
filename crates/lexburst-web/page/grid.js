// Draws some rows of a result.

import { address } from "./address.js";
import { decimalsFor, h, isRightToLeft, number, own } from "./dom.js";

/** The first of these columns that a table has gets a bar in each cell. */
const BARRED = ["burstiness", "log_dice", "score", "probability", "count"];
/** The options of a list of bridges or candidates that its terms' titles depend on. */
const OF_TITLES = [
  "against",
  "where",
  "map",
  "stem",
  "keep_case",
  "ngrams",
  "term_field",
  "heading_field",
  "abstracts",
];

/** The address of a row's document at the row's place, unless the document is in a corpus that is not open. */
function documentOf(page, command, doc, row) {
  if (command === "bridges" && row.side === "reference") {
    const against = String(page.parameters.getAll("against"));
    const other =
      page.corpora[page.get("_other")] ?? page.corpora.find(({ sources }) => String(sources) === against);
    return other && address(other.id, "document", { doc });
  }
  // Other commands' `start` is a date, or counts characters.
  const at = command === "bursts" ? row.start : row.position;
  const form = /[\p{L}\p{N}]/u.test(row.form ?? "") ? row.form : null;
  return page.documentLink(doc, { at, term: row.match ?? row.term ?? form });
}

function textCell(page, command, name, row, linked) {
  const value = row[name];
  if (name === "term" && ["bridges", "discover"].includes(command)) {
    const options = page.values((name) => OF_TITLES.includes(name));
    return h("a.term", { href: page.link("bridges", { ...options, titles: true, term: value }) }, own(value));
  }
  // The values of a field are no words of the text.
  if (name === "term" && !page.get("term_field"))
    return h("a.term", { href: page.wordLink(value, linked) }, own(value));
  if (name === "doc" || name.endsWith("_doc")) {
    return h("a.doc", { href: documentOf(page, command, value, row), title: value }, own(value));
  }
  if (name === "pmid" && command === "namesakes" && row.name) {
    const href = page.link(command, { like: value, name: row.name });
    return h("a", { href, title: "Rank the other papers of this name against this one" }, own(value));
  }
  return name === "kind" ? h("span.badge", { "data-kind": value }, value) : own(value);
}

function cellMaker(page, command, { name, kind }, rows, { centred, barred, isFigure, linked }) {
  const side = centred?.indexOf(name) ?? -1;
  if (side === 1) {
    return (row) =>
      h("td.match", null, h("a", { href: documentOf(page, command, row.doc, row) }, own(row[name])));
  }
  if (side >= 0)
    return (row) => h(side ? "td.after" : "td.before", null, h("div", null, h("span", null, row[name])));
  if (kind === "text")
    return (row) =>
      h(
        "td.text",
        { title: centred && row[name] },
        row[name] !== null && textCell(page, command, name, row, linked),
      );
  const sizes = rows.map((row) => Math.abs(row[name] ?? 0)).sort((a, b) => a - b);
  const decimals = kind === "whole" ? 0 : decimalsFor(sizes[Math.floor(sizes.length * 0.75)]);
  return (row) => {
    const value = row[name];
    // A field, such as a year, is shown as it is written.
    const text = value === null ? "" : isFigure ? number(value, decimals) : String(value);
    const bar = name === barred && h("i.meter", { "--share": Math.max(0, value) / (sizes.at(-1) || 1) });
    return h(
      "td.number",
      { title: kind === "real" && value },
      bar ? h(".metered", null, bar, h("span", null, text)) : text,
    );
  };
}

/**
 * A table of `rows` in these `columns`, from the result of `command`. `centred` names three columns that read as
 * a line. With `onSort`, the headings are buttons. `linked` is added to the links to words.
 */
export function grid(page, command, columns, rows, { centred, sort, onSort, linked } = {}) {
  const meanings = new Map(page.command(command).columns);
  const barred = BARRED.find((name) =>
    columns.some((column) => column.name === name && column.kind !== "text"),
  );
  const makers = columns.map((column) =>
    cellMaker(page, command, column, rows, { centred, barred, linked, isFigure: meanings.has(column.name) }),
  );
  const lines = centred ? rows.map((row) => row[centred[0]] + row[centred[1]]) : [];
  const dir = lines.filter(isRightToLeft).length > lines.length / 2 ? "rtl" : "ltr";
  const head = ({ name, kind }) => {
    const state = sort === name ? "ascending" : sort === `-${name}` ? "descending" : null;
    const [first, second] = kind === "text" ? [name, `-${name}`] : [`-${name}`, name];
    const onclick = () => onSort(sort === first ? second : sort === second ? null : first);
    const side = ["before", "match", "after"][centred?.indexOf(name)];
    const label = (dir === "rtl" && side) || name.replaceAll("_", " ");
    const align = side ?? (kind === "text" ? "text" : "number");
    const properties = { scope: "col", title: meanings.get(name), "aria-sort": state };
    return h(
      `th.${align}`,
      properties,
      onSort ? h("button", { type: "button", "data-key": name, onclick }, label) : label,
    );
  };
  const follow = ({ target }) => {
    if (!target.closest("a") && getSelection().isCollapsed)
      target.closest("tr")?.querySelector(".match a")?.click();
  };
  const body = rows.map((row) =>
    h(
      "tr",
      null,
      makers.map((make) => make(row)),
    ),
  );
  const table = h(
    centred ? "table.lines" : "table",
    { dir },
    h("thead", null, h("tr", null, columns.map(head))),
    h("tbody", { onclick: centred && follow, onkeydown: stepBetweenRows }, body),
  );
  return h(".scroller", null, table);
}

/** The arrow keys move to the same link of the next row. */
function stepBetweenRows(event) {
  const cell = event.target.closest("td");
  const row = { ArrowDown: cell?.parentNode.nextSibling, ArrowUp: cell?.parentNode.previousSibling }[
    event.key
  ];
  if (!row) return;
  event.preventDefault();
  row.cells[cell.cellIndex].querySelector("a")?.focus();
}

/** One row with many columns, each under the other with its meaning. */
export function sideways(page, command, columns, row) {
  const meanings = new Map(page.command(command).columns);
  const line = ({ name, kind }) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, name.replaceAll("_", " ")),
      h(
        "td.text",
        null,
        kind !== "text" ? number(row[name]) : row[name] !== null && textCell(page, command, name, row),
      ),
      h("td.meaning", null, meanings.get(name)),
    );
  return h(".scroller", null, h("table.sideways", null, h("tbody", null, columns.map(line))));
}
