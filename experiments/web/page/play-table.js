// The table in a game of Spoof: each player's tokens, fist and call.

import { counted, h } from "./dom.js";

/**
 * A round in play, or one whose fists have opened. Its lists are by seat, and the person has seat 0.
 * @typedef {object} Round
 * @property {number[]} tokens
 * @property {number[]} order The seats that are in, in calling order.
 * @property {(number | null)[]} calls
 * @property {number | null} [hand] The person's, while the fists are closed.
 * @property {(number | null)[]} [hands]
 * @property {number} [total]
 * @property {number | null} [winner]
 */

/** @param {number} count */
const coins = (count) => Array.from({ length: count }, () => h("i", { class: "coin" }));

/**
 * @param {Round} round
 * @param {string[]} names
 */
export function outcome({ total, winner }, names) {
  const who = winner === 0 ? "You are" : `${typeof winner === "number" ? names[winner] : "Nobody"} is`;
  return `The total is ${total}. ${who} right.`;
}

/**
 * @param {Round} round
 * @param {string[]} names
 * @param {number} seat
 */
function player({ tokens, order, calls, hand, hands, winner }, names, seat) {
  const place = order.indexOf(seat);
  const name = h("b", {}, names[seat]);
  if (place < 0) return h("li", { class: "seat out" }, name, h("span", {}, "is out"));
  const held = hands ? hands[seat] : seat === 0 ? hand : null;
  const fist =
    typeof held === "number"
      ? h(
          "span",
          {
            class: `fist open ${hands && seat > 0 ? "opening" : ""}`,
            role: "img",
            "aria-label": `holds ${held}`,
          },
          held,
        )
      : h(
          "span",
          { class: "fist", role: "img", "aria-label": "a closed fist" },
          [1, 2, 3, 4].map(() => h("i")),
        );
  const isTurn = !hands && seat === 0;
  const call = calls[seat] === null ? (isTurn ? "your turn" : "yet to call") : `calls ${calls[seat]}`;
  return h(
    "li",
    { class: `seat ${isTurn ? "turn" : ""} ${winner === seat ? "right" : ""}` },
    name,
    h("small", {}, place === 0 ? "opens" : `caller ${place + 1}`),
    fist,
    h("span", { class: `call ${calls[seat] === null ? "none" : ""}` }, call, winner === seat && " ✓"),
    h(
      "span",
      { class: "coins", role: "img", "aria-label": counted(tokens[seat], "token") },
      coins(tokens[seat]),
    ),
  );
}

/**
 * @param {Round} round
 * @param {string[]} names
 */
export function tableView(round, names) {
  const inPlay = round.tokens.reduce((sum, it) => sum + it, 0);
  const middle = round.hands ? ["Total ", h("b", {}, round.total)] : `${counted(inPlay, "token")} in play`;
  const seats = names.map((_, seat) => player(round, names, seat));
  return h(
    "div",
    { class: "felt" },
    h("ul", { "aria-label": "The table" }, seats),
    h("p", { class: "middle" }, middle),
  );
}
