// One tangram figure: what was read, its solutions or why it has none, and trying it again.

import { ask } from "./api.js";
import { aside, badge, card, commandLine, facts, fill, h, row } from "./dom.js";
import { fields, form, selectField, setForm, textField, tick } from "./forms.js";
import { watcher } from "./jobs.js";

/** @typedef {import("./api.js").Picture} Picture */

/**
 * The settings that decide how a figure is read and judged.
 * @param {import("./api.js").Choices} choices
 * @param {HTMLElement} [further]
 */
export function readingFields({ settings }, further) {
  return [
    fields(
      textField("Tolerance, in small legs", "tolerance", "0.05 or more"),
      selectField("Several figures in a picture", "split", settings.split.slice(1), settings.split[0]),
      further,
    ),
    tick("Count the solutions", "count", true),
    tick("Find the nearest miss of a figure that cannot be made", "nearest"),
    tick("Undo a stretch or a perspective first", "straighten"),
    tick("Demand one connected figure", "touching"),
  ];
}

/**
 * @param {Record<string, any>} record
 * @param {Picture[]} pictures
 */
function findings(record, [answer, ...others]) {
  const [read, solutions] = ["read.svg", "solutions.svg"].map((title) =>
    others.find((it) => it.title === title),
  );
  const shown = (/** @type {Picture | undefined} */ picture, /** @type {string} */ caption) =>
    picture &&
    h("figure", { class: "card" }, h("img", { src: picture.source, alt: "" }), h("figcaption", {}, caption));
  const failure = record.nearest_pieces ? "The silhouette, with the nearest miss on it." : "The silhouette.";
  const caption = record.pieces
    ? "One solution."
    : failure + (record.place ? " The ring marks where it fails." : "");
  const ignored = [...new Set(record.ignored.map((/** @type {{what: string}} */ it) => it.what))].join(", ");
  return [
    h(
      "p",
      { class: "lead" },
      badge(record.verdict),
      " ",
      record.reason ?? "All the pieces fit, with none overlapping.",
    ),
    h(
      "div",
      { class: "pair" },
      shown(answer, caption),
      shown(
        read,
        "The original. The pink line is what was read, and a dashed box is something that was left out.",
      ),
    ),
    facts([
      ["File", record.source + (record.page > 1 ? `, page ${record.page}` : "")],
      [
        "The verdict holds",
        record.tolerance !== null &&
          (record.exact ? "exactly" : `to a tolerance of ${+record.tolerance.toPrecision(3)}`),
      ],
      ["Difficulty", record.difficulty],
      [
        "Solutions",
        record.solutions > 0 && `${record.solutions}, of which ${record.distinct_solutions} distinct`,
      ],
      ["Would fit at a tolerance of", record.nearest_tolerance],
      ["Straightened", record.straightened],
      ["Left out", ignored],
    ]),
    solutions &&
      card("Its solutions", h("img", { class: "solutions", src: solutions.source, alt: "Each solution" })),
  ];
}

/** @param {import("./api.js").Screen} screen */
export async function figure({ root, id, index, signal, choices }) {
  const at = index ?? 0;
  const [job, title, body, command] = [watcher(id, signal, { entries: false }), h("h1"), h("div"), h("div")];
  const steps = h("span", { class: "row" });
  const link = (/** @type {number} */ to, /** @type {string} */ label) =>
    h("a", { class: "button", href: `#/tangram/${id}/${to}` }, label);

  /** @param {import("./jobs.js").Report} report */
  function showSteps({ count }) {
    const links = [at > 0 && link(at - 1, "Previous"), at + 1 < count && link(at + 1, "Next")];
    if (steps.childElementCount !== links.filter(Boolean).length) fill(steps, links);
  }

  async function show() {
    const found = await ask(`jobs/${id}/figure`, at, signal);
    fill(title, found.record.name);
    fill(body, findings(found.record, found.pictures));
    fill(command, commandLine(found.command));
    setForm(retry.element, found.settings);
    again.hidden = found.record.verdict === "error";
  }

  /** @param {import("./api.js").Settings} settings */
  async function submit(settings) {
    await ask(`jobs/${id}/retry`, { index: at, settings });
    const { phase, summary } = await job.follow(showSteps);
    if (phase === "done" && summary.retried !== at) location.replace(`#/tangram/${id}/${summary.retried}`);
    else await show();
  }

  const retry = form(
    { label: "Try again", submit },
    aside("The new answer takes the place of this one in the gallery, with those of the same page."),
    readingFields(choices),
  );
  const again = card("Try it another way", retry.element, job.element);
  const back = h("a", { class: "back grow", href: `#/tangram/${id}` }, "The gallery");
  await show();
  fill(root, row(back, steps), title, body, again, command);
  await job.follow(showSteps);
}
