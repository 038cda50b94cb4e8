// The views. One is `{name, title, draw(page)}`, with an `icon` from dom.js if the menu lists it, and
// `needsNoCorpus` if it can be shown before one is open; `page` is in address.js.
// A new one takes its module, a line here and a line in src/serve/assets.rs.
// Any other name in an address is that of a command, which gets a form and a table.

import clusters from "./views/clusters.js";
import commandView from "./views/command.js";
import compare from "./views/compare.js";
import document from "./views/document.js";
import literatures from "./views/literatures.js";
import open from "./views/open.js";
import overview from "./views/overview.js";
import report from "./views/report.js";
import search from "./views/search.js";
import word from "./views/word.js";

export { commandView };

const concordance = { ...commandView, name: "kwic", title: "Concordance", icon: "lines" };

export const VIEWS = [
  overview,
  concordance,
  compare,
  search,
  clusters,
  literatures,
  report,
  open,
  word,
  document,
];
