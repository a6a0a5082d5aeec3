// The first screen.

import { fill, h } from "./dom.js";
import { keptResults } from "./jobs.js";

const GAMES = [
  [
    "play",
    "Spoof",
    "Hide some tokens, and guess the total. Play the bots, study a strategy, or hold a tournament.",
  ],
  [
    "tangram",
    "Tangram",
    "Can the seven pieces make this figure? Check drawings, scans and photographs, and print a workbook.",
  ],
  ["life", "Life", "Does this pattern die, repeat, fly or grow? Run it, and get the answer with a proof."],
];

/** @param {import("./api.js").Screen} screen */
export function home({ root }) {
  const door = (/** @type {string[]} */ [name, title, words]) => {
    const emblem = h(
      "span",
      { class: `emblem ${name}-emblem` },
      [1, 2, 3, 4, 5].map(() => h("i")),
    );
    return h("a", { class: "card door", href: `#/${name}` }, emblem, h("h2", {}, title), h("p", {}, words));
  };
  fill(
    root,
    h("h1", {}, "Three games, solved"),
    h("p", { class: "lead" }, "Everything here runs on your own machine. Nothing that you open leaves it."),
    h("div", { class: "doors" }, GAMES.map(door)),
    keptResults(),
  );
}
