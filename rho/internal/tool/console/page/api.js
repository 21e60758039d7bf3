// What the server says, and how to ask it. Times are microseconds since State.origin.

/**
 * @typedef {object} Frame
 * @property {number} n Its place in the history.
 * @property {number} t
 * @property {"message" | "failure" | "channel" | "unknown" | "misfit" | "damaged" | "text" | "notice"} kind
 * @property {string} name The full name of its message, or else what it is.
 * @property {number} edition The catalog by which it was read.
 * @property {boolean} sent Whether it went to the node.
 * @property {number} id
 * @property {number} tx
 * @property {number} format
 * @property {number} seq
 * @property {string} bytes In base64.
 * @property {string} note
 * @property {boolean} outOfRange
 * @property {boolean} ofCall Whether it is a request or an answer.
 * @property {number} rate Frames a second of this name.
 * @property {number} count How many of this name there have been.
 *
 * @typedef {object} Call
 * @property {number} id
 * @property {number} t
 * @property {string} name
 * @property {number} edition
 * @property {string} json The request as it was given.
 * @property {string} request In base64, like the answer.
 * @property {string} answer The response, or the detail of a failure.
 * @property {"waiting" | "done" | "failed"} state
 * @property {string} error
 * @property {number} took
 * @property {number} moved Bytes of a transfer so far.
 * @property {number} size Bytes of an upload in all.
 *
 * @typedef {object} Source
 * @property {"none" | "live" | "capture"} kind
 * @property {string} address
 * @property {"up" | "down" | "loading" | "ended"} state
 * @property {string} cause
 * @property {number} baud 0 unless it is a serial port.
 * @property {number} progress How much of a capture, or of a node's description, has been read, from 0 to 1.
 * @property {string} schemaProblem
 * @property {boolean} chosen Whether the port was chosen on the page.
 * @property {boolean} heard Whether any byte has arrived.
 * @property {string | null} unfinished Text that has arrived with no frame after it, in base64.
 *
 * @typedef {object} Counters
 * @property {number} t
 * @property {number} framesIn
 * @property {number} framesOut
 * @property {number} bytesIn
 * @property {number} bytesOut
 * @property {number} damaged
 * @property {number} lost
 * @property {number} repeats
 * @property {number} restarts
 * @property {number} unknown
 * @property {number} misfits
 * @property {number} roundTrip
 *
 * @typedef {{ format: number, build: string, slots: number }} Peer
 * @typedef {{ t: number, text: string, bad: boolean }} Notice
 * @typedef {{ file: string, bytes: number, active: boolean, error: string }} Recording
 *
 * @typedef {object} State
 * @property {number} session Changes when another port is chosen.
 * @property {boolean} readOnly
 * @property {Source} source
 * @property {number} origin In Unix milliseconds.
 * @property {number} start The oldest time that is kept.
 * @property {number} now
 * @property {number} next The n of the next frame.
 * @property {number} edition
 * @property {Peer} peer
 * @property {Counters} totals
 * @property {Counters} second The growth of the totals in the last whole second.
 * @property {Frame[]} latest The last frame of each name.
 * @property {Recording | null} recording
 * @property {string} revision Stands for calls and notices, which are left out if the page has them.
 * @property {Call[]} [calls]
 * @property {Notice[]} [notices]
 */

/** @typedef {Record<string, string | number | boolean | null>} Query */

/** The server understood a request, and would not or could not do it. */
export class Refusal extends Error {}

/**
 * The address of a route. It is relative, since the page's own path holds the token.
 * @param {string} route
 * @param {Query} [query]
 */
export function address(route, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== null);
  return `api/${route}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

/**
 * @template T
 * @param {string} url
 * @param {RequestInit} options
 * @returns {Promise<T>}
 */
async function ask(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Refusal((await response.text()).trim());
  return response.json();
}

/**
 * @template T
 * @param {string} route
 * @param {Query} [query]
 * @returns {Promise<T>}
 */
export function get(route, query) {
  return ask(address(route, query), {});
}

/**
 * @template T
 * @param {string} route
 * @param {Query} [query]
 * @param {BodyInit} [body]
 * @returns {Promise<T>}
 */
export function post(route, query, body) {
  return ask(address(route, query), { method: "POST", body });
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Refusal ? error.message : "The console's server did not answer.";
}

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
