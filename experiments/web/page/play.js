// Playing Spoof against bots.

import { ask, start } from "./api.js";
import { aside, bar, button, card, errorLine, fill, h, percent, remembered, row } from "./dom.js";
import { fields, form, ruleFields, selectField, tick } from "./forms.js";
import { keptResults, watcher } from "./jobs.js";
import { reviewCards, roundLog } from "./play-review.js";
import { outcome, tableView } from "./play-table.js";
import { table } from "./table.js";

/** @typedef {import("./api.js").Screen} Screen */

/** @param {Screen} screen */
export const play = (screen) => (screen.id ? game(screen) : setUp(screen));

/** @param {Screen} screen */
function setUp({ root, choices }) {
  const bots = choices.bots.map((it) => it.name);
  const rival = selectField("Rival", "bot", bots, "the strongest");
  const about = aside();
  const describe = () => {
    const name = rival.querySelector("select")?.value;
    fill(about, choices.bots.find((it) => it.name === name)?.description, " It fills all the other seats.");
  };
  const { element } = form(
    { key: "play", label: "Sit down", submit: (settings) => start("play", { settings }) },
    ruleFields(choices),
    fields(rival),
    about,
  );
  rival.addEventListener("change", describe);
  describe();
  const rules =
    "Each player hides some tokens in a fist. Then each calls a different guess at the total of all " +
    "the fists. Whoever is right comes nearer to winning.";
  fill(
    root,
    h("h1", {}, "Play Spoof"),
    h("p", { class: "lead" }, rules),
    card(null, element),
    keptResults("play"),
  );
}

/** @param {{hand: number | null, actions: {action: number, probability: number, worth: number, hit?: number}[]}} advice */
function hintTable({ hand, actions }) {
  const headings = [hand === null ? "Fist" : "Call", "An equilibrium plays it", "Worth"];
  const rows = actions.map((it) => [
    it.action,
    bar(it.probability),
    percent(it.worth, 1),
    it.hit !== undefined && percent(it.hit),
  ]);
  return table(hand === null ? headings : [...headings, "Right"], rows);
}

/** @param {Screen} screen */
async function game({ root, id, signal }) {
  const [job, failure] = [watcher(id, signal), errorLine()];
  const [rules, score, view, log, review, hint] = [
    aside(),
    h("p", { class: "score" }),
    h("div"),
    h("div"),
    h("div"),
    h("div"),
  ];
  const [prompt, moves] = [
    h("p", { class: "prompt", role: "status" }),
    h("div", { class: "row moves", role: "group", "aria-label": "Your move" }),
  ];
  const [seen, wantsHints] = [remembered(`seen ${id}`, { game: 0, rounds: 0 }), remembered("hints", false)];
  const hints = tick("Show hints", "hints", wantsHints.get());
  const leave = button("Leave the table", () =>
    failure.guard(async () => {
      await ask(`jobs/${id}/remove`, {});
      location.hash = "#/play";
    }),
  );
  /** @type {import("./jobs.js").Report} */
  let last;
  let shown = "";

  const refresh = () => job.follow(show);

  /** @param {number} action */
  const move = (action) =>
    failure.guard(async () => {
      fill(moves);
      shown = "";
      await ask(`jobs/${id}/move`, { asked: last.summary.asked, action }).finally(refresh);
    });

  async function showHint() {
    const asked = shown;
    fill(hint);
    if (!wantsHints.get() || !/^(hide|call)/.test(asked)) return;
    fill(hint, aside("Working out a hint…"));
    const advice = await ask(`jobs/${id}/hint`, {}, signal).finally(() => asked === shown && fill(hint));
    if (asked === shown && wantsHints.get()) fill(hint, hintTable(advice));
  }

  /** @param {import("./jobs.js").Report} report */
  function show(report) {
    last = report;
    if (!report.summary?.rounds || report.phase === "running") return;
    const { names, rounds, question, ending, scores, asked } = report.summary;
    const count = seen.get().game === report.summary.game ? seen.get().rounds : 0;
    // A round that the person played is shown with its fists open, until they go on.
    const opened =
      rounds[count]?.order.includes(0) && !(ending && count === rounds.length - 1) && rounds[count];
    const kind = report.phase !== "waiting" ? "closed" : opened ? "opened" : question.kind;
    if (shown === (shown = `${kind} ${asked} ${count}`)) return;
    const goOn = () => {
      seen.set({ game: report.summary.game, rounds: count + 1 });
      show(last);
    };
    const round = opened || (ending || kind === "closed" ? rounds.at(-1) : question);
    const isOver = kind === "again";
    fill(rules, report.summary.rules);
    const tally = names.map(
      (/** @type {string} */ name, /** @type {number} */ seat) => `${name}: ${+scores[seat].toFixed(2)}`,
    );
    fill(score, `Game ${report.summary.game}`, (isOver || !ending) && h("span", {}, tally.join(" · ")));
    fill(view, round && tableView(round, names));
    fill(log, roundLog(isOver ? rounds : rounds.slice(0, count), names));
    fill(review, isOver && reviewCards(report.summary));
    if (kind === "opened") {
      fill(prompt, outcome(round, names));
      fill(moves, button("Next round", goOn, "main"));
    } else if (isOver) {
      const [value, hasOneWinner] = [ending.values[0], report.summary.hasOneWinner];
      const result =
        value === 1
          ? hasOneWinner
            ? "You win."
            : "You got out."
          : value > 0
            ? "The prize is shared."
            : "You lose.";
      fill(prompt, round && outcome(round, names), " ", h("strong", {}, result));
      fill(
        moves,
        button("Play again", () => move(0), "main"),
      );
    } else if (kind === "closed") {
      fill(prompt, "This table is closed.");
      fill(moves);
    } else {
      fill(
        prompt,
        kind === "hide"
          ? "How many tokens do you hide?"
          : `You hold ${question.hand}. What total do you call?`,
      );
      fill(
        moves,
        question.legal.map((/** @type {number} */ it) => button(String(it), () => move(it), "number")),
      );
    }
    moves.querySelector("button")?.focus({ preventScroll: true });
    failure.guard(showHint);
  }

  hints.addEventListener("change", (event) => {
    wantsHints.set(/** @type {HTMLInputElement} */ (event.target).checked);
    failure.guard(showHint);
  });
  // A digit chooses its number, unless it could be the start of a longer one.
  const press = (/** @type {KeyboardEvent} */ { key, ctrlKey, metaKey, altKey, repeat }) => {
    const matches = [...moves.querySelectorAll("button")].filter((it) => it.textContent?.startsWith(key));
    if (!/^\d$/.test(key) || ctrlKey || metaKey || altKey || repeat) return;
    if (matches.length === 1 && matches[0].textContent === key) matches[0].click();
    else matches[0]?.focus();
  };
  addEventListener("keydown", press, { signal });
  const controls = card(null, prompt, moves, failure.element, hint);
  fill(
    root,
    h("h1", { class: "unseen" }, "Your game of Spoof"),
    job.element,
    score,
    view,
    controls,
    review,
    log,
    rules,
    row(hints, leave),
    job.command,
  );
  await refresh();
}
