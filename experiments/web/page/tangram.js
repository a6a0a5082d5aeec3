// Checking silhouettes, and the gallery of the answers.

import { ask, start } from "./api.js";
import {
  aside,
  badge,
  button,
  card,
  commandLine,
  counted,
  download,
  errorLine,
  fill,
  h,
  remembered,
  row,
} from "./dom.js";
import { dropZone } from "./files.js";
import { fields, form, more, selectField, textField, tick } from "./forms.js";
import { downloadTable, keptResults, watcher } from "./jobs.js";
import { PAGE } from "./table.js";
import { figure, readingFields } from "./tangram-figure.js";

/** @typedef {import("./api.js").Screen} Screen */
/** @typedef {{name: string, verdict: string, difficulty: string | null, picture: string | null}} Entry */

const VERDICTS = ["feasible", "infeasible", "undecided", "error"];

/** @param {Screen} screen */
export const tangram = (screen) =>
  !screen.id ? setUp(screen) : screen.index === null ? gallery(screen) : figure(screen);

/** @param {Screen} screen */
function setUp({ root, choices }) {
  const kinds =
    "SVG, PDF, PNG, JPEG and other pictures, GeoJSON, WKT, or a table of corners. A page may hold many figures.";
  const zone = dropZone(kinds, choices, (read) =>
    act(async (settings) => start("tangram", { settings, files: await read() })),
  );
  const groups = [...new Set(choices.figures.map((it) => it.group))].map((group) => {
    const names = choices.figures.filter((it) => it.group === group).map((it) => it.name);
    return button(group, () => act((settings) => start("tangram", { settings, names })));
  });
  const pieces = selectField(
    "Pieces",
    "pieces",
    choices.settings.pieces.slice(1),
    choices.settings.pieces[0],
  );
  const options = more("Options", readingFields(choices, pieces), tick("Do not turn pieces over", "no-flip"));
  const { element, act } = form(
    { key: "tangram", submit() {} },
    zone,
    options,
    h("h2", {}, "Or try the built-in figures"),
    row(groups),
  );
  const words = "Find out which silhouettes the seven pieces can make, and how.";
  fill(
    root,
    h("h1", {}, "Check tangram figures"),
    h("p", { class: "lead" }, words),
    card(null, element),
    keptResults("tangram"),
  );
}

/**
 * @param {string} id
 * @param {() => number[]} chosen
 * @param {(work: () => unknown) => unknown} after Shows the server's notes once `work` is done.
 */
function downloads(id, chosen, after) {
  let printing = new AbortController();
  const same = h("div");
  const waiting = h(
    "div",
    { class: "row progress", hidden: true },
    h("progress", { "aria-label": "Progress" }),
    h("span", { class: "grow" }, "Making the workbook"),
    button("Cancel", () => printing.abort()),
  );
  /** @param {import("./api.js").Settings} settings */
  async function submit(settings) {
    [printing, waiting.hidden] = [new AbortController(), false];
    const made = ask(`jobs/${id}/workbook`, { chosen: chosen(), settings }, printing.signal);
    const { pdf, command } = await made.finally(() => (waiting.hidden = true));
    fill(same, commandLine(command, "The same on the command line, with every figure of these files"));
    const bytes = Uint8Array.from(atob(pdf), (it) => it.charCodeAt(0));
    await after(() => download("workbook.pdf", new Blob([bytes])));
  }
  const { element } = form(
    { key: "workbook", label: "Download the workbook", submit },
    aside(
      "A PDF of the chosen figures that can be made: pieces to cut out, puzzles from easy to hard, hints and answers.",
    ),
    fields(
      textField("Title", "title", "Tangram puzzles"),
      selectField("Paper", "paper", ["letter"], "a4"),
      textField("Small leg, in mm", "leg", "to fit"),
    ),
    waiting,
  );
  return card("Workbook", element, same);
}

