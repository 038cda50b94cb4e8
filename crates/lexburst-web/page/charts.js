// Small charts that fit any width and follow the theme. Places are shares of the plot, from 0 to 1.

import { brief, counted, fill, h, number, own, svg } from "./dom.js";

const [WIDTH, HEIGHT] = [1000, 100];
const point = (x, y) => `${(x * WIDTH).toFixed(1)} ${((1 - y) * HEIGHT).toFixed(2)}`;
const box = (left, right, bottom, top) =>
  `M${point(left, bottom)}L${point(left, top)} ${point(right, top)} ${point(right, bottom)}z`;
const path = (kind, parts) => svg("path", { class: kind, d: parts.join("") });
const line = (points) => points.map(([x, y], n) => (n ? "L" : "M") + point(x, y));
const canvas = (...marks) =>
  svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    marks,
  );

/** Round numbers from `low` to `high`, at most about `most` of them. */
function roundNumbers(low, high, most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((step) => (high - low) / step <= most);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

/** Lets the pointer and the arrow keys read `items`, which are `{x, text, href}` in order, and follow them. */
function readable(plot, label, items) {
  const [tip, cursor] = [h(".tip", { role: "status" }), h(".cursor")];
  let current = -1;
  const show = (place) => {
    current = place;
    plot.classList.toggle("is-read", place in items);
    plot.classList.toggle("is-link", Boolean(items[place]?.href));
    if (!(place in items)) return;
    plot.style.setProperty("--x", items[place].x);
    fill(tip, items[place].text);
  };
  const point = ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    const distances = items.map(({ x }) => Math.abs(x - (clientX - left) / width));
    show(distances.indexOf(Math.min(...distances)));
  };
  const follow = () => items[current]?.href && (location.hash = items[current].href);
  const press = (event) => {
    const to = { ArrowRight: current + 1, ArrowLeft: current - 1, Home: 0, End: items.length - 1 }[event.key];
    if (event.key === "Enter") follow();
    if (to === undefined) return;
    event.preventDefault();
    show(Math.max(0, Math.min(items.length - 1, to)));
  };
  const listeners = {
    pointermove: point,
    pointerdown: point,
    pointerleave: () => show(-1),
    blur: () => show(-1),
    click: follow,
    keydown: press,
  };
  for (const [name, listener] of Object.entries(listeners)) plot.addEventListener(name, listener);
  Object.assign(plot, { tabIndex: 0, role: "group", ariaLabel: `${label}. The arrow keys read it.` }).append(
    cursor,
    tip,
  );
  return plot;
}

const ticksAlong = (ticks) =>
  h(
    ".x-ticks",
    { "aria-hidden": "true" },
    ticks.map(([x, text]) => h("span", { "--x": x }, text)),
  );

/** A plot whose vertical axis runs from 0 to `top`. */
function frame({ label, top, ticks, items, legend }, ...marks) {
  const rules = roundNumbers(0, top, 4).map((value) =>
    h(".rule", { "--y": value / top }, h("span", null, brief(value))),
  );
  const key = legend.map(([kind, text]) => h("span", null, h(`i.${kind}`), text));
  return h(
    ".chart",
    null,
    readable(h(".plot", null, rules, canvas(marks)), label, items),
    ticksAlong(ticks),
    h(".legend", null, key),
  );
}

export const lengthTicks = (tokens) =>
  ticksAlong(roundNumbers(0, tokens, Math.min(6, tokens)).map((value) => [value / tokens, brief(value)]));

/** Where a word's uses lie along the corpus, from its profile. */
export function strip(page, term, { stretches }) {
  const most = Math.max(...stretches.map((place) => place?.count ?? 0));
  const places = stretches.flatMap((place, n) => (place ? [{ ...place, n }] : []));
  const bar = ({ n, count }) =>
    box(n / stretches.length, (n + 1) / stretches.length, 0, Math.max(0.07, count / most));
  const item = ({ n, count, doc, position }) => ({
    x: (n + 0.5) / stretches.length,
    text: [counted(count, "use"), ", from ", own(doc)],
    href: page.documentLink(doc, { at: position, term }),
  });
  return readable(
    h(".plot.strip", null, canvas(path("hot", places.map(bar)))),
    `Where ${term} occurs`,
    places.map(item),
  );
}

