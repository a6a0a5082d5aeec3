// A tournament of Spoof bots.

import { start } from "./api.js";
import { aside, bar, button, card, errorLine, fill, h, percent, row } from "./dom.js";
import { named, uploads } from "./files.js";
import { field, fields, form, ruleFields, textField, tick } from "./forms.js";
import { downloadTable, keptResults, watcher } from "./jobs.js";
import { table } from "./table.js";

/** @typedef {import("./api.js").Screen} Screen */
/** @typedef {{bot: string, games: number, score: number, score_low: number, score_high: number, elo: number, unfinished: number}} Standing */

const USUAL = ["champion", "nash", "honest", "random"];

/** @param {Screen} screen */
export const tournament = (screen) => (screen.id ? results(screen) : setUp(screen));

/** @param {Screen} screen */
function setUp({ root, choices }) {
  const files = h("input", { type: "file", multiple: true });
  /** @param {import("./api.js").Settings} settings */
  const submit = async (settings) =>
    start("tournament", { settings, files: await uploads(named(files.files ?? []), choices) });
  const bots = choices.bots.map(({ name, description }) =>
    tick([h("b", {}, name), h("small", {}, description)], "bot", USUAL.includes(name), name),
  );
  const { element } = form(
    { key: "tournament", label: "Start the tournament", submit },
    ruleFields(choices),
    h("fieldset", { class: "bots" }, h("legend", {}, "Bots"), bots),
    field("Policy tables or saved policies of your own", files),
    fields(
      textField("Games at each table", "games", "1000"),
      textField("Fresh repeats of each table", "repeats", "1"),
      textField("Seed", "seed", "0"),
    ),
  );
  const words = "Every bot meets every other, and opens as often as its rivals.";
  fill(
    root,
    h("h1", {}, "Hold a tournament"),
    h("p", { class: "lead" }, words),
    card(null, element),
    keptResults("tournament"),
  );
}

/** @param {{bot: string, score: number | null}[]} scores */
function soFar(scores) {
  const rows = scores.map(({ bot, score }, at) => [
    at + 1,
    bot,
    score === null ? "yet to play" : bar(score, 1),
  ]);
  return card(
    "Standings so far",
    table(["Rank", "Bot", "Score"], rows),
    aside("Tables are played in turn, so the bots have not met the same rivals yet."),
  );
}

/**
 * @param {string} id
 * @param {Standing[]} standings
 */
function final(id, standings) {
  const failure = errorLine();
  const rows = standings.map((it, at) => [
    at + 1,
    it.bot,
    bar(it.score, 1),
    `${percent(it.score_low, 1)} to ${percent(it.score_high, 1)}`,
    Math.round(it.elo),
    it.games.toLocaleString("en") + (it.unfinished > 0 ? ` (${it.unfinished} unfinished)` : ""),
  ]);
  const save = button("Download the table", () =>
    failure.guard(() => downloadTable(id, [...standings.keys()])),
  );
  return card(
    "Final standings",
    table(["Rank", "Bot", "Score", "95% interval", "Elo", "Games"], rows),
    row(save),
    failure.element,
  );
}

/** @param {Screen} screen */
async function results({ root, id, signal }) {
  const [job, body] = [watcher(id, signal), h("div")];
  fill(root, h("h1", {}, "A Spoof tournament"), job.element, body, job.command);
  await job.follow(({ summary, entries }) => {
    if (summary?.charts) {
      const chart = (/** @type {import("./api.js").Picture} */ it) =>
        h("img", { class: "card", src: it.source, alt: it.title });
      fill(
        body,
        h("p", { class: "lead" }, summary.rules),
        final(id, entries),
        h("div", { class: "charts" }, summary.charts.map(chart)),
      );
    } else if (summary?.soFar) {
      fill(body, soFar(summary.soFar));
    }
  });
}
