// Documents ranked for a query, or by their likeness to one.

import { table } from "../api.js";
import { counted, h, number, own, select } from "../dom.js";
import { commandLine, exportMenu } from "../export.js";
import { card, heading, load, notes, nothing } from "../panel.js";
import { pager } from "../table.js";

const HITS = 10;
const MOST_FIELDS = 3;
const UNITS = [
  ["", "Whole documents"],
  ["paragraph", "Paragraphs"],
  ["300", "Passages of 300 words"],
];
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** `text`, with each of `words` marked where it stands whole. */
export function marked(text, words) {
  if (words.length === 0) return text;
  const pattern = (word) => {
    const escaped = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return UNSPACED.test(word) ? escaped : `(?<![\\p{L}\\p{M}\\p{N}])${escaped}(?![\\p{L}\\p{M}\\p{N}])`;
  };
  const any = new RegExp(
    `(${words
      .toSorted((a, b) => b.length - a.length)
      .map(pattern)
      .join("|")})`,
    "iu",
  );
  return text.split(any).map((part, n) => (n % 2 ? h("mark", null, part) : part));
}

function hits(page, options) {
  const fields = page.groupings.filter(({ name }) => name !== "file" && name !== "folder");
  const show = [...new Set([...fields.filter(({ name }) => name === "title"), ...fields])].slice(
    0,
    MOST_FIELDS,
  );
  const order = page.order("search", { ...options, show: show.map(({ name }) => name) });
  const fixed = page.command("search").columns.map(([name]) => name);
  const hit = (row) => {
    const words = row.words?.split(", ").filter(Boolean) ?? [];
    const term = [...new Set(words.map((word) => word.toLowerCase()))];
    const facts = Object.keys(row).filter((name) => !fixed.includes(name) && row[name] !== null);
    const like = page.link("find", { ...options, query: null, like: row.doc });
    return h(
      "li",
      null,
      h("span.rank", null, row.rank),
      h("a.hit", { href: page.documentLink(row.doc, { at: row.position, term }) }, own(row.doc)),
      row.snippet && h("p.snippet", { dir: "auto" }, marked(row.snippet, words)),
      h(
        "p.hint",
        null,
        facts.map((name) => h("span", { title: name }, own(row[name]))),
        h("span", null, `score ${number(row.score)}`),
        h("a", { href: like }, "More like this"),
      ),
    );
  };
  const draw = async (watch) => {
    const current = Math.max(1, parseInt(page.get("_page"), 10) || 1);
    const { job, total, rows } = await table(order, { offset: (current - 1) * HITS, limit: HITS }, watch);
    return [
      total > 0 ? h("ol.hits", null, rows.map(hit)) : nothing("No document matches."),
      h(
        ".table-foot",
        null,
        counted(total, "hit"),
        pager(current, Math.ceil(total / HITS), (to) => page.go("find", { ...options, _page: to })),
      ),
      notes(job.notes),
      commandLine(job),
    ];
  };
  const title = options.like ? ["Like ", own(options.like.join(", "))] : "Best matches";
  const tools = [
    h("a.more", { href: page.link("search", options) }, "Every option"),
    exportMenu(page, order),
  ];
  return card({ title, tools }, load(h(".stack"), page, draw));
}

export default {
  name: "find",
  title: "Search",
  icon: "search",
  draw(page) {
    const { options } = page;
    const isAsked = "query" in options || "like" in options;
    const onsubmit = (event) => {
      event.preventDefault();
      const { query, segment, language } = Object.fromEntries(new FormData(event.target));
      page.go("find", {
        ...page.carried,
        query,
        segment,
        stop: language,
        stem: language === "none" ? language : null,
      });
    };
    const languages = [
      ["", "english"],
      ["none", "no language"],
      ...page.catalogue.stop_lists.filter((name) => name !== "english").map((name) => [name, name]),
    ];
    const typed = {
      type: "search",
      name: "query",
      value: page.get("query"),
      dir: "auto",
      required: true,
      autofocus: !isAsked,
    };
    return [
      heading("Search", "Find the documents on a subject"),
      h(
        "form.card.form",
        { onsubmit },
        h(
          ".control.large",
          null,
          h("input", { ...typed, placeholder: "A subject, in ordinary words", "aria-label": "Query" }),
          h("button.primary", null, "Search"),
        ),
        h(
          ".inline-options",
          null,
          h("label", null, "Rank", select({ name: "segment" }, UNITS, page.get("segment"))),
          h("label", null, "Stems and stop words", select({ name: "language" }, languages, page.get("stop"))),
        ),
      ),
      isAsked && hits(page, options),
    ];
  },
};
