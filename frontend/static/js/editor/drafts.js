/** Edits that the server does not have yet, kept in the browser: marks only, never pixels. */

/** @typedef {import("./marks.js").Mark} Mark */
/**
 * `sending` may have reached the server already, so it is kept apart from the `later` changes.
 * @typedef {{format: number, revision: number, sending: Mark[], later: Mark[]}} Draft
 */

export const FORMAT = 1;

export class Drafts {
  /** @param {string} key names one user's track of one target */
  constructor(key) {
    const prefix = `ustrack-draft:${key}:`;
    /** Each tab has its own, so that two tabs cannot overwrite each other here either. */
    this.name = prefix + [Date.now(), ...crypto.getRandomValues(new Uint32Array(1))].join("-");
    /** What other tabs had left when this one opened, oldest first. */
    this.left = Object.keys(localStorage).filter((name) => name.startsWith(prefix)).sort();
  }

  /**
   * @param {Draft} draft
   * @returns {boolean} false if the browser has no room for it
   */
  write(draft) {
    try {
      if (draft.sending.length || draft.later.length) localStorage.setItem(this.name, JSON.stringify(draft));
      else localStorage.removeItem(this.name);
      return true;
    } catch {
      return false;
    }
  }

  /** @returns {Draft | null} the oldest draft that another tab left; it stays until `dropLeft` */
  peekLeft() {
    for (; this.left.length; this.left.shift()) {
      const draft = JSON.parse(localStorage.getItem(this.left[0]) ?? "null");
      if (draft?.format === FORMAT) return draft;
    }
    return null;
  }

  dropLeft() {
    localStorage.removeItem(this.left.shift() ?? "");
  }
}
