// Addresses, such as #/0/freq?min_count=5. A name that starts with _ is the page's own, and no option.

import { query } from "./api.js";

/** The options that change what a word or a document is, and so follow a link to one. */
const CARRIED = ["where", "segment", "date_order", "keep_case", "stem", "map", "layer", "pos"];
/** A field with more values than this share of the documents is a name for them, such as a DOI. */
const MOSTLY = 0.9;

export function address(corpus, view, values = {}) {
  return `#/${corpus}/${view}?${query(values)}`.replace(/\?$/, "");
}

/** What a view is given. */
export class Page {
  constructor(hash, catalogue, corpora, signal, alwaysThere) {
    const [, id, view, search] = hash.match(/^#\/(\d+)\/([\w-]+)\??(.*)$/) ?? [];
    this.corpus = id === undefined ? corpora.at(-1) : corpora[id];
    this.view = this.corpus || alwaysThere.includes(view) ? (view ?? "overview") : "open";
    this.isLost = !this.corpus && view !== undefined && !alwaysThere.includes(view);
    this.parameters = new URLSearchParams(this.isLost ? "" : search);
    /** Aborted when the user leaves the view. */
    this.signal = signal;
    this.catalogue = catalogue;
    this.corpora = corpora;
  }

  /** This page, for a part of the view that can be left before the whole is. */
  until(signal) {
    return {
      __proto__: this,
      signal: AbortSignal.any([this.signal, signal]),
      remember: this.remember.bind(this),
    };
  }

  get(name) {
    return this.parameters.get(name) ?? undefined;
  }

  /** Each parameter that `keep` accepts, with its list of values. */
  values(keep = () => true) {
    const names = [...new Set(this.parameters.keys())].filter(keep);
    return Object.fromEntries(names.map((name) => [name, this.parameters.getAll(name)]));
  }

  get options() {
    return this.values((name) => !name.startsWith("_"));
  }

  get carried() {
    return this.values((name) => CARRIED.includes(name));
  }

  command(name) {
    return this.catalogue.commands.find((command) => command.name === name);
  }

  order(command, options = {}) {
    return { command, corpus: this.corpus.id, options };
  }

  link(view, values) {
    return address(this.corpus?.id ?? 0, view, values);
  }

  wordLink(term, more) {
    return this.link("word", { term, ...this.carried, ...more });
  }

  documentLink(doc, more) {
    return this.link("document", { doc, ...this.carried, ...more });
  }

  /** Goes to a view, and draws it afresh even if it is this one. */
  go(view, values) {
    const target = this.link(view, values);
    if (location.hash === target) dispatchEvent(new HashChangeEvent("hashchange"));
    else location.hash = target;
  }

  /** Changes some parameters of the address, and draws nothing. */
  remember(changes) {
    this.parameters = query({ ...this.values(), ...changes });
    if (!this.signal.aborted) history.replaceState(null, "", this.link(this.view, this.values()));
  }

  /** The fields that part the documents into groups, the likeliest first. */
  get groupings() {
    const { fields, documents } = this.corpus;
    const parts = (field) => field.distinct > 1 && field.values.length > 0;
    const flaws = (field) =>
      (field.distinct > documents * MOSTLY) * 4 +
      (field.distinct > 40) * 2 +
      field.is_time * 2 +
      field.is_list +
      (field.name === "file");
    return fields.filter(parts).sort((a, b) => flaws(a) - flaws(b));
  }

  get timeFields() {
    return this.corpus.fields.filter((field) => field.is_time && field.distinct > 1);
  }
}
