/** The reviewer's choice of tracks, for the whole scan and by range. Sends "change" with each new result. */
import { call } from "../api.js";
import { byFrame } from "./marks.js";

/** @typedef {{id: number, name: string, revision: number, finished_at: string | null}} Reviewed */
/** @typedef {{first: number, last: number, track: number}} Range `track` is an id, or MEAN */

export const MEAN = 0;
const FORMAT = 1;

export class Choices extends EventTarget {
  whole = MEAN;
  /** @type {Range[]} */
  ranges = [];
  /** @type {import("./marks.js").Marks | null} what approving would make; null until the server has said */
  result = null;
  #turn = 0;

  /** @param {{target: number, draftKey: string, tracks: Reviewed[], scan: {frames: number}}} data */
  constructor({ target, draftKey, tracks, scan }) {
    super();
    this.tracks = tracks;
    this.frames = scan.frames;
    this.url = `/api/reviews/${target}/`;
    this.name = `ustrack-review:${draftKey}`;
    const kept = JSON.parse(localStorage.getItem(this.name) ?? "null");
    const exists = (/** @type {number} */ track) => this.#tracksOf(track).length > 0;
    if (kept?.format === FORMAT && exists(kept.whole)) {
      this.whole = kept.whole;
      this.ranges = kept.ranges.filter((/** @type {Range} */ range) => exists(range.track));
    }
  }

  /** @param {number} track */
  #tracksOf(track) {
    return this.tracks.filter(({ id }) => track === MEAN || id === track);
  }

  get #sources() {
    return [{ first: 0, last: this.frames - 1, track: this.whole }, ...this.ranges].map(({ first, last, track }) => {
      const tracks = this.#tracksOf(track);
      return { first, last, tracks: tracks.map(({ id }) => id), revisions: tracks.map(({ revision }) => revision) };
    });
  }

  /** @param {number} frame */
  trackAt(frame) {
    return this.ranges.findLast(({ first, last }) => first <= frame && frame <= last)?.track ?? this.whole;
  }

  /** @param {{whole?: number, ranges?: Range[]}} changes */
  async set(changes) {
    const turn = ++this.#turn;
    Object.assign(this, changes, { result: null });
    localStorage.setItem(this.name, JSON.stringify({ format: FORMAT, whole: this.whole, ranges: this.ranges }));
    this.dispatchEvent(new Event("change"));
    const { marks } = await call("POST", `${this.url}preview/`, { sources: this.#sources });
    if (turn !== this.#turn) return;
    this.result = byFrame(marks, this.frames);
    this.dispatchEvent(new Event("change"));
  }

  /** @returns {Promise<{number: number}>} the new reference */
  async approve() {
    const reference = await call("POST", `${this.url}approve/`, { sources: this.#sources });
    localStorage.removeItem(this.name);
    return reference;
  }
}
