// Following a job, and listing those that the server keeps.

import { ask, send } from "./api.js";
import { button, card, commandLine, counted, download, errorLine, fill, h, row } from "./dom.js";

/**
 * @typedef {object} Report
 * @property {string} id
 * @property {string} kind
 * @property {string} title
 * @property {string} command
 * @property {import("./api.js").Settings} settings
 * @property {"running" | "waiting" | "done" | "cancelled" | "failed"} phase
 * @property {string | null} error
 * @property {number} done
 * @property {number} total
 * @property {string} status
 * @property {string[]} notes
 * @property {any} summary
 * @property {number} version
 * @property {number} count
 * @property {any[]} entries All so far.
 */

const POLL_MILLISECONDS = 250;

/**
 * A job's progress, notes and error, with the button that cancels it.
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {{entries?: boolean}} wants
 */
export function watcher(id, signal, { entries: wantsEntries = true } = {}) {
  const failure = errorLine();
  const [meter, words] = [h("progress", { "aria-label": "Progress" }), h("span", { class: "grow" })];
  const cancel = button("Cancel", () => failure.guard(() => ask(`jobs/${id}/cancel`, {})));
  const running = h("div", { class: "row progress", hidden: true }, meter, words, cancel);
  const [messages, command] = [h("div", { role: "status" }), h("div")];
  /** @type {any[]} */
  let entries = [];
  let [version, said] = [0, ""];

  /** @param {Report} report */
  function show({ phase, done, total, status, notes, error }) {
    running.hidden = phase !== "running";
    if (total > 0) Object.assign(meter, { max: total, value: done });
    else meter.removeAttribute("value");
    const count = total > 0 && `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`;
    fill(words, count || status || "Working", count && status.startsWith("sweep") && `, ${status}`);
    const lines = phase === "cancelled" ? ["This was stopped before its end.", ...notes] : notes;
    if (said !== (said = JSON.stringify([lines, error]))) {
      const noted = lines.map((note) => h("p", { class: "note" }, note));
      fill(messages, error && h("p", { class: "error" }, error), noted);
    }
  }

  /**
   * Asks until the job stops running, and passes each report to `update`.
   * @param {(report: Report) => unknown} update
   */
  async function follow(update) {
    for (;;) {
      const first = wantsEntries ? entries.length : 1e9;
      /** @type {Report} */
      const report = await ask(`jobs/${id}/report`, first, signal);
      if (version !== (version = report.version) && entries.length > 0) {
        entries = [];
        continue;
      }
      report.entries = entries = entries.concat(report.entries);
      if (!command.firstChild) fill(command, commandLine(report.command));
      show(report);
      await update(report);
      if (wantsEntries && entries.length < report.count) continue;
      if (report.phase !== "running") return report;
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    }
  }

  return { element: h("div", {}, running, messages, failure.element), command, follow };
}

/**
 * @param {string} id
 * @param {number[]} chosen
 */
export async function downloadTable(id, chosen) {
  download("results.csv", await (await send(`jobs/${id}/table`, chosen)).blob());
}

/**
 * The results that the server keeps: those of one screen, or all.
 * @param {string} [kind]
 */
export function keptResults(kind) {
  const [holder, failure] = [h("div"), errorLine()];

  /** @param {Report[]} jobs */
  const remove = (jobs) =>
    failure.guard(async () => {
      for (const job of jobs) await ask(`jobs/${job.id}/remove`, {});
      await refresh();
    });

  async function refresh() {
    /** @type {Report[]} */
    const jobs = (await ask("jobs")).filter((/** @type {Report} */ it) => !kind || it.kind === kind);
    const line = (/** @type {Report} */ job) => {
      const [link, drop] = [`#/${job.kind}/${job.id}`, button("Remove", () => remove([job]), "quiet")];
      drop.ariaLabel = `Remove ${job.title}`;
      const phase = job.phase === "waiting" ? "your move" : job.phase;
      const about = h("span", { class: "aside" }, !kind && `${job.kind}, `, phase);
      return h("li", {}, h("a", { class: "grow", href: link }, job.title), about, drop);
    };
    const ended = jobs.filter((it) => !["running", "waiting"].includes(it.phase));
    const clear = button(`Remove ${counted(ended.length, "finished result")}`, () => remove(ended));
    const list = h("ul", { class: "kept" }, jobs.map(line));
    fill(
      holder,
      jobs.length > 0 && card("Kept until the server stops", list, ended.length > 1 && row(clear)),
    );
  }

  failure.guard(refresh);
  return h("div", {}, holder, failure.element);
}
