// One word: its gaps, dispersion, rates, collocates and concordance.

import { run, table } from "../api.js";
import { bars, gapChart, lengthTicks, strip, timeChart } from "../charts.js";
import { counted, fill, h, number, select } from "../dom.js";
import { exportMenu } from "../export.js";
import { quoted } from "../form.js";
import { grid } from "../grid.js";
import { card, carriedOptions, heading, load, notes, nothing, tiles } from "../panel.js";

const LINES = 25;
const COLLOCATES = 14;
const GROUPS_IN_SIGHT = 12;
const ORDERS = [
  ["", "In order of the text"],
  ["left", "By the word before"],
  ["right", "By the word after"],
  ["random", "At random"],
];
const VERDICTS = {
  topical: "It comes in strong bursts and is otherwise long absent, as words that carry a subject do.",
  common: "It is frequent: on average, it comes back within 2,000 tokens even between bursts.",
  scattered: "Its bursts are weak or none, as with words that any text could use.",
  unclear: "There is too little evidence to say whether it comes in bursts.",
};

/** The query that finds exactly this word or phrase. */
export const literal = (term) => term.replace(/[*|()/\\]/g, "\\$&");

function summary({ count, per_million, docs, documents, dp, fit }) {
  return [
    h("p.lead", null, h("span.badge", { "data-kind": fit.kind }, fit.kind), VERDICTS[fit.kind]),
    tiles([
      ["Uses", number(count), `${number(per_million)} per million`],
      ["Documents", number(docs), `of ${number(documents)}`],
      ["Burstiness", number(fit.burstiness, 2), `± ${number(fit.burstiness_sd, 2)}; over 3 is bursty`],
      ["Gap within bursts", number(Math.round(fit.gap_within)), "tokens"],
      ["Gap between bursts", number(Math.round(fit.gap_between)), "tokens"],
      ["Dispersion (DP)", number(dp, 2), "0 is even, 1 is in one place"],
    ]),
  ];
}

/** The cards that one search fills, and the summary above them. */
function profileCards(page, term) {
  const chosen = (name, fields) => page.get(name) ?? fields[0]?.name;
  const groupings = page.groupings.filter((field) => !field.is_time || field.name === page.get("by"));
  const fields = () => ({ by: chosen("by", groupings), date: chosen("date", page.timeFields) });
  const [top, where, gaps, time, groups, richest, timeMenu, groupMenu] = Array.from({ length: 8 }, () =>
    h("div"),
  );
  const menu = (command, more) => exportMenu(page, page.order(command, { term, ...page.carried, ...more }));
  const linesOf = (field, value) =>
    page.link("kwic", {
      query: literal(term),
      ...page.carried,
      where: [...(page.carried.where ?? []), `${field}=${quoted(value)}`],
    });

  const draw = async (watch) => {
    const { by, date } = fields();
    const { result: word, notes: said } = await run(
      page.order("word", { term, by, date, ...page.carried }),
      watch,
    );
    top.closest("main").querySelector(".word-cards").hidden = word.count === 0;
    if (word.count === 0) return [nothing("It does not occur in these documents."), notes(said)];
    fill(where, strip(page, term, word), lengthTicks(word.tokens));
    fill(gaps, word.count > 1 ? gapChart(word.gaps) : nothing("One use makes no gap."));
    fill(
      time,
      word.periods.length > 1
        ? timeChart(word.periods, word.per_million, (label) => linesOf(date, label))
        : nothing("There is only one period."),
    );
    const rates = word.groups.map(({ label, count, tokens, per_million }) => ({
      label,
      value: per_million,
      text: number(per_million, word.per_million < 100 ? 1 : 0),
      href: count > 0 && linesOf(by, label),
      title: `${counted(count, "use")} in ${counted(tokens, "token")}`,
    }));
    const [first, rest] = [rates.slice(0, GROUPS_IN_SIGHT), rates.slice(GROUPS_IN_SIGHT)];
    const beyond =
      word.more_groups > 0 &&
      h("p.hint", null, `Export has the other ${number(word.more_groups)}, with fewer uses.`);
    fill(
      groups,
      bars(first),
      rest.length > 0 &&
        h(
          "details.fold",
          null,
          h("summary", null, `${rest.length} more`),
          bars(rest, first[0].value),
          beyond,
        ),
    );
    const place = ({ doc, position, count }) => ({
      label: doc,
      value: count,
      href: page.documentLink(doc, { at: position, term }),
    });
    fill(richest, bars(word.richest.map(place)));
    fill(timeMenu, menu("freq", { by: date }));
    fill(groupMenu, menu("freq", { by }));
    return [summary(word), notes(said)];
  };
  const chooser = (name, label, list) => {
    const onchange = ({ target }) => {
      page.remember({ [name]: target.value });
      load(top, page, draw);
    };
    return (
      list.length > 1 &&
      select(
        { "aria-label": label, onchange },
        list.map(({ name }) => [name, name]),
        fields()[name],
      )
    );
  };
  const { by, date } = fields();
  top.className = "word-summary";
  return {
    top: load(top, page, draw),
    where: card(
      {
        title: "Dispersion",
        hint: "Its uses along the corpus. Choose a place to read it.",
        tools: menu("freq"),
        kind: "dispersion",
      },
      where,
    ),
    gaps: card(
      { title: "Gaps", hint: "Tokens from one use to the next.", tools: menu("burstiness"), kind: "chart" },
      gaps,
    ),
    time:
      date &&
      card(
        {
          title: "Over time",
          hint: "Choose a period for its lines.",
          tools: [chooser("date", "Field of dates", page.timeFields), timeMenu],
          kind: "chart",
        },
        time,
      ),
    groups:
      by &&
      card(
        {
          title: "By group",
          hint: "Per million tokens.",
          tools: [chooser("by", "Field of groups", groupings), groupMenu],
        },
        groups,
      ),
    richest: card({ title: "Documents", hint: "Those with most uses.", tools: menu("bursts") }, richest),
  };
}

