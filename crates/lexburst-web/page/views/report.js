// The report, as a file to save.

import { fileAddress, run } from "../api.js";
import { h, icon } from "../dom.js";
import { commandLine } from "../export.js";
import { form } from "../form.js";
import { card, heading, load, notes } from "../panel.js";

export default {
  name: "report",
  title: "Report",
  icon: "report",
  draw(page) {
    const make = async (watch) => {
      const job = await run(page.order("report", page.options), watch);
      const link = h(
        "a.download",
        { href: fileAddress(job, "report.html"), download: true },
        icon("download"),
        "Save report.html",
      );
      return card(
        { title: "The report is ready" },
        h(".stack", null, link, notes(job.notes), commandLine(job)),
      );
    };
    const lead =
      "One file that works offline and prints well: the profile, bursts, keywords and events, with the methods.";
    return [
      heading("Report", "What is in this corpus?", h("p.lead", null, lead)),
      form(page, page.catalogue.report, page.options, "Make the report", (values) =>
        page.go("report", { ...values, _run: 1 }),
      ),
      page.get("_run") && load(h("div"), page, make),
    ];
  },
};