/** @param {Screen} screen */
async function gallery({ root, id, signal }) {
  const [job, failure] = [watcher(id, signal), errorLine()];
  const memory = remembered(`gallery ${id}`, {
    verdict: "",
    shown: PAGE,
    version: 0,
    scroll: 0,
    left: /** @type {number[]} */ ([]),
  });
  const keep = (/** @type {Partial<ReturnType<typeof memory.get>>} */ parts) =>
    memory.set({ ...memory.get(), ...parts });
  const [title, cards, count] = [
    h("h1", {}, "Figures"),
    h("ul", { class: "gallery" }),
    h("span", { class: "aside grow", role: "status" }),
  ];
  /** @type {Entry[]} */
  let entries = [];
  // Figures are chosen unless they are left out, so that those still to come are chosen too.
  let left = new Set(memory.get().left);
  const listed = () =>
    [...entries.keys()].filter((it) => ["", entries[it].verdict].includes(memory.get().verdict));
  const chosen = () => [...entries.keys()].filter((it) => !left.has(it));

  /** @param {number} index */
  function figureCard(index) {
    const { name, verdict, difficulty, picture } = entries[index];
    const box = h("input", { type: "checkbox", checked: !left.has(index), "aria-label": `Choose ${name}` });
    box.addEventListener("change", () => choose([index], box.checked));
    const image = picture
      ? h("img", { src: picture, alt: "" })
      : h("span", { class: "unread" }, "could not be read");
    const link = h(
      "a",
      { href: `#/tangram/${id}/${index}`, click: () => keep({ scroll: scrollY }) },
      image,
      h("b", {}, name),
    );
    return h(
      "li",
      { class: "card" },
      link,
      h("span", {}, badge(verdict), " ", h("small", {}, difficulty)),
      box,
    );
  }

  /**
   * @param {number[]} indices
   * @param {boolean} isChosen
   */
  function choose(indices, isChosen) {
    for (const index of indices) left[isChosen ? "delete" : "add"](index);
    keep({ left: [...left] });
    show(indices.length > 1);
  }

  /** @param {boolean} isAfresh */
  function show(isAfresh) {
    const { verdict, shown } = memory.get();
    if (isAfresh) fill(cards);
    cards.append(...listed().slice(cards.childElementCount, shown).map(figureCard));
    rest.hidden = listed().length <= shown;
    fill(count, `${chosen().length} of ${counted(entries.length, "figure")} chosen`);
    for (const [name, filter] of filters) {
      const total = entries.filter((it) => ["", it.verdict].includes(name)).length;
      fill(filter, `${name || "all"} ${total}`);
      Object.assign(filter, { hidden: total === 0, ariaPressed: String(name === verdict) });
    }
  }

  const change = (/** @type {Parameters<typeof keep>[0]} */ parts) => () => {
    keep(parts);
    show(true);
  };
  const filters = new Map(
    ["", ...VERDICTS].map((verdict) => [verdict, button(verdict, change({ verdict }), "chip")]),
  );
  const rest = button("Show more", () => change({ shown: memory.get().shown + PAGE })());
  /** @param {import("./jobs.js").Report} report */
  function update(report) {
    const isReplaced = report.version !== memory.get().version;
    // A figure that was split anew has moved the others.
    if (isReplaced && report.summary?.moved > memory.get().version) left = new Set();
    keep({ version: report.version, left: [...left] });
    entries = report.entries;
    fill(title, report.title);
    show(isReplaced);
  }
  const tools = row(
    count,
    button("Choose all shown", () => (choose(listed(), true), show(true))),
    button("Choose none", () => (choose([...entries.keys()], false), show(true))),
    button("Download the table", () => failure.guard(() => downloadTable(id, chosen()))),
  );
  const workbook = downloads(id, chosen, async (work) => (await work(), job.follow(update)));
  const back = h("a", { class: "back", href: "#/tangram" }, "Check other figures");
  fill(
    root,
    back,
    title,
    job.element,
    row([...filters.values()]),
    tools,
    failure.element,
    cards,
    rest,
    workbook,
    job.command,
  );
  await job.follow(update);
  if (memory.get().scroll > 0) scrollTo(0, memory.get().scroll);
  keep({ scroll: 0 });
}
