// Two groups, chosen from a field, and the words that set them apart.

import { rows, run } from "../api.js";
import { bars } from "../charts.js";
import { counted, fill, h, number, own, select } from "../dom.js";
import { quoted } from "../form.js";
import { card, heading, load, nothing } from "../panel.js";
import { result } from "../table.js";

const KEYWORDS = 15;
const LEVEL = 0.05;
/** Numbers and dates with more values than this are chosen by range. */
const MOST_LISTED = 12;

export const isRanged = (field) => field.range && field.distinct > MOST_LISTED;

/** The two commonest values; or against the rest, the earlier half or the item of a list that comes nearest to half. */
function usualSides(field, documents) {
  if (isRanged(field)) return { a_before: field.range[1] };
  const fromHalf = ([, count]) => Math.abs(count - documents / 2);
  if (field.is_list) return { a: field.values.toSorted((x, y) => fromHalf(x) - fromHalf(y))[0][0] };
  const [[a], [b] = []] = field.values.toSorted((x, y) => y[1] - x[1]);
  return { a, b };
}

/** The conditions of side `a` or `b`, and what to call it. */
function side(page, field, key) {
  const [values, from, before] = [
    page.parameters.getAll(key),
    page.get(`${key}_from`),
    page.get(`${key}_before`),
  ];
  // A list may hold the values of both sides, and its document is then on neither.
  const others = field.is_list && values.length > 0 ? page.parameters.getAll(key === "a" ? "b" : "a") : [];
  const conditions = [
    values.length > 0 && `${field.name}=${values.map(quoted).join(",")}`,
    others.length > 0 && `${field.name}!=${others.map(quoted).join(",")}`,
    from && `${field.name}>=${from}`,
    before && `${field.name}<${before}`,
  ].filter(Boolean);
  const name = [values.join(", "), from && `from ${from}`, before && `before ${before}`]
    .filter(Boolean)
    .join(", ");
  return { conditions, name: values.length > 0 ? name : name ? `texts ${name}` : "the rest" };
}

function chooser(page, field, key, title, hint) {
  const chosen = page.parameters.getAll(key);
  const box = ([value, documents]) =>
    h(
      "label.choice",
      { title: counted(documents, "document") },
      h("input", { type: "checkbox", name: key, value, checked: chosen.includes(value) }),
      own(value),
      h("small", null, number(documents)),
    );
  const limit = (end, label, placeholder) =>
    h(
      "label.limit",
      null,
      label,
      h("input", { name: `${key}_${end}`, value: page.get(`${key}_${end}`), placeholder }),
    );
  const controls = isRanged(field)
    ? [limit("from", "From", field.range[0]), limit("before", "Before", "the end")]
    : field.values.map(box);
  return h(
    "fieldset",
    { "data-side": key },
    h("legend", null, title, h("small", null, hint)),
    h(".choices", null, controls),
  );
}

function keywords(page, field) {
  const [a, b] = ["a", "b"].map((key) => side(page, field, key));
  if (a.conditions.length === 0) return nothing("Choose the first group.");
  const order = page.order("keywords", {
    target: a.conditions,
    reference: b.conditions,
    unit: page.get("unit"),
    ...page.carried,
  });
  const linked = field.is_time ? { date: field.name } : { by: field.name };
  const draw = async (watch) => {
    const job = await run(order, watch);
    const some = (filter, limit) => rows(job, { filter, limit }, watch.signal);
    const of = (test) => Promise.all([some([test], KEYWORDS), some([test, `q_value<=${LEVEL}`], 0)]);
    const lists = await Promise.all([of("log_ratio>0"), of("log_ratio<0")]);
    const most = Math.max(...lists.flatMap(([top]) => top.rows.map((row) => Math.abs(row.log_ratio))));
    const word = (row) => ({
      label: row.term,
      href: page.wordLink(row.term, linked),
      value: Math.abs(row.log_ratio),
      text: `${number(2 ** Math.abs(row.log_ratio), 1)}×`,
      title: `${number(row.target_per_million)} against ${number(row.reference_per_million)} per million; q = ${number(row.q_value)}`,
      isFaint: !(row.q_value <= LEVEL),
    });
    const list = ([top, sure], n) => {
      const hint = `${counted(sure.total, "keyword")} at q ≤ ${LEVEL}${sure.total < top.rows.length ? "; the pale ones may be chance" : ""}.`;
      return card(
        { title: ["More in ", own([a, b][n].name)], hint, kind: `side-${"ab"[n]}` },
        bars(top.rows.map(word), most),
      );
    };
    return [h(".halves", null, lists.map(list)), result(page, order, linked)];
  };
  return load(h(".stack"), page, draw);
}

export default {
  name: "compare",
  title: "Compare",
  icon: "compare",
  draw(page) {
    const top = heading("Keywords", "Compare two groups");
    const fields = page.groupings;
    const field = fields.find(({ name }) => name === page.get("field")) ?? fields[0];
    if (!field) {
      const other = h("a", { href: page.link("keywords") }, "compare it with another corpus");
      return [
        top,
        nothing([
          "No field parts this corpus into groups. Add fields when you read the files, or ",
          other,
          ".",
        ]),
      ];
    }
    const SIDES = ["a", "b", "a_from", "a_before", "b_from", "b_before"];
    if (!SIDES.some((name) => page.get(name)))
      page.remember({ field: field.name, ...usualSides(field, page.corpus.documents) });

    const answer = h("div");
    // Each answer has a page of its own, so that a new choice stops the work on the last.
    let leaving;
    const draw = () => {
      leaving?.abort();
      leaving = new AbortController();
      fill(answer, keywords(page.until(leaving.signal), field));
    };
    const onchange = ({ target, currentTarget }) => {
      if (target.name === "field") return page.go("compare", { field: target.value, ...page.carried });
      const data = new FormData(currentTarget);
      page.remember({
        _page: null,
        ...Object.fromEntries([...SIDES, "unit"].map((name) => [name, data.getAll(name)])),
      });
      draw();
    };
    const names = (some) => some.map(({ name }) => [name, name]);
    const units = [
      ["", "each document"],
      ...names(fields.filter((other) => other !== field && !other.is_list)),
    ];
    const partial = field.values.length < field.distinct && !isRanged(field);
    draw();
    return [
      top,
      h(
        "form.card.form",
        { onchange, onsubmit: (event) => event.preventDefault() },
        h(
          ".inline-options",
          null,
          h("label", null, "Field", select({ name: "field" }, names(fields), field.name)),
          h(
            "label",
            { title: "If documents share a speaker, author or book, name that field" },
            "Independent unit",
            select({ name: "unit" }, units, page.get("unit")),
          ),
          h(
            "a.more",
            { href: page.link("keywords") },
            partial ? "Rarer values, and other conditions" : "Any other conditions",
          ),
        ),
        h(
          ".halves",
          null,
          chooser(page, field, "a", "This group"),
          chooser(
            page,
            field,
            "b",
            "Against",
            `the rest, unless you choose${field.is_list ? "; a document in both is left out" : ""}`,
          ),
        ),
      ),
      answer,
    ];
  },
};
