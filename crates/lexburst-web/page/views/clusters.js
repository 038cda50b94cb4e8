// The documents in clusters, each named by its keywords.

import { named, run } from "../api.js";
import { counted, h, number, own } from "../dom.js";
import { form } from "../form.js";
import { card, heading, load } from "../panel.js";
import { result } from "../table.js";

const COLOURS = 6;
const NAME_WORDS = 3;

/** Enough clusters to tell the subjects of a corpus apart, and few enough to take in. */
const usualNumber = (documents) => Math.min(documents, 12, Math.max(2, Math.round(Math.sqrt(documents / 3))));

function clusterCard(page, row, total, showMembers) {
  const keywords = row.keywords.split(", ").filter(Boolean);
  const word = (term) => h("a.term", { href: page.wordLink(term) }, own(term));
  const typical = h(
    "a",
    { href: page.documentLink(row.typical_doc, { term: keywords.slice(0, NAME_WORDS) }) },
    own(row.typical_doc),
  );
  const members = h(
    "button.more",
    { type: "button", onclick: () => showMembers(row.cluster) },
    counted(row.documents, "document"),
  );
  const section = card(
    {
      title: [h("span.rank", null, row.cluster), own(keywords.slice(0, NAME_WORDS).join(", "))],
      kind: "cluster",
    },
    h(".share", null, members, h("i.meter", { "--share": row.documents / total })),
    h("p.keywords", null, keywords.map(word)),
    h("p.hint", null, "Typical: ", typical),
    row.label != null &&
      h("p.hint", null, `${number(Math.round(100 * row.label_share))} % are `, own(row.label)),
  );
  section.dataset.colour = (row.cluster - 1) % COLOURS;
  return section;
}

export default {
  name: "clusters",
  title: "Clusters",
  icon: "clusters",
  draw(page) {
    const { summary, options } = page.command("cluster");
    const values = { clusters: [String(usualNumber(page.corpus.documents))], ...page.options };
    const order = page.order("cluster", values);
    const draw = async (watch) => {
      const { digest, rows: total } = (await run(order, watch)).result;
      let members = result(page, order);
      const showMembers = (cluster) => {
        page.remember({ _filter: `cluster=${cluster}`, _sort: "-similarity", _page: null, _show: null });
        members.replaceWith((members = result(page, order)));
        members.querySelector(".filter").focus({ preventScroll: true });
        // The rows that come will make the page longer.
        members.style.minHeight = "80vh";
        members.scrollIntoView();
      };
      const rows = digest ? named(digest.columns, digest.rows) : [];
      return [
        h(
          ".cards",
          null,
          rows.map((row) => clusterCard(page, row, total, showMembers)),
        ),
        members,
      ];
    };
    const offered = options.filter(({ name }) => !["summary", "evaluate", "top"].includes(name));
    return [
      heading("Clusters", summary),
      form(page, offered, values, "Run", (values) => page.go("clusters", values), 3),
      load(h(".stack"), page, draw),
    ];
  },
};
