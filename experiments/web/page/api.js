// Talking to the server, which knows all the rules and gives every verdict.

/** @typedef {Record<string, string[]>} Settings Each flag's values, as they would be typed. */
/** @typedef {{name: string, data: string}} Upload */
/** @typedef {{settings: Settings, files?: Upload[], names?: string[], cells?: number[][]}} Order */
/** @typedef {{title: string, source: string}} Picture */
/**
 * @typedef {object} Choices
 * @property {Settings} settings
 * @property {{name: string, description: string}[]} bots
 * @property {{name: string, group: string}[]} figures
 * @property {string[]} patterns
 * @property {number} maxUpload
 * @property {number} maxFiles
 */
/**
 * @typedef {object} Screen What a screen is given.
 * @property {HTMLElement} root
 * @property {Choices} choices
 * @property {AbortSignal} signal Aborted when the user leaves it.
 * @property {string} id That of its job, if it has one.
 * @property {number | null} index That of the job's item that is open.
 */

/**
 * @param {string} path
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 */
export async function send(path, body, signal) {
  const method = body === undefined ? "GET" : "POST";
  const request = fetch(`/api/${path}`, { method, body: JSON.stringify(body), signal });
  const response = await request.catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is parlor serve still running?");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/**
 * @param {string} path
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export const ask = async (path, body, signal) => (await send(path, body, signal)).json();

/**
 * Starts a job, and goes to its screen.
 * @param {string} kind
 * @param {Order} order
 */
export async function start(kind, order) {
  location.hash = `#/${kind}/${(await ask(kind, order)).id}`;
}
