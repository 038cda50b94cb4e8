// A list of terms to strike out and group, beside the titles of the one that is picked.

import { table } from "../../api.js";
import { counted, fill, h, number, own } from "../../dom.js";
import { commandLine, exportMenu } from "../../export.js";
import { upload } from "../../files.js";
import { card, failure, load, notes, nothing } from "../../panel.js";
import { pager } from "../../table.js";
import { titles } from "./titles.js";

const ROWS = 25;
const TYPING_PAUSE = 200;
const FIGURES = {
  bridges: [
    ["target_docs", "first"],
    ["reference_docs", "second"],
    ["score", "score"],
  ],
  discover: [
    ["bridges", "bridges"],
    ["direct_docs", "direct"],
    ["score", "score"],
  ],
};

const button = (label, onclick, more) => h("button", { type: "button", onclick, ...more }, label);

/** The edits that hold, each of which a click takes back, and the files that they make. */
function editsMade({ lists, stop, map }, edit) {
  const chip = (label, title, step) =>
    h(
      "button.chip",
      { type: "button", title, "aria-label": `${title}: ${label}`, onclick: () => edit(step) },
      own(label),
      "×",
    );
  const download = ({ source, name, text }, option) =>
    source &&
    button(`Save ${name}, for --${option}`, () => {
      const href = URL.createObjectURL(new Blob([text]));
      h("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  const struck = lists.struck.map((term) => chip(term, "Put back", { restore: [term] }));
  const groups = Object.entries(lists.groups).map(([name, members]) =>
    chip(`${name} = ${members.join(" + ")}`, "Ungroup", { ungroup: name }),
  );
  return card(
    {
      title: "Your edits",
      hint: "They are kept on this computer, and return whenever you open these two literatures.",
      tools: [download(stop, "stop"), download(map, "map")],
    },
    struck.length > 0 && [h("h3", null, "Struck out"), h(".chips", null, struck)],
    groups.length > 0 && [h("h3", null, "Groups"), h(".chips", null, groups)],
    struck.length + groups.length === 0 && nothing("None yet."),
  );
}

/** `list` is `{command, options, titles, names, corpora, onward}`; `step(edit)` changes the edits and gives them. */
export function workbench(page, list, edits, step) {
  // Ticked bridges are in the address, and so are still there when one comes back from the candidates.
  const ticked = new Set(list.onward ? page.parameters.getAll("_ticked") : []);
  const [body, tools, actions, beside, made, trouble] = [
    h("div"),
    h(".tools"),
    h(".toolbar"),
    h(".stack.beside"),
    h("div"),
    h("div"),
  ];
  const edited = (options) => ({
    ...options,
    ...(edits.stop.source && { stop: edits.stop.source }),
    ...(edits.map.source && { map: edits.map.source }),
  });
  const order = () => page.order(list.command, edited(list.options));

  const attempt = (work) =>
    work().then(
      () => fill(trouble),
      (error) => fill(trouble, failure(error)),
    );
  const edit = (change) =>
    attempt(async () => {
      edits = await step(change);
      const grouped = Object.entries(edits.lists.groups).flatMap(([name, members]) =>
        members.filter((one) => one !== name),
      );
      const gone = [...edits.lists.struck, ...grouped];
      [...gone, ...(change.group?.[1] ?? []), change.ungroup].forEach((term) => ticked.delete(term));
      if (gone.includes(page.get("_term")) || (change.ungroup && change.ungroup === page.get("_term")))
        page.remember({ _term: change.group?.[0] });
      drawAll();
    });
  const group = (event) => {
    event.preventDefault();
    edit({ group: [name.value.trim() || [...ticked][0], [...ticked]] });
    name.value = "";
  };
  const onward = () =>
    attempt(async () => {
      const quoted = [...ticked].map((term) => `"${term.replaceAll('"', '""')}"\n`);
      const file = ["bridges.csv", new Blob(["term\n", ...quoted])];
      list.onward(ticked.size > 0 ? (await upload([file], { progress() {} }))[0] : null);
    });
  const name = h("input", { dir: "auto", "aria-label": "Name of the group" });

  const drawActions = () => {
    if (list.onward) page.remember({ _ticked: [...ticked] });
    name.placeholder = [...ticked][0] ?? "Name";
    fill(
      actions,
      button(
        ticked.size > 0 ? `Strike out ${ticked.size}` : "Strike out",
        () => edit({ strike: [...ticked] }),
        { disabled: ticked.size === 0 },
      ),
      h("form.control", { onsubmit: group }, h("button", { disabled: ticked.size < 2 }, "Group as"), name),
      list.onward &&
        h(
          "button.primary",
          { type: "button", onclick: onward },
          ticked.size > 0 ? `Follow ${counted(ticked.size, "bridge")}` : "Go on to candidates",
        ),
    );
  };
  const pick = (term) => {
    page.remember({ _term: term });
    for (const one of body.querySelectorAll("button.term"))
      one.setAttribute("aria-pressed", String(one.textContent === term));
    drawTitles();
    const isBelow = beside.getBoundingClientRect().top > body.getBoundingClientRect().bottom;
    if (isBelow) beside.scrollIntoView();
  };
  const line = (row, place) => {
    const onchange = ({ target }) => {
      ticked[target.checked ? "add" : "delete"](row.term);
      drawActions();
    };
    const isPicked = String(row.term === page.get("_term"));
    return h(
      "tr",
      null,
      h(
        "td",
        null,
        h("input", {
          type: "checkbox",
          checked: ticked.has(row.term),
          "aria-label": `Tick ${row.term}`,
          onchange,
        }),
      ),
      h(
        "td.text",
        { title: row.types },
        h(
          "button.term",
          { type: "button", "aria-pressed": isPicked, onclick: () => pick(row.term) },
          own(row.term),
        ),
        row.via && h("p.hint.via", null, "by ", own(row.via)),
      ),
      FIGURES[list.command].map(([column]) =>
        h("td.number", null, number(row[column], column === "score" ? 2 : 0)),
      ),
      h(
        "td",
        null,
        h(
          "button.quiet",
          {
            type: "button",
            "data-key": place,
            "aria-label": `Strike out ${row.term}`,
            title: "Strike out",
            onclick: () => edit({ strike: [row.term] }),
          },
          "×",
        ),
      ),
    );
  };
  const turn = (to) => {
    page.remember({ _page: to });
    drawList();
  };
  const drawList = () => {
    load(body, page, async (watch) => {
      const current = Math.max(1, parseInt(page.get("_page"), 10) || 1);
      const filter = page.get("_filter") && `term~${page.get("_filter")}`;
      const { job, total, rows } = await table(
        order(),
        { filter, offset: (current - 1) * ROWS, limit: ROWS },
        watch,
      );
      if (rows.length === 0 && current > 1) return turn(Math.ceil(total / ROWS));
      const meanings = new Map(page.command(list.command).columns);
      const heads = FIGURES[list.command].map(([column, label]) =>
        h("th.number", { scope: "col", title: meanings.get(column) }, label),
      );
      return [
        rows.length === 0
          ? nothing("There is no such term.")
          : h(
              ".scroller",
              null,
              h(
                "table",
                null,
                h(
                  "thead",
                  null,
                  h("tr", null, h("td"), h("th.text", { scope: "col" }, "term"), heads, h("td")),
                ),
                h("tbody", null, rows.map(line)),
              ),
            ),
        h(
          ".table-foot",
          null,
          h("span", { role: "status" }, counted(total, "term")),
          pager(current, Math.ceil(total / ROWS), turn),
        ),
        notes(job.notes),
        commandLine(job),
      ];
    });
  };
  const drawTitles = () => {
    const term = page.get("_term");
    // Titles show no types, so the file of them is refused unless a type is chosen.
    const { semantic_types: _, ...untyped } = list.titles;
    const options = edited(list.titles.type ? list.titles : untyped);
    const wanted = term && page.order("bridges", { ...options, titles: true, term });
    load(beside, page, async () =>
      wanted
        ? titles(page, wanted, list.names, list.corpora)
        : card({ title: "Titles" }, nothing("Pick a term to read its titles on both sides.")),
    );
  };
  const drawAll = () => {
    drawList();
    fill(
      tools,
      button("Undo", () => edit("undo"), { disabled: !edits.can_undo, "data-key": "undo" }),
      button("Redo", () => edit("redo"), { disabled: !edits.can_redo, "data-key": "redo" }),
      exportMenu(page, order()),
    );
    fill(made, editsMade(edits, edit));
    drawActions();
    drawTitles();
  };

  let typing;
  const oninput = ({ target }) => {
    clearTimeout(typing);
    typing = setTimeout(() => {
      page.remember({ _filter: target.value.trim(), _page: null });
      drawList();
    }, TYPING_PAUSE);
  };
  const filter = h("input", {
    type: "search",
    dir: "auto",
    value: page.get("_filter"),
    placeholder: "Find a term",
    "aria-label": "Find a term",
    oninput,
  });
  drawAll();
  const title = list.onward ? "B-list" : "A-list";
  return [h(".workbench", null, card({ title, tools }, actions, trouble, filter, body), beside), made];
}
