// A result of any size, which the server sorts, filters and pages. Its state is in the address.

import { fileAddress, named, run, table } from "./api.js";
import { capital, counted, fill, h, number, prose } from "./dom.js";
import { commandLine, exportMenu } from "./export.js";
import { grid, sideways } from "./grid.js";
import { load, notes, nothing } from "./panel.js";

const PAGE_ROWS = 50;
const TYPING_PAUSE = 200;
const MANY_COLUMNS = 9;
const COLUMN_PIXELS = 112;
const FILTER_HELP =
  "Text to look for, or a test of a column such as count>20 or term~ing. Add further tests with &.";

/** The filters in what was typed, without a test that is not yet finished. */
const filters = (typed) =>
  typed.split(/ ?& ?(?=\w+ ?[!<>=~]|$)/).filter((part) => !/^(\w+ ?[!<>=~]+ ?[-.]*)?$/.test(part));

/** Buttons for `pages` pages, of which `current` counts from 1. */
export function pager(current, pages, turn) {
  const step = (label, name, to) =>
    h(
      "button",
      {
        type: "button",
        "aria-label": name,
        "data-key": name,
        disabled: to < 1 || to > pages,
        onclick: () => turn(to),
      },
      label,
    );
  const onchange = ({ target }) =>
    turn(Math.min(pages, Math.max(1, parseInt(target.value.replaceAll(",", ""), 10) || 1)));
  const typed = h("input", {
    value: current,
    inputmode: "numeric",
    "aria-label": "Page",
    "data-key": "page number",
    onchange,
  });
  return (
    pages > 1 &&
    h(
      ".pager",
      null,
      step("‹", "Previous page", current - 1),
      typed,
      `of ${number(pages)}`,
      step("›", "Next page", current + 1),
    )
  );
}

/** The result of `order`, as a table or a figure. `linked` is added to the links to words. */
export function result(page, order, linked) {
  const command = page.command(order.command);
  const choice = () => ({ sort: page.get("_sort"), filter: filters(page.get("_filter") ?? "") });
  const [body, tabs, foot, caption] = [h("div"), h(".tabs"), h(".result-foot"), h("div")];

  const change = (changes) => {
    page.remember({ _page: null, ...changes });
    draw();
  };
  const drawRows = async (watch) => {
    const current = Math.max(1, parseInt(page.get("_page"), 10) || 1);
    const offset = (current - 1) * PAGE_ROWS;
    const { job, total, rows } = await table(order, { ...choice(), offset, limit: PAGE_ROWS }, watch);
    const { columns, centred } = job.result;
    describe(job, job.result.caption);
    if (job.result.rows === 1 && total === 1 && columns.length > MANY_COLUMNS)
      return sideways(page, order.command, columns, rows[0]);
    const surplus = Math.max(0, columns.length - Math.floor(body.clientWidth / COLUMN_PIXELS));
    const minor = command.minor_columns
      .flatMap((name) => columns.filter((column) => column.name === name))
      .slice(0, surplus);
    const shown = page.get("_columns") ? columns : columns.filter((column) => !minor.includes(column));
    const toggle = {
      type: "button",
      "data-key": "more columns",
      onclick: () => change({ _columns: shown === columns ? null : "all", _page: page.get("_page") }),
    };
    const range =
      total > PAGE_ROWS && rows.length > 0 ? `${number(offset + 1)}–${number(offset + rows.length)} of ` : "";
    const turn = (to) => {
      change({ _page: to });
      if (body.getBoundingClientRect().top < 0) body.parentNode.scrollIntoView();
    };
    return [
      total === 0
        ? nothing(job.result.rows > 0 ? "No row passes the filter." : "There are no rows.")
        : grid(page, order.command, shown, rows, {
            centred,
            linked,
            sort: page.get("_sort"),
            onSort: (sort) => change({ _sort: sort }),
          }),
      h(
        ".table-foot",
        null,
        h(
          "span",
          { role: "status" },
          range,
          counted(total, "row"),
          total < job.result.rows && `, filtered from ${number(job.result.rows)}`,
        ),
        minor.length > 0 &&
          h(
            "button.more",
            toggle,
            shown === columns ? "Fewer columns" : `Show ${counted(minor.length, "more column")}`,
          ),
        pager(current, Math.ceil(total / PAGE_ROWS), turn),
      ),
    ];
  };
  const drawDigest = async (watch) => {
    const job = await run(order, watch);
    if (!job.result.digest) return drawRows(watch);
    const { columns, rows, caption } = job.result.digest;
    describe(job, caption);
    return grid(page, order.command, columns, named(columns, rows));
  };
  const drawFigure = async (watch) => {
    const job = await run({ ...order, figure: true }, watch);
    describe(job, "");
    if (!job.result.has_figure) return nothing("These options make no figure.");
    return h(
      ".figure",
      null,
      h("img", { src: fileAddress(job, "figure.svg"), alt: capital(command.figure) }),
    );
  };
  const describe = (job, line) => {
    fill(caption, line && h("p.caption", null, prose(line)), notes(job.notes));
    fill(foot, commandLine(job));
    drawTabs(job.result.digest);
  };
  const drawTabs = (hasDigest) => {
    const tab = (name, label) => {
      const isShown = (page.get("_show") ?? null) === name;
      return h(
        "button",
        {
          type: "button",
          "aria-pressed": String(isShown),
          "data-key": label,
          onclick: () => change({ _show: name }),
        },
        label,
      );
    };
    const others = [hasDigest && tab("summary", "Summary"), command.figure && tab("figure", "Figure")].filter(
      Boolean,
    );
    fill(tabs, others.length > 0 && [tab(null, "Table"), others]);
  };
  const draw = () => {
    const work = { figure: drawFigure, summary: drawDigest }[page.get("_show")] ?? drawRows;
    filter.hidden = work !== drawRows;
    load(body, page, work);
  };

  let typing;
  const oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => change({ _filter: filter.value.trim() }), TYPING_PAUSE);
  };
  const filter = h("input.filter", {
    type: "search",
    dir: "auto",
    value: page.get("_filter"),
    placeholder: "Filter: text, or column>5",
    "aria-label": "Filter the rows",
    title: FILTER_HELP,
    oninput,
  });
  drawTabs(false);
  draw();
  const tools = h(".toolbar", null, tabs, filter, exportMenu(page, order, choice));
  return h("section.card.result", { "aria-label": "Result" }, tools, caption, body, foot);
}
