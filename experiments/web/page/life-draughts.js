// The book's way to play Life by hand, with draughts, one move at a time.

import { ask } from "./api.js";
import { aside, button, card, commandLine, errorLine, fill, h, row } from "./dom.js";

/**
 * @param {{id: string, index: number, signal: AbortSignal}} about
 * @param {() => string} shown The viewer's generation.
 */
export function draughts({ id, index, signal }, shown) {
  const [failure, board, words, command] = [
    errorLine(),
    h("div"),
    h("p", { class: "prompt", role: "status" }),
    h("div"),
  ];
  /** @type {{action: string, source: string}[]} */
  let stages = [];
  let [generation, stage] = [0n, 0];

  /**
   * @param {bigint} toGeneration
   * @param {number} toStage
   * @param {boolean} [isFresh]
   */
  const show = (toGeneration, toStage, isFresh = toGeneration !== generation) =>
    failure.guard(async () => {
      if (isFresh) {
        const move = await ask(`jobs/${id}/draughts`, { index, generation: String(toGeneration) }, signal);
        stages = move.stages;
        fill(command, commandLine(move.command));
      }
      [generation, stage] = [toGeneration, toStage];
      fill(
        words,
        h("b", {}, `Generation ${generation}, step ${stage + 1} of ${stages.length}. `),
        stages[stage].action,
      );
      fill(
        board,
        h("img", { class: "draughts", src: stages[stage].source, alt: "The board after that step" }),
      );
      next.hidden = back.hidden = false;
    });

  const next = button(
    "Next step",
    () => (stage + 1 < stages.length ? show(generation, stage + 1) : show(generation + 1n, 0)),
    "main",
  );
  const back = button("Previous step", () =>
    stage > 0 ? show(generation, stage - 1) : generation > 0n && show(generation - 1n, stages.length - 1),
  );
  const begin = button("Set up the generation above", () => show(BigInt(shown()), 0, true));
  next.hidden = back.hidden = true;
  const about = aside(
    "The book plays Life on a board with black and white pieces, so that no birth is counted too soon.",
  );
  return card("Play it with draughts", about, row(next, back, begin), failure.element, words, board, command);
}
