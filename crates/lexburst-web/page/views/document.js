// A document, a page at a time, with the uses and bursts of some words marked.

import { run, table } from "../api.js";
import { lengthTicks, track } from "../charts.js";
import { counted, fill, h, number, own } from "../dom.js";
import { exportMenu } from "../export.js";
import { quoted } from "../form.js";
import { card, carriedOptions, heading, load, notes } from "../panel.js";
import { pager } from "../table.js";

const COLOURS = 6;
/** A line as long as this is a paragraph, and was not wrapped by hand. */
const PARAGRAPH_CHARACTERS = 110;

/** In a corpus larger than this, finding the bursts of every word takes too long. */
const LARGE_TOKENS = 3_000_000;
const CANDIDATES = 24;

/** The words that are far commoner in a document than elsewhere; undefined if every word can be tried. */
async function likelyWords(page, doc, watch) {
  if (page.corpus.tokens < LARGE_TOKENS || page.corpus.documents === 1) return undefined;
  const unit = page.carried.segment && "id";
  const order = page.order("keywords", { target: `id=${quoted(doc)}`, test: "g2", unit, ...page.carried });
  const choice = { filter: ["target_count>1", "log_ratio>2"], sort: "-g2", limit: CANDIDATES };
  return (await table(order, choice, watch)).rows.map((row) => row.term);
}

/** The text. Each of `words` is `{term, uses, bursts}`. */
function text(page, { first, pieces }, words) {
  const tokens = (pieces.length - 1) / 2;
  // Every piece gets the number of the word whose burst it is in, and of the word that it is a use of.
  const [burstOf, useOf] = [Array(pieces.length), Array(pieces.length)];
  const paint = (layer, start, end, word) =>
    end >= first &&
    layer.fill(word, Math.max(0, 2 * (start - first) + 1), Math.max(0, 2 * (end - first) + 2));
  const bursts = words.flatMap(({ bursts }, word) => bursts.map((burst) => ({ ...burst, word })));
  bursts
    .sort((a, b) => b.end - b.start - (a.end - a.start))
    .forEach(({ start, end, word }) => paint(burstOf, start, end, word));
  words.forEach(({ uses }, word) =>
    uses.forEach(([start, width]) => paint(useOf, start, start + width - 1, word)),
  );

  const article = h("article.reading");
  let [line, wash] = [];
  const newLine = () => ([line, wash] = [article.appendChild(h("p", { dir: "auto" })), null]);
  const add = (content, burst) => {
    if (burst === undefined) wash = null;
    else if (wash?.dataset.word !== String(burst)) {
      wash = line.appendChild(h("span.burst", { "data-word": burst, "data-colour": burst % COLOURS }));
    }
    (wash ?? line).append(content);
  };
  newLine();
  pieces.forEach((piece, n) => {
    if (n % 2) {
      const isTarget = first + (n - 1) / 2 === Number(page.get("at"));
      const colour = useOf[n] === undefined ? null : useOf[n] % COLOURS;
      return add(
        h(
          colour === null ? "span.token" : "mark.token",
          { "data-colour": colour, id: isTarget && "target" },
          piece,
        ),
        burstOf[n],
      );
    }
    piece.split(/(\r?\n\s*)/).forEach((part, place) => {
      if (place % 2 === 0) return part && add(part, burstOf[n]);
      if (n === 0 && !line.firstChild) return;
      line.classList.toggle("ends", /\n.*\n/s.test(part) || line.textContent.length > PARAGRAPH_CHARACTERS);
      newLine();
    });
  });
  article.addEventListener("click", ({ target }) => {
    if (target.matches(".token") && getSelection().isCollapsed)
      location.hash = page.wordLink(target.textContent);
  });
  return tokens > 0 || pieces[0] ? article : h("p.nothing", null, "This document is empty.");
}

/** Each word's uses and bursts along the whole document. */
function tracks(page, { length, first, page_tokens }, words, here) {
  const shown = length > page_tokens && [first, Math.min(length, first + page_tokens - 1)];
  const terms = words.map((word) => word.term);
  const line = ({ term, uses, bursts }, n) => {
    const without = h(
      "a.remove",
      { href: here({ term: terms.filter((other) => other !== term) }), "aria-label": `Stop marking ${term}` },
      "×",
    );
    return h(
      "li",
      { "data-colour": n % COLOURS },
      h("a.term", { href: page.wordLink(term) }, own(term)),
      h("span.value", null, `${counted(uses.length, "use")}, ${counted(bursts.length, "burst")}`, without),
      track(`Where ${term} is in this document`, length, uses, bursts, shown, (at) => here({ at })),
    );
  };
  return words.length > 0 && length > 0 && [h("ol.tracks", null, words.map(line)), lengthTicks(length)];
}

