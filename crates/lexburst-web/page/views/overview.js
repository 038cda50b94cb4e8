// What is in a corpus, at a glance.

import { run, table } from "../api.js";
import { bars, lengthTicks, strip } from "../charts.js";
import { brief, counted, h, number, own } from "../dom.js";
import { exportMenu } from "../export.js";
import { card, heading, load, notes, nothing, tiles } from "../panel.js";
import { isRanged } from "./compare.js";
import { corpusName } from "./open.js";
import { literal } from "./word.js";

const STRIPS = 12;
const CLOUD_WORDS = 60;
/** A word that is rarer than this would not be among the first, and fitting such words takes most of the time. */
const TOKENS_A_USE = 200_000;
const FIELDS = 6;
const VALUES = 6;

async function profile(page, watch) {
  const {
    rows: [row],
  } = await table(page.order("describe"), {}, watch);
  return tiles([
    [
      "Documents",
      number(row.documents),
      row.duplicates > 0 ? counted(row.duplicates, "duplicate") : "no duplicates",
    ],
    ["Tokens", number(row.tokens), "running words"],
    ["Types", number(row.types), `${number(row.hapaxes)} occur once`],
    [
      "Median length",
      number(Math.round(row.median_length)),
      `from ${brief(row.min_length)} to ${brief(row.max_length)} tokens`,
    ],
    ["Zipf slope", number(row.zipf_slope, 2), "near −1 in most text"],
  ]);
}

async function whereWordsBurst(page, order, watch) {
  const { job, rows } = await table(order, { limit: STRIPS }, watch);
  if (rows.length === 0) return notes(job.notes);
  const profiles = [];
  for (const row of rows)
    profiles.push({ ...row, profile: (await run(page.order("word", { term: row.term }), watch)).result });
  // By where the middle use falls, so that the rows follow the corpus.
  const middle = ({ profile: { stretches, count } }, seen = 0) =>
    stretches.findIndex((place) => (seen += place?.count ?? 0) >= count / 2);
  const line = ({ term, count, profile }) =>
    h(
      "li",
      null,
      h("a.term", { href: page.wordLink(term) }, own(term)),
      strip(page, term, profile),
      h("span.value", null, number(count)),
    );
  // The first word that is clicked should not wait for the whole corpus to be counted.
  run(page.order("collocates", { query: literal(rows[0].term) }), watch).catch(() => {});
  const lines = profiles.sort((a, b) => middle(a) - middle(b)).map(line);
  return h(
    "ol.strips",
    null,
    lines,
    h(
      "li",
      { "aria-hidden": "true" },
      h("span"),
      lengthTicks(page.corpus.tokens),
      h("span.value", null, "uses"),
    ),
  );
}

async function cloud(page, order, watch) {
  const { rows } = await table(order, { limit: CLOUD_WORDS }, watch);
  if (rows.length === 0) return nothing("No word occurs often enough.");
  const rank = (name) => {
    const sorted = rows.map((row) => row[name]).sort((a, b) => a - b);
    return (row) => sorted.indexOf(row[name]) / rows.length;
  };
  const [size, heat] = [rank("count"), rank("burstiness")];
  const word = (row) => {
    const title = `${counted(row.count, "use")}, burstiness ${number(row.burstiness)}`;
    return [
      h(
        "a",
        { href: page.wordLink(row.term), title, "--size": size(row) ** 2.5, "--heat": heat(row) },
        own(row.term),
      ),
      " ",
    ];
  };
  return h("p.cloud", null, rows.toSorted((a, b) => a.term.localeCompare(b.term)).map(word));
}

function fieldCard(page, field) {
  const { name, distinct, values, range } = field;
  const compare = (more) => page.link("compare", { field: name, ...more });
  const commonest = values.toSorted((a, b) => b[1] - a[1]).slice(0, VALUES);
  const row = ([label, value]) => ({
    label,
    value,
    href: compare(isRanged(field) ? {} : { a: label }),
    title: `Keywords of ${label}`,
  });
  const hint = counted(distinct, "value") + (range ? `, from ${range[0]} to ${range[2]}` : "");
  const tools = h("a.more", { href: compare() }, "Compare");
  const stretch = (_, n) => {
    const [start, end] = [n, n + 1].map((edge) => Math.round((edge * values.length) / VALUES));
    const href = compare({ a_from: values[start][0], a_before: values[end]?.[0] });
    const value = values.slice(start, end).reduce((sum, [, documents]) => sum + documents, 0);
    return { label: `${values[start][0]} to ${values[end - 1][0]}`, value, href };
  };
  const isStretched = isRanged(field) && values.length === distinct;
  return card(
    { title: own(name), hint, tools },
    bars(isStretched ? Array.from({ length: VALUES }, stretch) : commonest.map(row)),
  );
}

export default {
  name: "overview",
  title: "Overview",
  icon: "overview",
  draw(page) {
    const { corpus } = page;
    const least = Math.round(corpus.tokens / TOKENS_A_USE);
    const order = page.order("burstiness", { stop: "english", min_count: least > 5 ? least : null });
    const faults = corpus.fields.flatMap((field) => field.fault ?? []);
    const { tokenizer, ...options } = corpus.options;
    const settings = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== false));
    const again = h(
      "a",
      { href: page.link("open", { files: corpus.sources, ...settings, tokenizer }) },
      "Read the files in another way",
    );
    const isIndex = corpus.names.every((name) => /\.lxb\/?$|^-$/.test(name));
    const fields = page.groupings
      .filter((field) => field.range || field.distinct < corpus.documents)
      .slice(0, FIELDS);
    const panel = (work) => load(h("div"), page, work);
    const summary = h(
      ".summary",
      null,
      panel((watch) => profile(page, watch)),
      exportMenu(page, page.order("describe")),
    );
    return [
      heading("Corpus", corpusName(corpus), !isIndex && h("p.hint", null, again)),
      notes([...corpus.notes, ...faults]),
      summary,
      h(
        ".columns",
        null,
        card(
          {
            title: "What bursts, and where",
            hint: "The words that come most surely in bursts, along the corpus from its first token to its last.",
            tools: exportMenu(page, order),
          },
          panel((watch) => whereWordsBurst(page, order, watch)),
        ),
        card(
          {
            title: "What it is about",
            hint: "Larger is commoner, redder is burstier. English stop words are left out.",
            tools: h("a.more", { href: page.link("burstiness", order.options) }, "All words"),
          },
          panel((watch) => cloud(page, order, watch)),
        ),
      ),
      h(
        ".cards",
        null,
        fields.map((field) => fieldCard(page, field)),
      ),
    ];
  },
};
