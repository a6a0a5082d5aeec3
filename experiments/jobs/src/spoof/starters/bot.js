#!/usr/bin/env node
// A Spoof bot to start from. It plays legally, and you can make it play well.
//
// Try it:    parlor spoof check-bot THIS_FILE
// Rank it:   parlor spoof contest THIS_FOLDER --bot nash --bot honest --out results
//
// parlor runs this program and sends it one JSON object a line. Two types want an answer, which is
// one number on a line:
//
//   {"type":"hide","seat":0,"tokens":[3,2],"opener":1,"legal":[0,1,2,3]}
//       How many tokens do you hide? `tokens` is by seat, and `opener` is the seat that calls first.
//   {"type":"call","seat":0,"tokens":[3,2],"opener":1,"hand":2,"calls":[3],"legal":[0,1,2,4,5]}
//       What do all the fists add up to? `hand` is what you hid, and `calls` are those before yours.
//
// The others only tell you something. Do not answer them:
//
//   {"type":"start","seat":0,"players":2,"tokens":[3,3],"identities":[0,1],"seed":7,"rules":{...}}
//       A game begins. Players may change seats between games, and `identities` says who sits where.
//   {"type":"reveal","hands":[2,0],"calls":[2,3],"opener":1,"winner":0}
//       The fists are open. The lists are by seat, with null for a player who is out.
//   {"type":"end","values":[1,0]}
//       The game is over. Keep reading, for another may follow against the same rivals.
//
// Whatever console.log prints counts as an answer. To debug, use console.error.

/** @typedef {{seat: number, tokens: number[], opener: number, legal: number[]}} Hide */
/** @typedef {Hide & {hand: number, calls: number[]}} Call */

let seed = 0;

/**
 * From 0 up to 1. Unlike Math.random it takes a seed, so the same contest gives the same games.
 * @returns {number}
 */
function random() {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return (Math.imul(seed ^ (seed >>> 15), 2654435761) >>> 0) / 2 ** 32;
}

/**
 * A random fist cannot be guessed.
 * @param {Hide} message
 * @returns {number}
 */
function hide({ legal }) {
  return legal[Math.floor(random() * legal.length)];
}

/**
 * Our hand, plus half of the others' tokens. This tells later callers what we hold!
 * @param {Call} message
 * @returns {number}
 */
function call({ seat, tokens, hand, legal }) {
  const others = tokens.reduce((sum, count) => sum + count) - tokens[seat];
  const aim = hand + others / 2 + (random() - 0.5) / 4;
  return legal.reduce((best, total) => (Math.abs(total - aim) < Math.abs(best - aim) ? total : best));
}

let unfinished = "";
process.stdin.setEncoding("utf8").on("data", (text) => {
  const lines = (unfinished + text).split("\n");
  unfinished = lines.pop() ?? "";
  for (const line of lines) {
    const message = JSON.parse(line);
    if (message.type === "start") {
      seed = message.seed;
    } else if (message.type === "hide") {
      console.log(String(hide(message)));
    } else if (message.type === "call") {
      console.log(String(call(message)));
    } else if (message.type === "reveal") {
      // Count what your rivals hide here, and use it in `call`.
    }
  }
});
