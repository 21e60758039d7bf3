// The schema, as the server describes it. There is an edition for each firmware that the node has run.
import { get } from "./api.js";

/**
 * @typedef {object} Type
 * @property {"bool" | "integer" | "float" | "enum" | "flags" | "text" | "bytes" | "array" | "list" | "option" | "message" | "union"} kind
 * @property {string} name As a schema writes it.
 * @property {string} doc
 * @property {number} size For text or bytes, 0 is all that is left.
 * @property {boolean} signed
 * @property {number} length Of an array, or the bound of a list.
 * @property {Type} elem Of an array, a list or an option.
 * @property {{ name: string, doc: string, number: bigint }[]} values
 * @property {Field[]} fields Or arms.
 * @property {boolean} open Whether a union keeps an arm that it does not know.
 *
 * @typedef {object} Field
 * @property {string} name
 * @property {string} key Its name in JSON.
 * @property {string} doc
 * @property {string} deprecated
 * @property {Type} type
 * @property {number} offset
 * @property {number} tag
 * @property {string} unit
 * @property {[string, string] | null} range
 * @property {string | null} default
 *
 * @typedef {object} Message
 * @property {string} name
 * @property {number} id
 * @property {"event" | "message" | "request" | "response" | "error" | "channel"} role
 * @property {string} group Its service, or else its namespace.
 * @property {string} differs How the node's layout differs from that of --schema, if it does.
 * @property {Type} type
 *
 * @typedef {object} Action What a form can be made for.
 * @property {string} name
 * @property {"call" | "upload" | "download" | "publish" | "edge"} kind The node calls an "edge" rpc.
 * @property {string} group
 * @property {string} doc
 * @property {string} deprecated
 * @property {Type} request
 * @property {Type | undefined} response
 * @property {Type | undefined} error
 *
 * @typedef {object} Catalog
 * @property {"none" | "given" | "node" | "capture"} from
 * @property {Map<string, Message>} messages
 * @property {Map<string, Action>} actions
 *
 * @typedef {{ from: Catalog["from"], types: Type[], messages: Message[], actions: Action[] }} Unlinked
 */

/** @type {Catalog} */
export const noCatalog = { from: "none", messages: new Map(), actions: new Map() };

/** @type {Map<number, Catalog>} */
const editions = new Map();

/**
 * Replaces the numbers by which the server refers to types with those types.
 * @param {Unlinked} sent
 * @returns {Catalog}
 */
function link({ from, types, messages, actions }) {
  const at = (/** @type {unknown} */ index) => /** @type {Type} */ (types[Number(index)]);
  for (const type of types) {
    type.elem = at(type.elem);
    for (const field of type.fields) field.type = at(field.type);
    for (const value of type.values) value.number = BigInt(value.number);
  }
  return {
    from,
    messages: new Map(messages.map((m) => [m.name, { ...m, type: at(m.type) }])),
    actions: new Map(actions.map((a) => [a.name, { ...a, request: at(a.request), response: at(a.response), error: at(a.error) }])),
  };
}

/**
 * Fetches the editions that some things were read by.
 * @param {{ edition: number }[]} things
 */
export async function loadCatalogs(things) {
  for (const { edition } of things) {
    if (!editions.has(edition)) editions.set(edition, link(await get("catalog", { edition })));
  }
}

export function forgetCatalogs() {
  editions.clear();
}

/** @param {{ edition: number }} thing */
export function catalogOf({ edition }) {
  return editions.get(edition) ?? noCatalog;
}
