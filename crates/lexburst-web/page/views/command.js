// Any command: its form, and its result.

import { h, prose } from "../dom.js";
import { form } from "../form.js";
import { heading, nothing } from "../panel.js";
import { result } from "../table.js";

/** These are run as soon as they are chosen, because they need to be told nothing. */
const READY = ["burstiness", "bursts", "describe", "freq", "homogeneity", "stopwords"];

export default {
  draw(page) {
    const command = page.command(page.view);
    if (!command) return [heading("Not found", page.view), nothing("There is no such view or command.")];
    const { name, summary, details, options } = command;
    const values = page.options;
    const isComplete = options.every((option) => !option.is_required || option.name in values);
    const isReady = READY.includes(name) || (name === "events" && page.timeFields.length === 1);
    const runs = isComplete && (isReady || page.parameters.size > 0);
    const submit = (values) => page.go(name, Object.keys(values).length > 0 ? values : { _run: 1 });
    const about = h(
      "details.about",
      { open: !runs },
      h("summary", null, "How it works"),
      h("p", null, prose(details)),
    );
    return [
      heading(name, summary.replaceAll("`", ""), about),
      form(page, options, values, "Run", submit),
      runs && result(page, page.order(name, values)),
    ];
  },
};
