// Forms, made from the descriptions of options that the server gives.

import { capital, h, prose, select } from "./dom.js";
import { chosenFiles, givenName, keep, keptFiles, upload } from "./files.js";
import { load } from "./panel.js";

/** So many options are in sight, unless more are required or set. */
const IN_SIGHT = 4;
const FIRST = [
  "query",
  "clusters",
  "name",
  "like",
  "list",
  "target",
  "reference",
  "label",
  "train",
  "against",
  "term",
  "sort",
  "min_count",
  "by",
];
const MOST_SUGGESTIONS = 40;

let lastId = 0;
const newId = () => `control-${++lastId}`;

/** A value as a condition must spell it. */
export const quoted = (value) =>
  /^[\s"'“‘=]|,|\s$/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;

function suggestions(page, { placeholder }) {
  const fields = page.corpus?.fields ?? [];
  if (placeholder.startsWith("FIELD")) return [...fields.map((field) => field.name), "id"];
  if (placeholder !== "COND") return [];
  const conditions = ({ name, range, values }) =>
    range && values.length > MOST_SUGGESTIONS
      ? [`${name}<${range[1]}`, `${name}>=${range[1]}`]
      : values.slice(0, MOST_SUGGESTIONS).map(([value]) => `${name}=${quoted(value)}`);
  return page.corpus ? page.groupings.flatMap(conditions) : [];
}

/** A file is an upload, a kept result or an open corpus, and never a path. */
function fileControl(page, option, properties, value, addControl) {
  const corpora = option.placeholder === "CORPUS" ? page.corpora.flatMap((corpus) => corpus.sources) : [];
  const lists = option.name === "stop" ? ["none", ...page.catalogue.stop_lists] : [];
  const sources = [...new Set([...keptFiles().reverse(), ...corpora, ...lists, value])].filter(Boolean);
  const choice = select(
    properties,
    [["", "–"], ...sources.map((source) => [source, givenName(source)])],
    value,
  );
  const status = h(".upload-status");
  const send = async (watch) => {
    const [first, ...others] = keep(await upload(chosenFiles(picker), watch));
    choice.append(h("option", { value: first }, givenName(first)));
    choice.value = first;
    others.forEach(addControl);
    picker.value = "";
  };
  const onchange = () => picker.files.length > 0 && load(status, page, send);
  const picker = h("input", {
    type: "file",
    hidden: true,
    multiple: option.is_list,
    webkitdirectory: option.placeholder === "DIR",
    onchange,
  });
  return [choice, h("button", { type: "button", onclick: () => picker.click() }, "Upload…"), picker, status];
}

function control(page, option, properties, value, addControl) {
  const usual = option.default.join(", ") || option.summary.match(/\[default: (.*)\]/)?.[1];
  if (option.kind === "file") return fileControl(page, option, properties, value, addControl);
  if (option.choices.length > 0) {
    const choices = option.choices.map(([name, help]) => [name, name, help]);
    return select(properties, [["", usual ? `${usual} (default)` : "–"], ...choices], value);
  }
  const inputmode = { whole: "numeric", real: "decimal" }[option.kind];
  return h("input", {
    ...properties,
    value,
    inputmode,
    dir: "auto",
    placeholder: usual,
    autocomplete: "off",
  });
}

function labelled(page, option, values = []) {
  const [id, hintId, listId] = [newId(), newId(), newId()];
  const name = capital(option.name.replaceAll("_", " "));
  const hint = h(
    "p.hint",
    { id: hintId, title: option.help },
    prose(option.summary.replace(/ \[default: .*\]|; may be repeated/g, "")),
  );
  const properties = { id, name: option.name, "aria-describedby": hintId, required: option.is_required };
  if (option.kind === "switch") {
    const box = h("input", { ...properties, type: "checkbox", value: "true", checked: values[0] === "true" });
    return h(".option", null, h("label.switch", null, box, name), hint);
  }
  const offered = suggestions(page, option);
  const list = offered.length > 0 && listId;
  const rows = h(".controls");
  const add = (value) => {
    const own = rows.firstChild ? { name: option.name, "aria-label": name } : properties;
    const autofocus = own.required && !value;
    return rows.appendChild(
      h(".control", null, control(page, option, { ...own, list, autofocus }, value, add)),
    );
  };
  (values.length > 0 ? values : [""]).forEach((value) => add(value));
  const more = {
    type: "button",
    "aria-label": `Another ${name.toLowerCase()}`,
    onclick: () => add("").firstChild.focus(),
  };
  return h(
    ".option",
    { "data-name": option.name, "data-kind": option.kind },
    h(
      ".option-name",
      null,
      h("label", { for: id }, name),
      option.is_list && h("button.more", more, "+ another"),
    ),
    rows,
    list &&
      h(
        "datalist",
        { id: listId },
        offered.map((value) => h("option", { value })),
      ),
    hint,
  );
}

/** A form of `options`, set to `values`. `submit` is given each option that has a value, with its list of them. */
export function form(page, options, values, action, submit, inSight = IN_SIGHT) {
  const place = ({ name }) => FIRST.indexOf(name) + 1 || FIRST.length + 1;
  const own = options
    .filter((option) => !option.heading)
    .sort((a, b) => b.is_required - a.is_required || place(a) - place(b));
  const needed = options.filter((option) => option.is_required || option.name in values);
  const further = own
    .filter((option) => !needed.includes(option))
    .slice(0, Math.max(0, inSight - needed.length));
  const isInSight = (option) => needed.includes(option) || further.includes(option);
  const ordered = [...own, ...options.filter((option) => option.heading)];
  const grid = (some) =>
    h(
      ".options",
      null,
      some.map((option) => labelled(page, option, values[option.name])),
    );
  const folded = ordered.filter((option) => !isInSight(option));
  const fold = (title, some) =>
    some.length > 0 && h("details.fold", null, h("summary", null, title), grid(some));
  const onsubmit = (event) => {
    event.preventDefault();
    const data = new FormData(event.target);
    const given = [...new Set(data.keys())].map((name) => [
      name,
      data.getAll(name).filter((value) => value.trim()),
    ]);
    submit(Object.fromEntries(given.filter(([, list]) => list.length > 0)));
  };
  return h(
    "form.card.form",
    { onsubmit },
    h(".form-main", null, grid(ordered.filter(isInSight)), h("button.primary", { type: "submit" }, action)),
    h(
      ".folds",
      null,
      fold(
        "More options",
        folded.filter((option) => option.heading !== "The view"),
      ),
      fold(
        "Which documents and terms",
        folded.filter((option) => option.heading === "The view"),
      ),
    ),
  );
}
