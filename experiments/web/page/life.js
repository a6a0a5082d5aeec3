// Choosing Life patterns, and the table of a collection.

import { start } from "./api.js";
import { badge, button, card, counted, errorLine, fill, h, row } from "./dom.js";
import { dropZone } from "./files.js";
import { field, fields, form, more, textField, tick } from "./forms.js";
import { downloadTable, keptResults, watcher } from "./jobs.js";
import { editor } from "./life-editor.js";
import { pattern } from "./life-pattern.js";
import { sortable } from "./table.js";

/** @typedef {import("./api.js").Screen} Screen */

const FAMOUS = ["glider", "pulsar", "R-pentomino", "acorn", "Gosper glider gun"];

/** @param {Screen} screen */
export function life(screen) {
  if (screen.id === "draw") return draw(screen);
  return !screen.id ? setUp(screen) : screen.index === null ? collection(screen) : pattern(screen);
}

/** @param {Screen} screen */
function setUp({ root, choices }) {
  const name = h("input", {
    list: "patterns",
    placeholder: "such as pentadecathlon, or xq4_153",
    autocomplete: "off",
  });
  const text = h("textarea", { rows: 4, placeholder: "x = 3, y = 3\nbo$2bo$3o!", spellcheck: "false" });
  /**
   * @param {import("./api.js").Settings} settings
   * @param {string[]} [names]
   */
  function submit(settings, names = [name.value, text.value].filter((it) => it.trim())) {
    if (names.length === 0) throw new Error("Type a name or paste a pattern first.");
    return start("life", { settings, names });
  }
  const kinds =
    "RLE, plaintext, Life 1.05 and 1.06, macrocell, tables and archives. A file may hold many patterns.";
  const { element, act } = form(
    { key: "life", submit },
    h(
      "div",
      { class: "pair" },
      h(
        "div",
        {},
        field("Pick one by name", name),
        h(
          "datalist",
          { id: "patterns" },
          choices.patterns.map((value) => h("option", { value })),
        ),
        row(FAMOUS.map((it) => button(it, () => act((settings) => submit(settings, [it])), "chip"))),
        field("Or paste it", text),
        row(
          h("button", { class: "main" }, "Show it"),
          h("a", { class: "button", href: "#/life/draw" }, "Draw one"),
        ),
      ),
      dropZone(kinds, choices, (read) =>
        act(async (settings) => start("life", { settings, files: await read() })),
      ),
    ),
    more(
      "Rule, board and options",
      fields(
        textField("Rule; end it in :T30,20 for a torus, or :P30,20 for walls", "rule", "the pattern's own"),
        textField("Effort, in times the usual", "effort", "1"),
      ),
      tick("Give each object of a pattern its own record", "split"),
      tick("Count the objects that each pattern leaves", "objects"),
    ),
  );
  const words = "See what a pattern becomes: whether it dies, repeats, flies or grows.";
  fill(
    root,
    h("h1", {}, "Run a Life pattern"),
    h("p", { class: "lead" }, words),
    card(null, element),
    keptResults("life"),
  );
}

/** @param {Screen} screen */
function draw({ root, signal }) {
  fill(
    root,
    h("a", { class: "back", href: "#/life" }, "Other patterns"),
    h("h1", {}, "Draw a pattern"),
    editor(signal),
  );
}

/** @param {Screen} screen */
async function collection(screen) {
  const { root, id, signal } = screen;
  const [job, failure, title] = [watcher(id, signal), errorLine(), h("h1", {}, "Patterns")];
  const list = sortable(`order ${id}`, [
    ["name", "Name", (it, index) => h("a", { href: `#/life/${id}/${index}` }, it.name)],
    ["kind", "Kind", (it) => [badge(it.kind), it.kind === "grows" && !it.proven && " not proved"]],
    ["period", "Period"],
    ["speed", "Speed"],
    ["settles_at", "Settles at"],
    ["population", "Cells"],
    ["common_name", "Known as"],
    ["reason", "Notes"],
  ]);
  const count = h("span", { class: "grow" });
  const save = button("Download the table", () => failure.guard(() => downloadTable(id, list.indices())));
  const body = card(null, row(count, save), failure.element, list.element);
  fill(
    root,
    h("a", { class: "back", href: "#/life" }, "Other patterns"),
    title,
    job.element,
    body,
    job.command,
  );
  let shown = -1;
  const report = await job.follow(({ entries, title: words, phase }) => {
    body.hidden = entries.length < (phase === "done" ? 2 : 1);
    fill(title, words);
    fill(count, counted(entries.length, "pattern"));
    if (shown !== (shown = entries.length)) list.show(entries);
  });
  if (report.count === 1 && report.phase === "done") location.replace(`#/life/${id}/0`);
}
