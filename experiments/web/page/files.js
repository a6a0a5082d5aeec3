// Taking files and folders from the user.

import { button, h, row } from "./dom.js";

/** @typedef {[string, File][]} Named Each file with its path. */

/**
 * @param {FileSystemEntry} entry
 * @param {Named} found
 * @param {number} most
 */
async function walk(entry, found, most) {
  if (entry.isFile) {
    const source = /** @type {FileSystemFileEntry} */ (entry);
    found.push([entry.fullPath.slice(1), await new Promise((done, fail) => source.file(done, fail))]);
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  // A reader gives a folder a part at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const part = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (part.length === 0) return;
    for (const inner of part) if (found.length <= most) await walk(inner, found, most);
  }
}

/** @param {Iterable<File>} files */
export const named = (files) =>
  [...files].map((file) => /** @type {[string, File]} */ ([file.webkitRelativePath || file.name, file]));

/**
 * The files as the server takes them. Too many are refused before any is read.
 * @param {Named} files
 * @param {import("./api.js").Choices} limits
 * @returns {Promise<import("./api.js").Upload[]>}
 */
export async function uploads(files, { maxFiles, maxUpload }) {
  if (files.length > maxFiles) throw new Error(`one job may have ${maxFiles} files`);
  if (files.reduce((sum, [, file]) => sum + file.size, 0) > maxUpload) {
    throw new Error(`the files of one job may hold ${maxUpload / 1e6} MB in all`);
  }
  /** @type {(file: [string, File]) => Promise<import("./api.js").Upload>} */
  const read = ([name, file]) =>
    new Promise((done, fail) => {
      const reader = new FileReader();
      reader.onload = () => done({ name, data: String(reader.result).split("base64,")[1] ?? "" });
      reader.onerror = () => fail(new Error(`${name}: it could not be read`));
      reader.readAsDataURL(file);
    });
  return Promise.all(files.map(read));
}

/**
 * A place to drop files or a folder, with buttons that do the same.
 * @param {string} words
 * @param {import("./api.js").Choices} limits
 * @param {(read: () => Promise<import("./api.js").Upload[]>) => unknown} take
 */
export function dropZone(words, limits, take) {
  const picker = (/** @type {string} */ label, /** @type {boolean} */ isFolder) => {
    const input = h("input", { type: "file", multiple: true, webkitdirectory: isFolder, hidden: true });
    input.addEventListener("change", () => {
      const files = named(input.files ?? []);
      input.value = "";
      if (files.length > 0) take(() => uploads(files, limits));
    });
    return [button(label, () => input.click()), input];
  };
  const buttons = row(picker("Choose files", false), picker("Choose a folder", true));
  const zone = h(
    "div",
    { class: "drop" },
    h("strong", {}, "Drop files or a folder here"),
    h("p", {}, words),
    buttons,
  );
  zone.addEventListener("dragover", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", ({ dataTransfer }) => {
    zone.classList.remove("over");
    // These can be had only while the event lasts.
    const items = [...(dataTransfer?.items ?? [])].map((it) => it.webkitGetAsEntry() ?? it.getAsFile());
    take(async () => {
      /** @type {Named} */
      const found = [];
      for (const item of items) {
        if (item instanceof File) found.push([item.name, item]);
        else if (item) await walk(item, found, limits.maxFiles);
      }
      return uploads(found, limits);
    });
  });
  return zone;
}
