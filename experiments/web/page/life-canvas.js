// A window on the Life plane that pans and zooms. It draws cells, and knows no rule.

import { button, h } from "./dom.js";

/** @typedef {[number, number, number, number]} Box The first and last cell's x and y. */
/** @typedef {(x: number, y: number, side: number) => void} Square Paints a square of cells. */

/** In pixels across a cell. */
const [MIN_ZOOM, MAX_ZOOM, GRID_ZOOM] = [2 ** -48, 64, 8];
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Plane {
  /** The point in the middle of the window, in cells. */
  x = 0;
  y = 0;
  zoom = 20;
  /** @type {Box | null} */
  board = null;
  /** @type {[number, number] | null} The cell that the keyboard is on, while drawing. */
  cursor = null;
  /** @type {(square: Square) => void} */
  paint = () => {};
  onMove = () => {};
  /** @type {((x: number, y: number, isFirst: boolean) => void) | null} With this, a drag draws. */
  onDraw = null;

  /**
   * @param {string} label
   * @param {AbortSignal} signal
   */
  constructor(label, signal) {
    this.canvas = h("canvas", { class: "plane", tabindex: 0, role: "application", "aria-label": label });
    const resized = new ResizeObserver(() => this.moved());
    resized.observe(this.canvas);
    signal.addEventListener("abort", () => resized.disconnect());
    this.listen();
  }

  /** The window's width and height, in pixels. */
  get size() {
    return [this.canvas.clientWidth || 600, this.canvas.clientHeight || 400];
  }

  /**
   * @param {number} across
   * @param {number} down
   * @returns {[number, number]}
   */
  pointAt(across, down) {
    const [width, height] = this.size;
    return [this.x + (across - width / 2) / this.zoom, this.y + (down - height / 2) / this.zoom];
  }

  moved() {
    this.draw();
    this.onMove();
  }

  /**
   * @param {number} factor
   * @param {[number, number]} [fixed] The point that stays where it is.
   */
  magnify(factor, [x, y] = [this.x, this.y]) {
    const zoom = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, this.zoom * factor));
    const ratio = this.zoom / zoom;
    Object.assign(this, { zoom, x: x + (this.x - x) * ratio, y: y + (this.y - y) * ratio });
    this.moved();
  }

  /** @param {Box | null} box */
  fit(box) {
    if (!box) return;
    const [[left, top, right, bottom], [width, height]] = [box, this.size];
    [this.x, this.y] = [(left + right + 1) / 2, (top + bottom + 1) / 2];
    const zoom = Math.min(24, (0.85 * width) / (right - left + 1), (0.85 * height) / (bottom - top + 1));
    this.magnify((zoom > 2 ? Math.floor(zoom) : zoom) / this.zoom);
  }

  zoomButtons() {
    const [closer, farther] = [button("+", () => this.magnify(2)), button("−", () => this.magnify(0.5))];
    [closer.ariaLabel, farther.ariaLabel] = ["Zoom in", "Zoom out"];
    return [farther, closer];
  }

  listen() {
    const { canvas } = this;
    /** @type {Map<number, [number, number]>} */
    const pointers = new Map();
    /** @type {[number, number] | null} */
    let drawn = null;
    const drawAt = (/** @type {PointerEvent} */ event) => {
      const [x, y] = this.pointAt(event.offsetX, event.offsetY).map(Math.floor);
      const [fromX, fromY] = drawn ?? [x, y];
      // A quick stroke skips cells between two events.
      const steps = Math.min(1000, Math.max(1, Math.abs(x - fromX), Math.abs(y - fromY)));
      for (let step = 1; step <= steps; step++) {
        const part = (/** @type {number} */ from, /** @type {number} */ to) =>
          Math.round(from + ((to - from) * step) / steps);
        this.onDraw?.(part(fromX, x), part(fromY, y), !drawn);
      }
      drawn = [x, y];
    };
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
      drawn = null;
      if (this.onDraw && event.button === 0 && pointers.size === 1) drawAt(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
      const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
      if (other) {
        const apart = (/** @type {number[]} */ [x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
        this.magnify(apart([event.offsetX, event.offsetY]) / apart(last), this.pointAt(...other));
      } else if (drawn) {
        drawAt(event);
      } else {
        this.x -= (event.offsetX - last[0]) / this.zoom;
        this.y -= (event.offsetY - last[1]) / this.zoom;
        this.moved();
      }
    });
    canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
    // Until it has the focus, the wheel scrolls the page past it.
    canvas.addEventListener("wheel", (event) => {
      if (document.activeElement !== canvas && !event.ctrlKey) return;
      event.preventDefault();
      this.magnify(2 ** (-Math.sign(event.deltaY) / 3), this.pointAt(event.offsetX, event.offsetY));
    });
    canvas.addEventListener("keydown", (event) => this.press(event.key) && event.preventDefault());
    for (const name of ["focus", "blur"]) canvas.addEventListener(name, () => this.draw());
  }

  /**
   * Whether the key was one of its own.
   * @param {string} key
   */
  press(key) {
    const arrow = ARROWS[key];
    if (arrow && this.cursor) {
      const [x, y] = (this.cursor = [this.cursor[0] + arrow[0], this.cursor[1] + arrow[1]]);
      const [[left, top], [right, bottom]] = [this.pointAt(0, 0), this.pointAt(this.size[0], this.size[1])];
      if (x < left || x + 1 > right || y < top || y + 1 > bottom) [this.x, this.y] = [x, y];
    } else if (arrow) {
      [this.x, this.y] = [this.x + (arrow[0] * 60) / this.zoom, this.y + (arrow[1] * 60) / this.zoom];
    } else if (key === " " && this.cursor) {
      this.onDraw?.(...this.cursor, true);
    } else if (["+", "=", "-"].includes(key)) {
      this.magnify(key === "-" ? 0.5 : 2);
    } else {
      return false;
    }
    this.moved();
    return true;
  }

  draw() {
    const { canvas, zoom, board, cursor } = this;
    const [width, height] = this.size;
    const pen = canvas.getContext("2d");
    if (!pen) return;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    const [left, top] = this.pointAt(0, 0);
    /** @type {(x: number, y: number, across: number, down: number) => [number, number, number, number]} */
    const place = (x, y, across, down) => {
      const [from, to] = [
        [x, y],
        [x + across, y + down],
      ].map(([x, y]) => [Math.round((x - left) * zoom), Math.round((y - top) * zoom)]);
      return [from[0], from[1], Math.max(1, to[0] - from[0]), Math.max(1, to[1] - from[1])];
    };
    pen.fillStyle = board ? "#d9d4c7" : "#fff";
    pen.fillRect(0, 0, width, height);
    pen.fillStyle = "#fff";
    if (board) pen.fillRect(...place(board[0], board[1], board[2] - board[0] + 1, board[3] - board[1] + 1));
    pen.fillStyle = "#22252a";
    this.paint((x, y, side) => pen.fillRect(...place(x, y, side, side)));
    if (zoom >= GRID_ZOOM) {
      pen.fillStyle = "#e4e0d5";
      for (let x = (Math.ceil(left) - left) * zoom; x < width; x += zoom)
        pen.fillRect(Math.round(x), 0, 1, height);
      for (let y = (Math.ceil(top) - top) * zoom; y < height; y += zoom)
        pen.fillRect(0, Math.round(y), width, 1);
    }
    if (cursor && canvas.matches(":focus-visible")) {
      [pen.strokeStyle, pen.lineWidth] = ["#d55e00", 3];
      pen.strokeRect(...place(cursor[0], cursor[1], 1, 1));
    }
  }
}
