// Drawing a Life pattern.

import { start } from "./api.js";
import { aside, button, card, counted, fill, h, remembered, row } from "./dom.js";
import { fields, form, setForm, textField } from "./forms.js";
import { Plane } from "./life-canvas.js";

/** What the editor opens with. */
export const drawing = () => remembered("drawing", { cells: /** @type {number[][]} */ ([]), rule: "" });

/** @param {AbortSignal} signal */
export function editor(signal) {
  const plane = new Plane(
    "The drawing. Arrow keys move, space changes a cell, and plus and minus zoom.",
    signal,
  );
  const [memory, count] = [drawing(), h("span", { class: "grow counts", role: "status" })];
  const cells = new Map(memory.get().cells.map((cell) => [String(cell), cell]));
  let isAdding = true;
  function changed() {
    fill(count, counted(cells.size, "live cell"));
    plane.draw();
  }
  const keep = () =>
    memory.set({ cells: [...cells.values()], rule: element.querySelector("input")?.value ?? "" });
  /** @type {NonNullable<Plane["onDraw"]>} */
  const onDraw = (x, y, isFirst) => {
    if (isFirst) isAdding = !cells.has(`${x},${y}`);
    if (isAdding) cells.set(`${x},${y}`, [x, y]);
    else cells.delete(`${x},${y}`);
    changed();
  };
  const pan = button(
    "Pan",
    () => {
      plane.onDraw = plane.onDraw ? null : onDraw;
      pan.ariaPressed = String(!plane.onDraw);
    },
    "chip",
  );
  pan.ariaPressed = "false";
  Object.assign(plane, {
    onDraw,
    paint: (/** @type {import("./life-canvas.js").Square} */ square) =>
      cells.forEach(([x, y]) => square(x, y, 1)),
  });
  /** @param {import("./api.js").Settings} settings */
  function submit(settings) {
    if (cells.size === 0) throw new Error("Draw a cell first.");
    return start("life", { settings, cells: [...cells.values()] });
  }
  const { element } = form(
    { label: "Show what it becomes", submit },
    row(
      pan,
      plane.zoomButtons(),
      button("Clear", () => (cells.clear(), changed())),
      count,
    ),
    plane.canvas,
    aside("Click or drag to change cells. With the keyboard, the arrows move and space changes a cell."),
    fields(textField("Rule; end it in :T30,20 for a torus, or :P30,20 for walls", "rule", "B3/S23")),
  );
  setForm(element, { rule: [memory.get().rule] });
  for (const name of ["pointerup", "keyup", "click", "change"]) element.addEventListener(name, keep);
  const edge = (/** @type {number} */ axis, /** @type {(a: number, b: number) => number} */ pick) =>
    [...cells.values()].map((it) => it[axis]).reduce((a, b) => pick(a, b));
  requestAnimationFrame(() => {
    if (cells.size > 0)
      plane.fit([edge(0, Math.min), edge(1, Math.min), edge(0, Math.max), edge(1, Math.max)]);
    plane.cursor = [Math.floor(plane.x), Math.floor(plane.y)];
  });
  changed();
  return card(null, element);
}
