// The samples behind the plots. The server reduces them to about one bucket for each pixel, and only new buckets are fetched.
import { get } from "./api.js";
import { session } from "./session.js";
/** @import { Plotted } from "./traces.js" */

/**
 * Consecutive samples, none of them after a gap but the first. A value that a double cannot hold exactly is a bigint.
 * @typedef {object} Bucket
 * @property {number} from The time of its first sample.
 * @property {number} to That of its last.
 * @property {number} count
 * @property {number} changes How many of its samples differ from the one before.
 * @property {boolean} afterGap
 * @property {number | bigint} first
 * @property {number | bigint} last
 * @property {number | bigint} low For flags, the bits that all its samples have.
 * @property {number | bigint} high For flags, the bits that any has.
 *
 * @typedef {number | string} SentValue
 * @typedef {[number, number, number, number, number, SentValue, SentValue, SentValue, SentValue]} SentBucket
 */

let cache = { key: "", edition: "", from: 0, to: 0, next: 0, /** @type {Map<string, Bucket[]>} */ buckets: new Map() };

const editionNow = () => `${session.state?.session}/${session.state?.edition}`;

/** @param {SentValue} value */
const exact = (value) => (typeof value === "number" ? value : value.endsWith("Infinity") ? Number(value) : BigInt(value));

/**
 * @param {SentBucket} sent
 * @returns {Bucket}
 */
function toBucket([from, to, count, changes, gap, first, last, low, high]) {
  return { from, to, count, changes, afterGap: gap === 1, first: exact(first), last: exact(last), low: exact(low), high: exact(high) };
}

/** @param {string} key */
export function bucketsOf(key) {
  // In another edition, the field may be of another type.
  return (cache.edition === editionNow() && cache.buckets.get(key)) || [];
}

/**
 * The index of the last bucket that begins at or before a time, or -1.
 * @param {Bucket[]} buckets
 * @param {number} t
 */
export function indexAt(buckets, t) {
  let [low, high] = [0, buckets.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((buckets[middle]?.from ?? Infinity) <= t) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * Those within a stretch of time, and one on either side, to which a line leaves the plot.
 * @param {Bucket[]} buckets
 * @param {{ from: number, to: number }} stretch
 */
export function within(buckets, { from, to }) {
  return buckets.slice(Math.max(0, indexAt(buckets, from)), indexAt(buckets, to) + 2);
}

/**
 * Fetches what the cache lacks, and reports whether there was any such thing.
 * @param {Plotted[]} traces
 * @param {{ from: number, to: number }} stretch
 * @param {number} pixels
 */
export async function fetchSeries(traces, stretch, pixels) {
  const { state } = session;
  if (!state || traces.length === 0 || pixels <= 0) return false;
  const width = 2 ** Math.max(0, Math.round(Math.log2((stretch.to - stretch.from) / pixels)));
  const align = (/** @type {number} */ t) => Math.floor(t / width) * width;
  const keys = traces.map(({ key }) => key);
  const edition = editionNow();
  const key = JSON.stringify([edition, width, keys]);
  const [first, to] = [align(stretch.from), align(stretch.to) + width];
  const continues = key === cache.key && cache.from <= first && first <= Math.max(cache.to, cache.from);
  if (continues && to <= cache.to) return false;
  if (continues && cache.next >= state.next) return false;

  const from = continues ? Math.max(align(cache.to), cache.from) : first;
  /** @type {{ complete: number, next: number, series: SentBucket[][] }} */
  const sent = await get("series", { from, to, width, edition: state.edition, fields: keys.join(",") });
  const entries = keys.map((name, index) => {
    const fetched = (sent.series[index] ?? []).map(toBucket);
    const kept = continues ? within(bucketsOf(name), { from: first, to }).filter((bucket) => bucket.from < from) : [];
    return /** @type {const} */ ([name, kept.length > 0 ? kept.concat(fetched.filter((bucket) => bucket.from >= from)) : fetched]);
  });
  cache = { key, edition, from: first, to: Math.min(to, sent.complete), next: sent.complete < to ? sent.next : -1, buckets: new Map(entries) };
  return true;
}
