// Building the page. Text only ever becomes text nodes, so a name from a file cannot become markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Child | Child[]} Children */

/**
 * @param {Element} parent
 * @param {Children[]} children
 */
export function fill(parent, ...children) {
  const shown = children.flat().filter((it) => it || it === 0);
  parent.replaceChildren(...shown.map((it) => (it instanceof Node ? it : String(it))));
}

/**
 * An element. A function among its attributes listens for the event of that name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} attributes
 * @param {Children[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name, value);
    } else if (value || value === 0 || value === "") {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Children} label
 * @param {() => unknown} click
 * @param {string} [kind]
 */
export const button = (label, click, kind) =>
  h("button", { type: "button", class: kind, click: () => click() }, label);

/**
 * @param {Children} heading
 * @param {Children[]} children
 */
export const card = (heading, ...children) =>
  h("section", { class: "card" }, heading && h("h2", {}, heading), ...children);

/** @param {Children[]} children */
export const row = (...children) => h("div", { class: "row" }, ...children);

/** @param {Children[]} children */
export const aside = (...children) => h("p", { class: "aside" }, ...children);

/** A place for an error, beside what caused it. */
export function errorLine() {
  const element = h("p", { class: "error", role: "alert" });
  /**
   * Does `work`, and shows what goes wrong.
   * @param {() => unknown} work
   */
  async function guard(work) {
    fill(element);
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      const advice = error.message.includes("remove some") && h("a", { href: "#/" }, "See them all");
      if (error.name !== "AbortError") fill(element, error.message, " ", advice);
    }
  }
  return { element, guard };
}

/**
 * @param {string} command
 * @param {string} [words]
 */
export function commandLine(command, words = "The same on the command line") {
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(command);
    fill(copy, "Copied");
  });
  return h("div", { class: "command" }, h("span", {}, words), h("code", { tabindex: 0 }, command), copy);
}

/**
 * @param {number} share
 * @param {number} [digits]
 */
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * A share, as a bar and in figures.
 * @param {number} share
 * @param {number} [digits]
 */
export function bar(share, digits = 0) {
  const filled = h("i");
  filled.style.width = percent(share, 1);
  return h("span", { class: "bar" }, h("span", { class: "track" }, filled), percent(share, digits));
}

/**
 * Names and values, without those that have none.
 * @param {[string, Child][]} pairs
 */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => value || value === 0);
  return h(
    "dl",
    {},
    known.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}

/**
 * A verdict or a kind. Its sign tells it apart without its colour.
 * @param {string} word
 */
export function badge(word) {
  /** @type {Record<string, string>} */
  const signs = { infeasible: "✕", undecided: "?", error: "!" };
  const sign = h("span", { "aria-hidden": "true" }, signs[word] ?? "✓");
  return h("span", { class: `badge ${word in signs ? word : "good"}` }, sign, " ", word);
}

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(contents);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * What this tab remembers across a reload.
 * @template T
 * @param {string} key
 * @param {T} usual
 */
export function remembered(key, usual) {
  const stored = sessionStorage.getItem(key);
  /** @type {T} */
  let value = stored ? JSON.parse(stored) : usual;
  return {
    get: () => value,
    /** @param {T} next */
    set(next) {
      value = next;
      sessionStorage.setItem(key, JSON.stringify(next));
    },
  };
}
