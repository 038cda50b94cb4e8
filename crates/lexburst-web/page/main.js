// The frame around the views, and which of them is shown.

import { Page, address } from "./address.js";
import { get } from "./api.js";
import { fill, h, icon } from "./dom.js";
import { failure } from "./panel.js";
import { acceptDrops, corpusName } from "./views/open.js";
import { VIEWS, commandView } from "./views.js";

const part = (id) => document.getElementById(id);
const ALWAYS_THERE = VIEWS.filter((view) => view.needsNoCorpus).map((view) => view.name);
const corpora = [];
let [catalogue, page, leaving] = [];

function drawLinks() {
  const link = (name, label, title) =>
    h("a", { href: page.link(name), title, "aria-current": name === page.view && "page" }, label);
  const isOffered = (view) => view.icon && (page.corpus || view.needsNoCorpus);
  const commands = page.corpus ? catalogue.commands : [];
  fill(
    part("links"),
    h(
      ".places",
      null,
      VIEWS.filter(isOffered).map((view) => link(view.name, [icon(view.icon), view.title])),
    ),
    commands.length > 0 && h("h2", null, "Commands"),
    h(
      ".commands",
      null,
      commands.map(({ name, summary }) => link(name, name, summary)),
    ),
  );
  const option = (corpus) => {
    const isRepeat = corpora.some(
      (other) => other.id < corpus.id && corpusName(other) === corpusName(corpus),
    );
    const label = corpusName(corpus) + (isRepeat ? ` (${corpus.id + 1})` : "");
    return h("option", { value: corpus.id, selected: corpus === page.corpus }, label);
  };
  fill(part("corpus"), corpora.map(option));
  part("corpus").hidden = part("find").hidden = !page.corpus;
}

async function show() {
  leaving?.abort();
  const { signal } = (leaving = new AbortController());
  const isFirst = !page;
  try {
    const wanted = Number(location.hash.split("/")[1]);
    if (!corpora[wanted] && (isFirst || !location.hash.includes("/open"))) {
      corpora.splice(0, Infinity, ...(await get("corpora", signal)));
    }
    catalogue ??= await get("commands", signal);
    page = new Page(location.hash, catalogue, corpora, signal, ALWAYS_THERE);
    const view = VIEWS.find((view) => view.name === page.view) ?? commandView;
    drawLinks();
    showMenu(false);
    fill(part("view"), view.draw(page));
    document.title = `${part("view").querySelector("h1")?.textContent ?? ""} · lexburst`;
    scrollTo(0, 0);
    const start = part("view").querySelector("[autofocus]") ?? (isFirst ? null : part("view"));
    start?.focus({ preventScroll: true });
  } catch (error) {
    if (!signal.aborted) fill(part("view"), failure(error));
  }
}

function showMenu(isOpen) {
  document.body.classList.toggle("with-menu", isOpen);
  part("menu").setAttribute("aria-expanded", isOpen);
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme ?? (darkness.matches ? "dark" : "light");
}

const darkness = matchMedia("(prefers-color-scheme: dark)");
setTheme(localStorage.getItem("theme"));
darkness.addEventListener("change", () => setTheme(localStorage.getItem("theme")));
fill(part("theme"), icon("theme")).addEventListener("click", () => {
  setTheme(document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  localStorage.setItem("theme", document.documentElement.dataset.theme);
});
fill(part("menu"), icon("menu")).addEventListener("click", () =>
  showMenu(!document.body.matches(".with-menu")),
);
part("skip").addEventListener("click", () => part("view").focus());
part("corpus").addEventListener(
  "change",
  ({ target }) => (location.hash = address(target.value, "overview")),
);
part("find").prepend(icon("search"));
part("find").addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = event.target.elements[0].value.trim();
  if (/[*|]/.test(typed)) page.go("kwic", { query: typed, ...page.carried });
  else if (typed) page.go("word", { term: typed, ...page.carried });
  event.target.reset();
});

const openMenus = () => [...document.querySelectorAll("details.menu[open]")];
addEventListener("click", (event) => {
  for (const menu of openMenus()) menu.open = event.composedPath().includes(menu);
  if (!event.target.closest("#views, #menu")) showMenu(false);
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    showMenu(false);
    for (const menu of openMenus()) {
      menu.open = false;
      menu.firstChild.focus();
    }
  } else if (event.key === "/" && !event.target.matches("input:not([type=checkbox]), select, textarea")) {
    event.preventDefault();
    part("find").elements[0].focus();
  }
});
addEventListener("hashchange", show);
acceptDrops(() => page);
show();
