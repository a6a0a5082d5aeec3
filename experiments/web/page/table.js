// Tables of results.

import { button, fill, h, remembered } from "./dom.js";

/** @typedef {import("./dom.js").Children} Children */

/** A longer list shows this many at first, and as many more on request. */
export const PAGE = 300;

/**
 * @param {HTMLElement} head
 * @param {HTMLElement} body
 */
const scrolling = (head, body) =>
  h(
    "div",
    { class: "scroll", tabindex: 0, role: "group", "aria-label": "Table" },
    h("table", {}, h("thead", {}, head), body),
  );

/** @param {Children[]} cells */
const line = (cells) =>
  h(
    "tr",
    {},
    cells.map((cell) => h("td", {}, cell)),
  );

/**
 * @param {string[]} headings
 * @param {Children[][]} rows
 */
export const table = (headings, rows) =>
  scrolling(
    h(
      "tr",
      {},
      headings.map((it) => h("th", { scope: "col" }, it)),
    ),
    h("tbody", {}, rows.map(line)),
  );

/**
 * Numbers come in order of size, even those too large for JSON, and what is missing comes last.
 * @param {unknown} a
 * @param {unknown} b
 * @param {number} sign
 */
function compare(a, b, sign) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return sign * String(a).localeCompare(String(b), "en", { numeric: true });
}

/**
 * A table that sorts by any column.
 * @template {Record<string, any>} Row
 * @param {string} key By which its order is remembered.
 * @param {[string, string, ((row: Row, index: number) => Children)?][]} columns Each field, heading and cell.
 */
export function sortable(key, columns) {
  const order = remembered(key, { field: "", sign: 1, shown: PAGE });
  /** @type {Row[]} */
  let rows = [];
  const body = h("tbody");
  const rest = button("Show more", () => change({ shown: order.get().shown + PAGE }));
  const heads = columns.map(([field, heading]) => {
    const sort = () => change({ field, sign: order.get().field === field ? -order.get().sign : 1 });
    return h("th", { scope: "col" }, button(heading, sort, "sort"));
  });

  /** @param {Partial<ReturnType<typeof order.get>>} parts */
  function change(parts) {
    order.set({ ...order.get(), ...parts });
    show(rows);
  }

  function indices() {
    const [{ field, sign }, all] = [order.get(), [...rows.keys()]];
    return field ? all.sort((a, b) => compare(rows[a][field], rows[b][field], sign)) : all;
  }

  /** @param {Row[]} all */
  function show(all) {
    rows = all;
    const { field, sign, shown } = order.get();
    for (const [at, head] of heads.entries()) {
      head.ariaSort = columns[at][0] === field ? (sign > 0 ? "ascending" : "descending") : null;
    }
    const cells = (/** @type {number} */ index) =>
      line(columns.map(([name, , cell]) => (cell ? cell(rows[index], index) : rows[index][name])));
    fill(body, indices().slice(0, shown).map(cells));
    rest.hidden = rows.length <= shown;
  }

  return { element: h("div", {}, scrolling(h("tr", {}, heads), body), rest), show, indices };
}