/** The uses and bursts of a term along one document, with the stretch `shown` framed. */
export function track(label, length, uses, bursts, shown, linkTo) {
  const span = (start, end) =>
    box((start - 1) / length, Math.max(end / length, (start - 1) / length + 0.004), 0, 1);
  const places = [
    ...new Map(uses.map(([at]) => [Math.floor((at / length) * WIDTH), at]).reverse()).values(),
  ].reverse();
  const marks = canvas(
    shown && path("shown", [span(...shown)]),
    path(
      "wash",
      bursts.map(({ start, end }) => span(start, end)),
    ),
    path(
      "ticks",
      places.map((at) => `M${point((at - 0.5) / length, 0.18)}L${point((at - 0.5) / length, 0.82)}`),
    ),
  );
  const item = (at) => ({ x: (at - 0.5) / length, text: `Token ${number(at)}`, href: linkTo(at) });
  return readable(h(".plot.track", null, marks), label, places.map(item));
}

/** The gaps between uses, in doublings, against those that chance would give. */
export function gapChart(bins) {
  const top =
    1.08 * Math.max(...bins.map(({ inside, across, expected }) => Math.max(inside + across, expected)));
  const x = (place) => place / bins.length;
  const bars = (range) =>
    bins.map((bin, n) => box(x(n + 0.07), x(n + 0.93), ...range(bin).map((count) => count / top)));
  const powers = Array.from(
    { length: Math.floor(bins.length * Math.log10(2)) + 1 },
    (_, power) => 10 ** power,
  );
  const item = ({ inside, across, expected }, n) => ({
    x: x(n + 0.5),
    text: `${counted(inside + across, "gap")} of ${n ? `${number(2 ** n)} to ${number(2 ** (n + 1) - 1)} tokens` : "1 token"}; chance gives ${number(Math.round(expected))}`,
  });
  const legend = [
    ["hot", "in one document"],
    ["cool", "across documents"],
    ["dashed", "by chance"],
  ];
  return frame(
    {
      label: "Gaps between uses",
      top,
      legend,
      items: bins.map(item),
      ticks: powers.map((gap) => [x(Math.log2(gap)), brief(gap)]),
    },
    path(
      "hot",
      bars(({ inside }) => [0, inside]),
    ),
    path(
      "cool",
      bars(({ inside, across }) => [inside, inside + across]),
    ),
    path("dashed", line(bins.map(({ expected }, n) => [x(n + 0.5), expected / top]))),
  );
}

/** A word's rate in each period, against its rate overall. */
export function timeChart(periods, overall, linkTo) {
  const times = periods.map(({ label }) => Date.parse(label));
  const [first, last] = [times[0], times.at(-1)];
  const x = (n) => 0.01 + (0.98 * (times[n] - first)) / (last - first);
  const top = 1.08 * Math.max(overall, ...periods.map((period) => period.per_million));
  const points = periods.map((period, n) => [x(n), period.per_million / top]);
  const years = [first, last].map((time) => new Date(time).getUTCFullYear());
  const nearest = (share) => points.findIndex(([x]) => x >= share);
  const ticks =
    years[1] - years[0] >= 5
      ? roundNumbers(...years, 6).map((year) => [
          0.01 + (0.98 * (year - years[0])) / (years[1] - years[0]),
          String(year),
        ])
      : [...new Set([0, 0.33, 0.66, 0.985].map(nearest))]
          .filter((n, place, all) => place === 0 || x(n) - x(all[place - 1]) > 0.2)
          .map((n) => [x(n), periods[n].label]);
  const item = ({ label, count, per_million }, n) => ({
    x: x(n),
    text: `${label}: ${counted(count, "use")}, ${number(per_million)} per million`,
    href: count > 0 && linkTo(label),
  });
  return frame(
    {
      label: "Rate over time",
      top,
      ticks,
      items: periods.map(item),
      legend: [
        ["hot", "per million tokens"],
        ["dashed", "overall"],
      ],
    },
    path("wash", line([[x(0), 0], ...points, [x(periods.length - 1), 0]])),
    path("curve", line(points)),
    path(
      "dashed",
      line([
        [0, overall / top],
        [1, overall / top],
      ]),
    ),
  );
}

/** Labelled bars, from `{label, href, value, text, title, isFaint}`. */
export function bars(rows, most = Math.max(...rows.map((row) => row.value))) {
  const row = ({ label, href, value, text, title, isFaint }) =>
    h(
      isFaint ? "li.faint" : "li",
      { title },
      h(href ? "a" : "span", { href }, own(label)),
      h("i.meter", { "--share": Math.max(0, value) / (most || 1) }),
      h("span.value", null, text ?? number(value)),
    );
  return h("ol.bars", null, rows.map(row));
}
