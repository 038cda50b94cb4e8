// Ways to take a result away: as files, as the command that makes it, or as the input of another command.

import { fetchFile, fileAddress, run } from "./api.js";
import { capital, h, icon, prose } from "./dom.js";
import { givenName, keep, upload } from "./files.js";
import { load } from "./panel.js";

export function commandLine(job) {
  const text = job.result.command_line;
  const copy = async ({ target }) => {
    await navigator.clipboard.writeText(text);
    target.textContent = "Copied";
  };
  return h(
    ".command-line",
    null,
    h(
      "code",
      { dir: "ltr" },
      text.split(/( )/).map((word, n) => (n % 2 ? word : h("span", null, word))),
    ),
    h("button", { type: "button", onclick: copy }, "Copy"),
  );
}

/** A menu for the result of `order`, which is run when the menu opens. `choice()` says which rows are shown. */
export function exportMenu(page, order, choice = () => ({})) {
  const command = page.command(order.command);
  const contents = async (watch) => {
    const [job, rows, status] = [await run(order, watch), choice(), h("div")];
    const fetched = (more, name) => async (watch) =>
      fetchFile(fileAddress(await run({ ...order, ...more }, watch), name, rows), watch.signal);
    const button = (label, title, work) =>
      h("button", { type: "button", title, onclick: () => load(status, page, work) }, label);
    const save = (label, title, more, name, extension) =>
      button(label, title, async (watch) => {
        const href = URL.createObjectURL(await fetched(more, name)(watch));
        h("a", { href, download: `${order.command}.${extension}` }).click();
        page.signal.addEventListener("abort", () => URL.revokeObjectURL(href));
      });
    const reuse = (label, more, name, extension) =>
      button(label, null, async (watch) => {
        const file = [`${order.command}-${job.id}.${extension}`, await fetched(more, name)(watch)];
        const [source] = keep(await upload([file], watch));
        return h(
          "p.hint",
          { role: "status" },
          prose(`Every option that takes a file now offers \`${givenName(source)}\`.`),
        );
      });
    const group = (title, buttons) =>
      buttons.length > 0 && [h("h3", null, title), h(".buttons", null, buttons)];
    const isChosen = rows.sort || rows.filter?.length > 0;
    return [
      group(
        isChosen ? "Table, as sorted and filtered" : "Table",
        page.catalogue.formats.map(([name, help]) =>
          save(name.toUpperCase(), help, {}, `table.${name}`, name),
        ),
      ),
      group(
        "Figure",
        (command.figure ? ["svg", "png"] : []).map((name) =>
          save(name.toUpperCase(), capital(command.figure), { figure: true }, `figure.${name}`, name),
        ),
      ),
      group(
        "Other files",
        command.products.map(({ name, help, extension }) =>
          save(name, help, { product: name }, "product", extension),
        ),
      ),
      group("Keep for another command", [
        reuse("This table", {}, "table.tsv", "tsv"),
        command.products.map(({ name, extension }) => reuse(name, { product: name }, "product", extension)),
      ]),
      status,
      h("h3", null, "The command"),
      commandLine(job),
    ];
  };
  const body = h(".menu-body");
  const ontoggle = ({ target }) => target.open && load(body, page, contents);
  return h(
    "details.menu",
    { ontoggle },
    h("summary", null, icon("download"), h("span", null, "Export")),
    body,
  );
}
