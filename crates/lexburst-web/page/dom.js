// Makes elements. Text is only ever set as text.

const ICONS = {
  menu: "M4 7h16M4 12h16M4 17h16",
  theme: "M12 4a8 8 0 1 0 8 8 6 6 0 0 1-8-8z",
  overview: "M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z",
  compare: "M12 3v18M9 7H3M9 12H5M9 17H7M15 7h5M15 12h6M15 17h2",
  lines: "M3 7h5M16 7h5M3 12h5M16 12h5M3 17h5M16 17h5M12 5v14",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20",
  clusters:
    "M7 4a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM17.5 7a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM11 13a4 4 0 1 0 0 8 4 4 0 0 0 0-8z",
  bridge: "M2 16h20M5 19V6M19 19V6M5 7c3 7 11 7 14 0M12 12.5V16",
  report: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h6",
  open: "M12 15V4M8 8l4-4 4 4M4 15v5h16v-5",
  download: "M12 4v11M8 11l4 4 4-4M5 20h14",
};

function furnish(element, properties, children) {
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** An HTML element: `h("a.quiet", {href, onclick, "--share": 0.5}, children...)`. */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = furnish(document.createElement(tag || "div"), properties, children);
  element.classList.add(...classes);
  return element;
}

export function svg(tag, properties, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);
}

/** Replaces an element's children. Lists are flattened, and what is null or false is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
}

/** Text of the corpus, in its own direction. */
export const own = (text) => h("bdi", null, text);

/** A message in which `backticks` mark names, and --options stand out. */
export const prose = (text) =>
  text
    .split(/(`[^`]+`|(?<![\w-])--[a-z][\w-]*)/)
    .map((part, n) => (n % 2 ? h("code", { dir: "auto" }, part.replaceAll("`", "")) : part));

/** With a capital letter, unless it starts with the name of a file or a column. */
export const capital = (text) => text.replace(/^[a-z](?=[a-z-]*( |$))/, (letter) => letter.toUpperCase());

export const isRightToLeft = (text) => /^\P{L}*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u.test(text);

const formats = [0, 1, 2, 3].map(
  (digits) =>
    new Intl.NumberFormat("en-GB", { minimumFractionDigits: digits, maximumFractionDigits: digits }),
);

export const decimalsFor = (size) => (size >= 1000 ? 0 : size >= 30 ? 1 : size >= 1 ? 2 : 3);

export function number(value, decimals = Number.isInteger(value) ? 0 : decimalsFor(Math.abs(value))) {
  if (value === null || value === undefined) return "–";
  const wouldVanish = value !== 0 && Math.abs(value) < 10 ** -decimals;
  const small = () => (Math.abs(value) < 0.001 ? value.toExponential(0) : value.toPrecision(1));
  return (wouldVanish ? small() : formats[decimals].format(value)).replaceAll("-", "−");
}

export const brief = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 })
  .format;

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A `select` of `[value, label]` pairs. */
export function select(properties, choices, chosen) {
  const option = ([value, label, title]) => h("option", { value, title, selected: value === chosen }, label);
  return h("select", properties, choices.map(option));
}