function facts(page, doc, { fields, length, copy: [copy, copies], neighbours }, here) {
  const fact = ([name, values]) => [h("dt", null, own(name)), h("dd", { dir: "auto" }, values.join("; "))];
  const step = (id, label) =>
    id !== null &&
    h("a", { href: page.documentLink(id, { term: page.parameters.getAll("term") }), title: id }, label);
  const next = h("a", { href: here({ copy: (copy % copies) + 1, at: null }) }, "see the next");
  return [
    h("dl.facts", null, [["length", [counted(length, "token")]], ...fields].map(fact)),
    copies > 1 &&
      h(
        "p.hint",
        null,
        `This is number ${copy} of ${copies} documents with the id `,
        own(doc),
        "; ",
        next,
        ".",
      ),
    h(
      ".table-foot",
      null,
      step(neighbours[0], "‹ Previous document"),
      step(neighbours[1], "Next document ›"),
    ),
  ];
}

export default {
  name: "document",
  draw(page) {
    const doc = page.get("doc") ?? "";
    const named = page.parameters.getAll("term");
    const [body, about, marked, menu] = [h("div"), h("div"), h("div"), h("div")];
    const here = (changes) => page.link("document", { ...page.values(), ...changes });
    const read = (term, watch) =>
      run(
        page.order("document", { doc, term, at: page.get("at"), copy: page.get("copy"), ...page.carried }),
        watch,
      );
    let terms = named;

    const reading = ({ result, notes: said }, words) => {
      const { first, length, page_tokens, copy } = result;
      if (copy[1] > 1) page.remember({ copy: copy[0] });
      fill(about, facts(page, doc, result, here), notes(said));
      const turn = (to) => (location.hash = here({ at: (to - 1) * page_tokens + 1 }));
      const foot = () =>
        length > page_tokens &&
        h(
          ".table-foot",
          null,
          h("span", null, `Tokens ${number(first)}–${number(Math.min(length, first + page_tokens - 1))}`),
          pager(Math.ceil(first / page_tokens), Math.ceil(length / page_tokens), turn),
        );
      return [foot(), text(page, result, words), foot()];
    };
    const wordsOf = ({ uses }, bursts) =>
      terms.map((term, n) => {
        // A burst is this word's if it starts and ends with a use of it, whatever the view calls the word.
        const [starts, ends] = [
          new Set(uses[n].map(([at]) => at)),
          new Set(uses[n].map(([at, width]) => at + width - 1)),
        ];
        return {
          term,
          uses: uses[n],
          bursts: bursts.filter(({ start, end }) => starts.has(start) && ends.has(end)),
        };
      });
    let hasScrolled = false;
    const findTarget = () => {
      const target = body.querySelector("#target");
      if (target && !hasScrolled && target.getBoundingClientRect().bottom > innerHeight - 60)
        target.scrollIntoView({ block: "center" });
      hasScrolled ||= Boolean(target);
    };

    // The text does not wait for the bursts, which take a pass over the corpus.
    const plain = read(named, { signal: page.signal });
    load(body, page, async () => {
      const job = await plain;
      setTimeout(findTarget);
      return reading(job, wordsOf(job.result, []));
    });
    const none = h("p.hint", null, "No word plainly bursts here.");
    const choice = { filter: [`doc=${doc}`] };
    load(marked, page, async (watch) => {
      if (!(await plain.catch(() => null))) return null;
      const candidates = named.length > 0 ? named : await likelyWords(page, doc, watch);
      if (candidates?.length === 0) return none;
      const order = page.order("bursts", { term: candidates, ...page.carried });
      fill(
        menu,
        exportMenu(page, order, () => choice),
      );
      const { rows } = await table(order, choice, watch);
      if (named.length === 0) terms = [...new Set(rows.map((row) => row.term))].slice(0, COLOURS);
      const job = await read(terms, watch);
      const words = wordsOf(job.result, rows);
      fill(body, reading(job, words));
      findTarget();
      return tracks(page, job.result, words, here) || none;
    });

    const onsubmit = (event) => {
      event.preventDefault();
      const term = event.target.elements[0].value.trim();
      if (term) location.hash = here({ term: [...new Set([...terms, term])] });
    };
    const add = h(
      "form.control",
      { onsubmit },
      h("input", { dir: "auto", placeholder: "Another word", "aria-label": "A word to mark" }),
      h("button", null, "Mark"),
    );
    const all = named.length > 0 && h("a.more", { href: here({ term: null }) }, "Mark what bursts most here");
    return [
      heading("Document", doc, carriedOptions(page)),
      h(
        ".columns.document",
        null,
        h("section.card", { "aria-label": "Text" }, body),
        h(
          ".stack.aside",
          null,
          card(
            {
              title: "Bursts",
              hint: "Shaded passages. Choose any word of the text for its page.",
              tools: menu,
            },
            h(".stack", null, marked, add, all),
          ),
          card({ title: "About" }, about),
        ),
      ),
    ];
  },
};
