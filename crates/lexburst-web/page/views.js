// The views. One is `{name, title, draw(page)}`, with an `icon` if the menu lists it, and the command that it
// `needs`, if any. A new one takes its module, a line here and a line in src/serve/assets.rs.
// Any other name in an address is that of a command, which gets a form and a table.

import commandView from "./views/command.js";
import compare from "./views/compare.js";
import document from "./views/document.js";
import open from "./views/open.js";
import overview from "./views/overview.js";
import word from "./views/word.js";

export { commandView };

export const VIEWS = [overview, { ...commandView, name: "kwic", title: "Concordance", icon: "lines" }, compare, open, word, document];
