// One Life pattern: its verdict and facts, with the viewer and the draughts.

import { ask } from "./api.js";
import { badge, card, facts, fill, h } from "./dom.js";
import { watcher } from "./jobs.js";
import { draughts } from "./life-draughts.js";
import { viewer } from "./life-viewer.js";

/** @param {Record<string, any>} it */
function infobox(it) {
  const rounded = (/** @type {number | null} */ value) => value !== null && +value.toPrecision(4);
  const objects = Object.entries(it.objects ?? {}).sort((a, b) => b[1] - a[1]);
  return facts([
    ["Known as", it.common_name],
    ["Rule", it.rule],
    ["Proved", it.proven ? "yes" : "no"],
    ["Settles at generation", it.settles_at],
    ["Period", it.period],
    ["Mod", it.mod],
    ["Speed", it.speed],
    ["Cells at the start", it.population],
    [
      "Cells once settled",
      it.min_population === it.max_population
        ? it.final_population
        : `${it.min_population} to ${it.max_population}`,
    ],
    ["Bounding box", it.width && `${it.width} × ${it.height}`],
    ["Heat", rounded(it.heat)],
    ["Volatility", rounded(it.volatility)],
    ["Strict volatility", rounded(it.strict_volatility)],
    ["Rotor and stator", it.rotor !== null && `${it.rotor} and ${it.stator}`],
    ["Symmetry", it.symmetry],
    ["Cells gained a generation", rounded(it.growth_rate)],
    ["Apgcode", it.apgcode],
    ["Works in the rules from", it.min_rule && `${it.min_rule} to ${it.max_rule}`],
    ["Ends as", it.duplicate_of && `${it.duplicate_of} does`],
    ["Objects", objects.map(([code, count]) => `${count} ${code}`).join(", ")],
  ]);
}

/** @param {{source: string, key: [string, string][]}} map */
function periodMap({ source, key }) {
  const meaning = (/** @type {[string, string]} */ [colour, words]) => {
    const swatch = h("i");
    swatch.style.background = colour;
    return h("li", {}, swatch, words);
  };
  const image = h("img", {
    class: "period-map",
    src: source,
    alt: "The oscillator, with each cell in the colour of its period",
  });
  return card("Each cell's own period", image, h("ul", { class: "key" }, key.map(meaning)));
}

/** @param {import("./api.js").Screen} screen */
export async function pattern({ root, id, index, signal }) {
  const at = index ?? 0;
  const { record, story, periodMap: map } = await ask(`jobs/${id}/pattern`, at, signal);
  const job = watcher(id, signal, { entries: false });
  const back = h("a", { class: "back", href: "#/life" }, "Other patterns");
  const verdict = h("p", { class: "lead" }, badge(record.kind), " ", story ? `It ${story}` : record.error);
  fill(root, back, h("h1", {}, record.name), verdict, job.element);
  if (story) {
    const view = viewer({ id, index: at, signal, rule: record.rule });
    const panels = h("div", { class: "pair" }, card("Facts", infobox(record)), map && periodMap(map));
    root.append(view.element, panels, draughts({ id, index: at, signal }, view.generation));
  }
  root.append(job.command);
  await job.follow(({ count, phase }) => {
    if (count > 1 || phase === "running")
      Object.assign(back, { href: `#/life/${id}`, textContent: "The collection" });
  });
}
