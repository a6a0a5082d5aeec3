// After a game of Spoof: its rounds, what each move cost, and the person's habits.

import { aside, card, counted, h, percent } from "./dom.js";
import { table } from "./table.js";

/** @typedef {{round: number, state: string, hand: number | null, heard: number[], action: number, best: number, cost: number}} Move */
/** @typedef {{habit: string, rounds: number, share: number, share_by_chance: number}} Tell */

/**
 * @param {import("./play-table.js").Round[]} rounds
 * @param {string[]} names
 */
export function roundLog(rounds, names) {
  const rows = rounds.map(({ hands, calls, total, winner }, index) => [
    index + 1,
    ...calls.map(
      (call, seat) => call !== null && `hid ${hands?.[seat]}, called ${call}${winner === seat ? " ✓" : ""}`,
    ),
    total,
  ]);
  return rounds.length > 0 && card("The rounds so far", table(["Round", ...names, "Total"], rows.reverse()));
}

/**
 * @param {Move[]} moves
 * @param {number} nashConv
 */
function costs(moves, nashConv) {
  const row = (/** @type {Move} */ { round, hand, heard, action, best, cost }) => [
    round,
    hand === null
      ? `hid ${action}`
      : `called ${action}, holding ${hand}${heard.length > 0 ? `, after ${heard.join(", ")}` : ""}`,
    cost > 0 ? h("b", {}, percent(cost, 1)) : "nothing",
    cost > 0 && `${hand === null ? "hide" : "call"} ${best}`,
  ];
  const slips = moves.filter((it) => it.cost > 0);
  const total = percent(
    slips.reduce((sum, it) => sum + it.cost, 0),
    1,
  );
  const verdict =
    slips.length > 0
      ? `${slips.length} of your ${counted(moves.length, "move")} cost you something, ${total} in all.`
      : "None of your moves cost you anything.";
  return [
    h("p", {}, verdict),
    aside(
      "A move's cost is the chance of a good result that it gave up, against rivals who play an equilibrium. " +
        "It goes by what you could know, not by how the fists opened.",
      nashConv > 1e-3 && ` This table is solved only roughly, to a NashConv of ${nashConv.toPrecision(2)}.`,
    ),
    table(["Round", "You", "Cost", "Better"], moves.map(row)),
  ];
}

/** @param {{nashConv: number, ending: {moves: Move[] | null, record: {rounds: number, tells: Tell[]}}}} summary */
export function reviewCards({ nashConv, ending: { moves, record } }) {
  const rounds = counted(record.rounds, "round");
  const tells = record.tells.map((it) => [
    it.habit,
    percent(it.share),
    percent(it.share_by_chance),
    it.rounds,
  ]);
  const habits =
    tells.length > 0
      ? [
          h("p", {}, `In your ${rounds} at this table, a rival could have learnt this about you.`),
          table(["A player who", "You did", "By chance", "Rounds"], tells),
        ]
      : h(
          "p",
          {},
          `No habit stood out from chance in your ${rounds} at this table. Faint ones take 100 rounds to show.`,
        );
  const judged = moves
    ? costs(moves, nashConv)
    : h("p", {}, "This table is too large to solve, so your moves cannot be judged.");
  return [card("What your moves cost", judged), card("Your habits", habits)];
}
