// Shows the screen that the address names: #/screen, #/screen/job or #/screen/job/item.

import { ask } from "./api.js";
import { errorLine, fill, h } from "./dom.js";
import { home } from "./home.js";
import { life } from "./life.js";
import { play } from "./play.js";
import { strategy } from "./strategy.js";
import { tangram } from "./tangram.js";
import { tournament } from "./tournament.js";

/** @typedef {(screen: import("./api.js").Screen) => unknown} Show */

/** @type {Map<string, [string, Show]>} */
const SPOOF = new Map([
  ["play", ["Play", play]],
  ["strategy", ["Strategy", strategy]],
  ["tournament", ["Tournament", tournament]],
]);
/** @type {Map<string, [string, Show]>} */
const SCREENS = new Map([...SPOOF, ["tangram", ["Tangram", tangram]], ["life", ["Life", life]]]);

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let leaving = new AbortController();
/** @type {import("./api.js").Choices | undefined} */
let choices;

/** @param {string} name */
function spoofTabs(name) {
  const tab = (/** @type {[string, [string, Show]]} */ [other, [title]]) =>
    h("a", { href: `#/${other}`, "aria-current": other === name && "page" }, title);
  return h("nav", { class: "tabs", "aria-label": "Spoof" }, [...SPOOF].map(tab));
}

function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [, name = "", id = "", item] = location.hash.split("/");
  const [title, screen] = SCREENS.get(name) ?? ["", home];
  document.title = title ? `${title} · parlor` : "parlor";
  for (const link of document.querySelectorAll("header nav a")) {
    const isHere = link.getAttribute("data-screens")?.split(" ").includes(name);
    link.ariaCurrent = isHere ? "page" : null;
  }
  const [root, failure] = [h("div"), errorLine()];
  fill(main, SPOOF.has(name) && spoofTabs(name), failure.element, root);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  failure.guard(async () => {
    const known = (choices ??= await ask("choices"));
    const index = item ? Number(item) : null;
    await screen({ root, choices: known, signal, id: id.replace(/\W/g, ""), index });
  });
}

addEventListener("hashchange", show);
// A file that misses its target must not replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
show();
