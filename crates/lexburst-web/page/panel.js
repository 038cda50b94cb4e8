// Parts of a view that wait for the server, each on its own.

import { Failure } from "./api.js";
import { capital, fill, h, own, prose } from "./dom.js";
import { givenName } from "./files.js";

const pending = new WeakMap();

/** The control that was used has been drawn anew. Its like takes the keyboard, or else `host` does. */
function refocus(host, key) {
  const controls = [host, host.closest(".card")].flatMap((part) => [
    ...(part?.querySelectorAll("[data-key]:enabled") ?? []),
  ]);
  const like = controls.find((control) => control.dataset.key === key);
  if (!like) host.tabIndex = -1;
  (like ?? host).focus({ preventScroll: true });
}

/**
 * Fills `host` with what `work(watch)` gives, showing progress and a way to cancel meanwhile. Loading the
 * same host again cancels the earlier work. `watch` is what `run` in api.js takes.
 */
export function load(host, page, work, onFailure = failure) {
  pending.get(host)?.abort();
  const mine = new AbortController();
  pending.set(host, mine);
  const signal = AbortSignal.any([page.signal, mine.signal]);
  const [label, bar] = [h("span", null, "Working"), h("progress", { "aria-label": "Progress" })];
  const cancel = () => {
    mine.abort();
    const again = h(
      "button",
      { type: "button", onclick: () => load(host, page, work, onFailure) },
      "Run again",
    );
    settle(h(".waiting", { role: "status" }, h("span", null, "Cancelled."), again));
    again.focus();
  };
  const used = host.closest(".card")?.contains(document.activeElement) && document.activeElement;
  const settle = (content) => {
    fill(host, content).removeAttribute("aria-busy");
    if (used && document.activeElement === document.body) refocus(host, used.dataset.key);
  };
  const progress = ({ stage, done, total }) => {
    label.textContent = stage;
    if (total) bar.value = Math.min(1, done / total);
    else bar.removeAttribute("value");
  };
  host.querySelector(":scope > .waiting")?.remove();
  host.prepend(
    h(
      ".waiting.late",
      { role: "status" },
      label,
      bar,
      h("button", { type: "button", onclick: cancel }, "Cancel"),
    ),
  );
  host.setAttribute("aria-busy", "true");
  work({ signal, progress }).then(
    (content) => signal.aborted || settle(content),
    (error) => signal.aborted || settle(onFailure(error)),
  );
  return host;
}

export function failure(error) {
  if (!(error instanceof Failure)) reportError(error);
  return [h("p.failure", { role: "alert" }, prose(capital(error.message))), notes(error.notes)];
}

export function notes(list = []) {
  return (
    list.length > 0 &&
    h(
      "ul.notes",
      null,
      list.map((note) => h("li", null, prose(capital(note)))),
    )
  );
}

export const nothing = (text) => h("p.nothing", null, text);

/** A box with a heading, a line on how to read it, and tools at the top right. */
export function card({ title, hint, tools, kind }, ...body) {
  const head = h(
    "header",
    null,
    h("div", null, h("h2", null, title), hint && h("p", null, hint)),
    h(".tools", null, tools),
  );
  return h(
    "section.card",
    { "aria-label": typeof title === "string" && title, "data-kind": kind },
    head,
    body,
  );
}

/** The top of a view. */
export function heading(kicker, title, ...more) {
  return h("header.heading", null, h("p.kicker", null, kicker), h("h1", null, own(title)), more);
}

/** Large figures, from `[label, value, detail]`. */
export function tiles(list) {
  const tile = ([label, value, detail]) =>
    h("div", null, h("dt", null, label), h("dd", null, value, h("small", null, detail)));
  return h("dl.tiles", null, list.map(tile));
}

/** The options of the view that a word or document is seen through, each with a link that drops it. */
export function carriedOptions(page) {
  const whole = { doc: page.get("doc")?.replace(/#\d+$/, ""), at: null };
  const without = (name) => ({ ...page.values(), ...(name === "segment" && whole), [name]: null });
  const chip = ([name, values]) =>
    h(
      "a.chip",
      { href: page.link(page.view, without(name)), title: "Remove this option" },
      h("span", null, `${name.replace("_", " ")}: `, own(values.map(givenName).join(" and "))),
      h("span", { "aria-hidden": "true" }, "×"),
    );
  const chips = Object.entries(page.carried).map(chip);
  return chips.length > 0 && h(".chips", null, chips);
}
