// Exploring a Spoof strategy, one situation at a time.

import { ask, start } from "./api.js";
import { aside, bar, card, commandLine, errorLine, facts, fill, h, percent, remembered, row } from "./dom.js";
import { named, uploads } from "./files.js";
import { field, fields, form, ruleFields } from "./forms.js";
import { keptResults, watcher } from "./jobs.js";
import { table } from "./table.js";

/** @typedef {import("./api.js").Screen} Screen */
/** @typedef {{action: number, probability: number, worth: number, hit: number}} Action */
/** @typedef {{seat: number, fist_before: number[], fist_after: number[], call_expected: boolean}} Belief */
/** @typedef {{state: string, seat: number, hand: number, heard: number[]}} Wish */
/**
 * @typedef {Wish & {hands: number[], heardChoices: number[][], fist: {actions: Action[]},
 *   call: {actions: Action[], beliefs: Belief[]}, reveals: (number[] | null)[], command: string}} Advice
 */

const PLACES = ["first", "second", "third", "fourth", "fifth", "sixth"];

/** @param {Screen} screen */
export const strategy = (screen) => (screen.id ? explore(screen) : setUp(screen));

/** @param {Screen} screen */
function setUp({ root, choices }) {
  const file = h("input", { type: "file" });
  /** @param {import("./api.js").Settings} settings */
  const submit = async (settings) =>
    start("strategy", { settings, files: await uploads(named(file.files ?? []), choices) });
  const own = field("Or explore a saved policy or a policy table of your own", file);
  const { element } = form({ key: "strategy", label: "Explore", submit }, ruleFields(choices), own);
  const words = "Solve a game, then pick any moment in it to see how perfect play mixes its moves, and why.";
  fill(
    root,
    h("h1", {}, "Explore a strategy"),
    h("p", { class: "lead" }, words),
    card(null, element),
    keptResults("strategy"),
  );
}

/**
 * Chances of each hand, as small columns.
 * @param {number[]} chances
 */
function spread(chances) {
  const column = (/** @type {number} */ chance, /** @type {number} */ hand) => {
    const filled = h("i");
    filled.style.height = percent(chance, 1);
    return h(
      "span",
      {},
      h("span", { class: "track" }, filled),
      h("span", {}, h("b", {}, hand), ` ${percent(chance)}`),
    );
  };
  return h("span", { class: "spread" }, chances.map(column));
}

/** @param {Advice} advice */
function answer({ hand, heard, fist, call, reveals, command }) {
  const fists = fist.actions.map((it) => [it.action, bar(it.probability), percent(it.worth, 1)]);
  const calls = call.actions.map(({ action, probability, worth, hit }) => {
    const shown = reveals[action];
    return [
      action,
      bar(probability),
      percent(worth, 1),
      percent(hit),
      shown ? spread(shown) : "no hand calls it",
    ];
  });
  const beliefs = call.beliefs.map((it) => [
    `The ${PLACES[it.seat]} called ${heard[it.seat]}`,
    spread(it.fist_before),
    it.call_expected ? spread(it.fist_after) : "This strategy never calls that, so it says nothing.",
  ]);
  return [
    card(
      `The call, holding ${hand}`,
      table(["Call", "How often", "Worth", "Right", "What it reveals of your fist"], calls),
      aside(
        "Worth is your value in the whole game if you make that move, and all follow the strategy afterwards.",
      ),
    ),
    beliefs.length > 0 &&
      card("What the calls so far reveal", table(["Call", "Its fist, before", "And now"], beliefs)),
    card("The fist, before any call", table(["Hide", "How often", "Worth"], fists)),
    commandLine(command, "This moment on the command line, once the strategy is saved"),
  ];
}

/**
 * @param {Screen} screen
 * @param {string[]} states
 */
function explorer({ id, signal }, states) {
  const wish = remembered(
    `wish ${id}`,
    /** @type {Wish} */ ({ state: states[0], seat: 0, hand: 1, heard: [] }),
  );
  const [pickers, shown, failure] = [fields(), h("div"), errorLine()];
  let latest = 0;

  /** @param {Partial<Wish>} change */
  const update = (change) =>
    failure.guard(async () => {
      wish.set({ ...wish.get(), ...change });
      const turn = ++latest;
      shown.ariaBusy = "true";
      /** @type {Advice} */
      const advice = await ask(`jobs/${id}/advice`, wish.get(), signal);
      if (turn !== latest) return;
      const { state, seat, hand, heard } = advice;
      wish.set({ state, seat, hand, heard });
      const focused = [...pickers.querySelectorAll("select")].findIndex(
        (it) => it === document.activeElement,
      );
      const seats = [...state.split("-").keys()];
      fill(
        pickers,
        picker("Tokens, opener first", states, state, (state) => ({ state })),
        picker("You call", seats, seat, (seat) => ({ seat }), PLACES),
        picker("Your fist", advice.hands, hand, (hand) => ({ hand })),
        advice.heardChoices.map((free, at) =>
          picker(`The ${PLACES[at]} called`, free, heard[at], (call) => ({ heard: heard.with(at, call) })),
        ),
      );
      pickers.querySelectorAll("select")[focused]?.focus();
      fill(shown, answer(advice));
      shown.ariaBusy = null;
    });

  /**
   * @template {string | number} T
   * @param {string} label
   * @param {T[]} values
   * @param {T} chosen
   * @param {(value: T) => Partial<Wish>} change
   * @param {string[]} [words]
   */
  function picker(label, values, chosen, change, words) {
    const select = h(
      "select",
      {},
      values.map((it, at) => h("option", { selected: it === chosen }, words?.[at] ?? it)),
    );
    select.addEventListener("change", () => update(change(values[select.selectedIndex])));
    return field(label, select);
  }

  update({});
  return [card("Pick a moment", pickers, failure.element), shown];
}

/** @param {Screen} screen */
async function explore(screen) {
  const { root, id, signal } = screen;
  const [job, about, sheet, body] = [watcher(id, signal), h("div"), row(), h("div")];
  fill(root, h("h1", {}, "A Spoof strategy"), job.element, about, sheet, body, job.command);
  await job.follow(({ summary }) => {
    if (summary && !body.firstChild) {
      const values = summary.values.map((/** @type {number} */ it) => percent(it, 1)).join(", ");
      const gain = summary.nashConv < 1e-9 ? "0: an equilibrium" : summary.nashConv.toPrecision(2);
      fill(
        about,
        h("p", { class: "lead" }, summary.rules),
        facts([
          ["Each seat's value, opener first", values],
          ["What best responses gain (NashConv)", gain],
        ]),
      );
      fill(body, explorer(screen, summary.states));
    }
    if (summary?.sheet) {
      fill(
        sheet,
        h(
          "a",
          { class: "button", href: `/api/jobs/${id}/sheet`, target: "_blank" },
          `Open the ${summary.sheet} to print`,
        ),
      );
    }
  });
}
