// Forms whose fields are named as the command's flags are. The server checks their values.

import { button, errorLine, h, remembered, row } from "./dom.js";

/** @typedef {import("./api.js").Settings} Settings */
/** @typedef {import("./dom.js").Children} Children */

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/**
 * @param {string} label
 * @param {string} name
 * @param {string} usual What an empty field stands for.
 */
export const textField = (label, name, usual) =>
  field(label, h("input", { name, placeholder: usual, autocomplete: "off", spellcheck: "false" }));

/**
 * @param {string} label
 * @param {string} name
 * @param {string[]} values
 * @param {string} [unset] The words for leaving it out.
 */
export function selectField(label, name, values, unset) {
  const options = values.map((value) => h("option", { value }, value));
  return field(label, h("select", { name }, unset && h("option", { value: "" }, unset), options));
}

/**
 * @param {Children} label
 * @param {string} name
 * @param {boolean} [checked]
 * @param {string} [value]
 */
export const tick = (label, name, checked = false, value = "true") =>
  h("label", { class: "tick" }, h("input", { type: "checkbox", name, value, checked }), h("span", {}, label));

/** @param {Children[]} children */
export const fields = (...children) => h("div", { class: "fields" }, ...children);

/**
 * @param {string} label
 * @param {Children[]} children
 */
export const more = (label, ...children) => h("details", {}, h("summary", {}, label), ...children);

/** @param {HTMLFormElement} form */
export function settingsOf(form) {
  /** @type {Settings} */
  const settings = {};
  for (const [name, value] of new FormData(form)) {
    if (typeof value === "string" && value.trim()) (settings[name] ??= []).push(value.trim());
  }
  return settings;
}

/**
 * @param {HTMLFormElement} form
 * @param {Settings} settings
 */
export function setForm(form, settings) {
  for (const control of form.querySelectorAll("input[name], select[name]")) {
    const input = /** @type {HTMLInputElement} */ (control);
    const values = settings[input.name] ?? [];
    if (input.type === "checkbox") input.checked = values.includes(input.value);
    else if (values.length > 0 || input.tagName === "INPUT") input.value = values[0] ?? "";
    // What is set must be in sight.
    if (values.length > 0 && input.value) input.closest("details")?.setAttribute("open", "");
  }
}

/**
 * A form that shows its own errors. With a `key`, the tab remembers how it was last filled in.
 * @param {{key?: string, label?: string, submit: (settings: Settings) => unknown}} about
 * @param {Children[]} children
 */
export function form({ key, label, submit }, ...children) {
  const failure = errorLine();
  const main = button(label, () => {}, "main");
  main.type = "submit";
  const element = h("form", {}, ...children, label && row(main), failure.element);
  /** @param {(settings: Settings) => unknown} work */
  async function act(work) {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    await failure.guard(() => work(settingsOf(element)));
    element.ariaBusy = null;
    if (failure.element.firstChild) failure.element.scrollIntoView({ block: "nearest" });
  }
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    act(submit);
  });
  if (key) {
    const last = remembered(key, settingsOf(element));
    if (JSON.stringify(last.get()) !== JSON.stringify(settingsOf(element))) setForm(element, last.get());
    element.addEventListener("change", () => last.set(settingsOf(element)));
  }
  return { element, act };
}

/**
 * Spoof's rules.
 * @param {import("./api.js").Choices} choices
 */
export function ruleFields({ settings }) {
  const labels = {
    ending: "Ending",
    "on-hit": "On a right call",
    "after-hit": "Who opens after one",
    "after-draw": "Who opens after a draw",
    calls: "Calls allowed",
    "first-fist": "First fists",
  };
  const options = Object.entries(labels).map(([name, label]) =>
    selectField(label, name, settings[name], "as in the rules"),
  );
  return [
    fields(
      selectField("Rules", "rules", settings.rules.slice(1), settings.rules[0]),
      textField("Players", "players", "2"),
      textField("Tokens each", "tokens", "3, or like 3,2,1"),
    ),
    more("Change a rule", fields(options), tick("One round only", "single-round")),
  ];
}