function concordance(page, term) {
  const [body, menu] = [h("div"), h("div")];
  const draw = async (watch) => {
    const options = { query: literal(term), sort: page.get("sort"), ...page.carried };
    const order = page.order("kwic", { ...options, top: LINES });
    fill(menu, exportMenu(page, order));
    const { job, rows } = await table(order, {}, watch);
    const { columns, centred } = job.result;
    return [
      grid(
        page,
        "kwic",
        columns.filter(({ name }) => name !== "position"),
        rows,
        { centred },
      ),
      h(".table-foot", null, h("a", { href: page.link("kwic", options) }, "Every line, to sort and filter")),
    ];
  };
  const onchange = ({ target }) => {
    page.remember({ sort: target.value });
    load(body, page, draw);
  };
  const tools = [select({ "aria-label": "Order of the lines", onchange }, ORDERS, page.get("sort")), menu];
  return card(
    { title: "Concordance", hint: "Choose a line to read its document.", tools },
    load(body, page, draw),
  );
}

function collocates(page, term) {
  const options = { query: literal(term), ...page.carried };
  const order = page.order("collocates", options);
  const draw = async (watch) => {
    const { total, rows } = await table(order, { limit: COLLOCATES }, watch);
    if (total === 0) return nothing("No word is near it often enough.");
    const row = ({ term, count, log_dice }) => ({
      label: term,
      value: log_dice,
      text: number(log_dice, 1),
      href: page.wordLink(term),
      title: `${counted(count, "time")} near it`,
    });
    return [
      bars(rows.map(row)),
      h(".table-foot", null, h("a", { href: page.link("collocates", options) }, `All ${number(total)}`)),
    ];
  };
  return card(
    { title: "Collocates", hint: "Within five words, by logDice.", tools: exportMenu(page, order) },
    load(h("div"), page, draw),
  );
}

export default {
  name: "word",
  draw(page) {
    const term = page.get("term") ?? "";
    const { top, where, gaps, time, groups, richest } = profileCards(page, term);
    return [
      heading("Word", term, carriedOptions(page)),
      top,
      h(
        ".columns.word-cards",
        null,
        h(".stack", null, where, time, concordance(page, term)),
        h(".stack", null, gaps, groups, collocates(page, term), richest),
      ),
    ];
  },
};
