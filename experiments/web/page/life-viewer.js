// Running a Life pattern. Every generation comes from the server.

import { ask } from "./api.js";
import { button, card, download, errorLine, fill, h, remembered, row } from "./dom.js";
import { Plane } from "./life-canvas.js";
import { drawing } from "./life-editor.js";

/** @typedef {import("./life-canvas.js").Box} Box */
/** @typedef {{generation: string, wanted: string, population: string, bounds: Box | null, board: Box | null, bits: string, hidden: string | null}} Frame */

/** Each speed's words, its generations to a frame, and its milliseconds to a frame. */
const SPEEDS = /** @type {const} */ ([
  ["2 a second", 1, 500],
  ["10 a second", 1, 100],
  ["50 a second", 1, 20],
  ["500 a second", 10, 20],
  ["50,000 a second", 1000, 20],
]);
const MAX_SIDE = 4096;

/** @param {{id: string, index: number, signal: AbortSignal, rule: string}} about */
export function viewer({ id, index, signal, rule }) {
  const plane = new Plane("The pattern. Arrow keys pan, plus and minus zoom, and space runs it.", signal);
  const memory = remembered(
    `view ${id} ${index}`,
    /** @type {{generation: string, x: number, y: number, zoom: number} | null} */ (null),
  );
  const [failure, status] = [errorLine(), h("span", { class: "grow counts" })];
  /** @type {Frame | undefined} */
  let frame;
  const { generation: first = "0", ...place } = memory.get() ?? {};
  let [wanted, isRunning, isBusy, isStale, needsFit] = [first, false, false, false, !memory.get()];
  Object.assign(plane, place);
  const moment = () => ({ index, generation: frame?.generation ?? "0" });
  const speed = h(
    "select",
    { "aria-label": "Speed" },
    SPEEDS.map(([words], at) => h("option", { selected: at === 1 }, words)),
  );

  async function fetchFrame() {
    const [x, y] = plane.pointAt(0, 0).map(Math.floor);
    const scale = Math.max(1, Math.ceil(1 / plane.zoom));
    const [width, height] = plane.size.map((it) =>
      Math.min(MAX_SIDE, Math.ceil(it / plane.zoom / scale) + 2),
    );
    const asked = wanted;
    const view = { moment: { index, generation: asked }, x, y, width, height, scale };
    frame = /** @type {Frame} */ (await ask(`jobs/${id}/view`, view, signal));
    const { bits, generation, population, hidden, board } = frame;
    const bytes = atob(bits);
    plane.board = board;
    plane.paint = (square) => {
      for (let byte = 0; byte < bytes.length; byte++) {
        for (let rest = bytes.charCodeAt(byte), at = 8 * byte; rest > 0; rest >>= 1, at++) {
          if (rest & 1) square(x + (at % width) * scale, y + Math.floor(at / width) * scale, scale);
        }
      }
    };
    plane.draw();
    if (wanted === asked) wanted = frame.wanted;
    const [now, cells] = [generation, population].map((it) => BigInt(it).toLocaleString("en"));
    fill(status, "Generation ", h("b", {}, now), `, ${cells} alive`, hidden && `; ${hidden}`);
    memory.set({ generation, x: plane.x, y: plane.y, zoom: plane.zoom });
    const isThere = generation === wanted;
    if (wanted === asked || isThere) jumping.hidden = isThere;
    if (isThere && needsFit) {
      needsFit = false;
      plane.fit(board ?? frame.bounds);
    }
    return isThere;
  }

  /** One request is out at a time, and the next takes in whatever has changed meanwhile. */
  async function refresh() {
    isStale = true;
    if (isBusy) return;
    isBusy = true;
    await failure.guard(async () => {
      while (isStale || isRunning) {
        const [began, [, steps, pause]] = [performance.now(), SPEEDS[speed.selectedIndex]];
        isStale = false;
        if (!(await fetchFrame())) isStale = true;
        else if (isRunning) {
          await new Promise((resolve) => setTimeout(resolve, began + pause - performance.now()));
          if (isRunning && wanted === frame?.generation) wanted = String(BigInt(wanted) + BigInt(steps));
        }
      }
    });
    isBusy = false;
    if (failure.element.firstChild) stop();
  }

  function stop() {
    [isRunning, wanted, jumping.hidden] = [false, moment().generation, true];
    fill(run, "Run");
  }

  /** @param {string} generation */
  function goTo(generation) {
    stop();
    wanted = generation;
    refresh();
  }

  const step = (/** @type {bigint} */ steps) => {
    const next = BigInt(/^\d+$/.test(wanted) && jumping.hidden ? wanted : moment().generation) + steps;
    goTo(String(next < 0n ? 0n : next));
  };
  function toggle() {
    if (isRunning) return stop();
    isRunning = true;
    fill(run, "Pause");
    refresh();
  }
  const run = button("Run", toggle, "main run");
  const jumping = h(
    "div",
    { class: "row progress", hidden: true },
    h("progress", { "aria-label": "Progress" }),
    h("span", { class: "grow" }, "Running to that generation"),
    button("Cancel", () => goTo(moment().generation)),
  );
  const target = h("input", { "aria-label": "Go to generation", placeholder: "Go to, like 1e6", size: 12 });
  const jump = h(
    "form",
    {
      class: "row",
      submit: (event) => (event.preventDefault(), (needsFit = true), goTo(target.value.trim() || "0")),
    },
    target,
    h("button", {}, "Go"),
  );
  const withCells =
    (/** @type {(found: {cells: number[][] | null, rle: string}) => unknown} */ use) => () => {
      stop();
      failure.guard(async () => use(await ask(`jobs/${id}/cells`, moment())));
    };
  const edit = withCells(({ cells }) => {
    if (!cells) throw new Error("This generation has too many cells to edit here.");
    drawing().set({ cells, rule });
    location.hash = "#/life/draw";
  });
  const save = withCells(({ rle }) => download("pattern.rle", new Blob([rle])));
  plane.onMove = refresh;
  plane.canvas.addEventListener(
    "keydown",
    (event) => event.key === " " && (event.preventDefault(), toggle()),
  );
  const element = card(
    null,
    row(
      run,
      button("Back", () => step(-1n)),
      button("Step", () => step(1n)),
      button("Reset", () => ((needsFit = true), goTo("0"))),
      speed,
      status,
    ),
    plane.canvas,
    row(
      plane.zoomButtons(),
      button("Fit", () => plane.fit(frame?.board ?? frame?.bounds ?? null)),
      jump,
      h("span", { class: "grow" }),
      button("Edit", edit),
      button("Save as RLE", save),
    ),
    jumping,
    failure.element,
  );
  return { element, generation: () => moment().generation };
}
