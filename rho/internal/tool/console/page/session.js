// The page's copy of the server's state.
import { explain, get, Refusal } from "./api.js";
import { catalogOf, forgetCatalogs, loadCatalogs, noCatalog } from "./catalog.js";
import { render } from "./render.js";
/** @import { Call, Frame, Notice, State } from "./api.js" */

export const session = {
  /** Null until the server has answered. @type {State | null} */
  state: null,
  /** When it did, by performance.now. */
  heardAt: 0,
  /** The moment that the state describes, or null for the present. @type {number | null} */
  moment: null,
  /** Why the server cannot be reached, if so. */
  trouble: "",
  catalog: noCatalog,
  /** @type {Map<string, Frame>} */
  latest: new Map(),
  /** @type {Call[]} */
  calls: [],
  /** @type {Notice[]} */
  notices: [],
};

/** @param {number | null} moment */
export async function refresh(moment) {
  const known = session.state;
  const follows = known !== null && moment === null && session.moment === null;
  try {
    /** @type {State} */
    const state = await get("state", {
      session: known?.session ?? null,
      at: moment,
      since: follows ? known.next : 0,
      revision: known?.revision ?? null,
    });
    const isNew = state.session !== known?.session;
    if (isNew) forgetCatalogs();
    await loadCatalogs([state, ...state.latest, ...(state.calls ?? [])]);
    if (isNew || !follows) session.latest.clear();
    for (const frame of state.latest) session.latest.set(frame.name, frame);
    Object.assign(session, { state, moment, heardAt: performance.now(), trouble: "", catalog: catalogOf(state) });
    session.calls = state.calls ?? session.calls;
    session.notices = state.notices ?? session.notices;
  } catch (error) {
    session.trouble =
      error instanceof Refusal
        ? "This page is from an earlier run. Open the address that the command printed last."
        : `${explain(error)} Was the command ended?`;
    throw error;
  } finally {
    render();
  }
}
