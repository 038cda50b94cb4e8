// Swanson's loop: two literatures, the terms that bridge them, their titles, and what the bridges lead to.

import { edits } from "../api.js";
import { h, own, prose } from "../dom.js";
import { givenName } from "../files.js";
import { form } from "../form.js";
import { card, heading, load, notes } from "../panel.js";
import { result } from "../table.js";
import { dropTarget, setUp } from "./literatures/files.js";
import { workbench } from "./literatures/list.js";
import { corpusName } from "./open.js";

const NAME = "literatures";
const STAGES = [
  ["direct", "1  Known links"],
  ["bridges", "2  Bridges"],
  ["candidates", "3  Candidates"],
];
/** The options that the loop leaves to the user, and those of them that `discover` lacks. */
const OFFERED = [
  "rank",
  "abstracts",
  "term_field",
  "semantic_types",
  "type",
  "where",
  "stem",
  "subject",
  "against_subject",
];
const OF_BRIDGES = ["rank", "subject", "against_subject"];
const FIRST_BRIDGES = 50;

const only = (page, names) => page.values((name) => names.includes(name));

/** The address's values, without those that belong to one stage. */
const lasting = (page) =>
  page.values((name) => !["_stage", "_term", "_page", "_sort", "_filter", "_show"].includes(name));

function stages(page, stage) {
  const tab = ([name, label]) =>
    h(
      "button",
      {
        type: "button",
        "aria-pressed": String(name === stage),
        onclick: () => page.go(NAME, { ...lasting(page), _stage: name }),
      },
      label,
    );
  return h(
    ".toolbar",
    null,
    h(".tabs", null, STAGES.map(tab)),
    h("a.more", { href: page.link(NAME) }, "Other literatures"),
  );
}

function settings(page) {
  const options = page.command("bridges").options.filter(({ name }) => OFFERED.includes(name));
  const apply = (values) => page.go(NAME, { ...page.values((name) => !OFFERED.includes(name)), ...values });
  const unheaded = options.map((option) => ({ ...option, heading: null }));
  const fields = form(page, unheaded, only(page, OFFERED), "Apply", apply, OFFERED.length);
  const set = Object.entries(only(page, OFFERED)).map(
    ([name, values]) => `${name.replace("_", " ")} ${values.map(givenName).join(", ")}`,
  );
  const summary = [
    "Ranking, semantic types and years",
    set.length > 0 && [": ", h("b", null, own(set.join("; ")))],
  ];
  return h("details.fold", null, h("summary", null, summary), fields);
}

/** Where the candidates come from: the B-terms' own literatures if there are any, or else the second one. */
function widening(page, other) {
  const wider = page.parameters.getAll("_wider");
  const use = (files) => page.go(NAME, { ...lasting(page), _stage: "candidates", _wider: files });
  const chosen =
    page.parameters.getAll("_via").length > 0
      ? "the bridges that you ticked"
      : `the ${FIRST_BRIDGES} best bridges by termhood`;
  const hint =
    wider.length > 0
      ? "Each file below is the literature of one bridge."
      : [
          "These are the terms of ",
          own(corpusName(other)),
          ` that ${chosen} lead to. To look further afield, export each bridge's own literature.`,
        ];
  return card(
    {
      title: "Where to look",
      hint,
      tools:
        wider.length > 0 && h("button", { type: "button", onclick: () => use(null) }, "Remove these files"),
    },
    dropTarget(page, "Drop the bridges' literatures, one file each", wider, (files) =>
      use([...wider, ...files]),
    ),
  );
}

function loop(page, other) {
  const stage = page.get("_stage") ?? "bridges";
  const shared = only(
    page,
    OFFERED.filter((name) => !OF_BRIDGES.includes(name)),
  );
  const wider = page.parameters.getAll("_wider");
  const both = { ...only(page, OFFERED), against: other.sources };
  const via = page.get("_via") ? { via: page.get("_via") } : { via_best: FIRST_BRIDGES };
  const onward = (source) =>
    page.go(NAME, { ...lasting(page), _stage: "candidates", _via: source, _wider: null });
  const names = [corpusName(page.corpus), corpusName(other)];
  const lists = {
    bridges: {
      command: "bridges",
      options: both,
      titles: both,
      names,
      corpora: [page.corpus, other],
      onward,
    },
    candidates: {
      command: "discover",
      options:
        wider.length > 0 ? { ...shared, against: wider } : { ...shared, against: other.sources, ...via },
      titles: { ...shared, against: wider.length > 0 ? wider : other.sources },
      names: [names[0], wider.length > 0 ? "The bridges' literatures" : names[1]],
      corpora: [page.corpus, wider.length === 0 && other],
    },
  };
  const step = (body) => edits([page.corpus.id, other.id], body);
  const direct = {
    ...only(page, ["where", "abstracts", "stem", "subject", "against_subject"]),
    against: other.sources,
    direct: true,
  };
  return [
    heading("Link literatures", names.join(" and ")),
    stages(page, stage),
    JSON.stringify(other.options) !== JSON.stringify(page.corpus.options) &&
      notes([
        "the second literature is read here with the first one's options for reading, not with its own",
      ]),
    settings(page),
    stage === "candidates" && widening(page, other),
    stage in lists
      ? load(h(".stack"), page, async () => workbench(page, lists[stage], await step(), step))
      : [
          h(
            "p.hint",
            null,
            prose("Records that are in both, or name both subjects. If there are many, the link is known."),
          ),
          result(page, page.order("bridges", direct)),
        ],
  ];
}

export default {
  name: NAME,
  title: "Link literatures",
  icon: "bridge",
  needsNoCorpus: true,
  draw(page) {
    const other = page.corpora[page.get("_other")];
    return page.corpus && other ? loop(page, other) : setUp(page, NAME);
  },
};
