// Draws some rows of a result.

import { decimalsFor, h, isRightToLeft, number, own } from "./dom.js";

/** The first of these columns that a table has gets a bar in each cell. */
const BARRED = ["burstiness", "log_dice", "score", "probability", "count"];

/** Where in a document a row is, and what it found there. */
function place(page, row) {
  const at = [row.position, row.start].find(Number.isInteger);
  return { at, term: row.match ?? row.term };
}

function textCell(page, name, value, row, linked) {
  if (name === "term") return h("a.term", { href: page.wordLink(value, linked) }, own(value));
  if (name === "doc" || name.endsWith("_doc")) {
    return h("a.doc", { href: page.documentLink(value, place(page, row)), title: value }, own(value));
  }
  return name === "kind" ? h("span.badge", { "data-kind": value }, value) : own(value);
}

function cellMaker(page, { name, kind }, rows, { centred, barred, isFigure, linked }) {
  const side = centred?.indexOf(name) ?? -1;
  if (side === 1) {
    return (row) =>
      h("td.match", null, h("a", { href: page.documentLink(row.doc, place(page, row)) }, own(row[name])));
  }
  if (side >= 0)
    return (row) => h(side ? "td.after" : "td.before", null, h("div", null, h("span", null, row[name])));
  if (kind === "text")
    return (row) => h("td.text", null, row[name] !== null && textCell(page, name, row[name], row, linked));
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
    cellMaker(page, column, rows, { centred, barred, linked, isFigure: meanings.has(column.name) }),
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
        kind !== "text" ? number(row[name]) : row[name] !== null && textCell(page, name, row[name], row),
      ),
      h("td.meaning", null, meanings.get(name)),
    );
  return h(".scroller", null, h("table.sideways", null, h("tbody", null, columns.map(line))));
}
