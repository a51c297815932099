/** Gets every edit to the server, however long that takes. Sends "state" whenever `state` is set. */
import { ApiError, call } from "../api.js";
import { find } from "../dom.js";
import { Drafts, FORMAT } from "./drafts.js";
import { byFrame, changesBetween, withChanges } from "./marks.js";

/** @typedef {import("./marks.js").Mark} Mark */
/** @typedef {import("./marks.js").Marks} Marks */
/** @typedef {{revision: number, marks: Marks}} Version */
/** @typedef {"saved" | "saving" | "offline" | "signed-out" | "refused" | "conflict"} State */

const GATHER_MS = 300;
const RETRY_MS = 1500;
const PATIENCE_MS = 20_000;
const MOST_CHANGES = 5000;

export class Saver extends EventTarget {
  /** @type {State} */
  state = "saved";
  problem = "";
  /** Whether closing the tab now would lose nothing. */
  safe = true;
  /** @type {Version | null} the server's track, while it conflicts with this one */
  theirs = null;
  /** @type {Mark[]} Sent again unchanged until it is answered, so that the server can tell a repeat. */
  #sending = [];
  #timer = 0;
  #busy = false;

  /**
   * @param {import("./track.js").Track} track
   * @param {{target: number, draftKey: string, own: {annotator: number, revision: number}}} data
   */
  constructor(track, { target, draftKey, own: { annotator, revision } }) {
    super();
    this.track = track;
    this.url = (/** @type {string} */ path = "") => `/api/my-tracks/${target}/${path}?annotator=${annotator}`;
    this.revision = revision;
    /** What the server has at `revision`. A new track may show the reference, but is saved as nothing. */
    this.saved = revision ? track.marks : byFrame([], track.marks.length);
    this.drafts = new Drafts(draftKey);
    track.addEventListener("change", () => this.#changed());
    addEventListener("online", () => this.#send());
    addEventListener("beforeunload", (event) => this.safe || event.preventDefault());
    addEventListener("pagehide", () => this.#sendWhileLeaving());
    if (this.drafts.peekLeft()) this.#changed(false);
  }

  /** A last edit should reach the server even if this browser never comes back. The draft stays, in case it does not. */
  #sendWhileLeaving() {
    if (this.state !== "saving" || this.drafts.peekLeft() || !this.#gather()) return;
    const token = find(document, "[name=csrf-token]", HTMLMetaElement).content;
    const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
    const body = JSON.stringify({ revision: this.revision, changes: this.#sending });
    fetch(this.url("changes/"), { method: "POST", headers, body, keepalive: true }).catch(() => {});
  }

  /** Settles what the next save holds, and says whether there is anything. */
  #gather() {
    if (!this.#sending.length) this.#sending = changesBetween(this.saved, this.track.marks).slice(0, MOST_CHANGES);
    if (this.#sending.length) this.#writeDraft();
    return this.#sending.length > 0;
  }

  /** Saves now. Resolves to whether the server has everything. */
  async flush() {
    this.#changed();
    this.#send();
    while (this.state === "saving") await new Promise((resolve) => this.addEventListener("state", resolve, { once: true }));
    return this.state === "saved";
  }

  /** @param {number} [revision] by default the latest */
  async load(revision) {
    const answer = revision === 0 ? { revision, marks: [] } : await call("GET", this.url(revision ? `revisions/${revision}/` : ""));
    return { revision: /** @type {number} */ (answer.revision), marks: byFrame(answer.marks, this.saved.length) };
  }

  /** Call when the server has said that another tab saved since. */
  async meetConflict() {
    this.#compareWith(await this.load());
  }

  /** @param {Version} theirs */
  #compareWith(theirs) {
    if (!changesBetween(theirs.marks, this.track.marks).length) return this.#continueFrom(theirs, "mine");
    this.theirs = theirs;
    this.#setState("conflict");
  }

  /**
   * Neither choice loses the other version: theirs is in the history, and mine is one undo away.
   * @param {"mine" | "theirs"} keep
   */
  resolve(keep) {
    if (this.theirs) this.#continueFrom(this.theirs, keep);
  }

  /**
   * @param {Version} theirs
   * @param {"mine" | "theirs"} keep
   */
  #continueFrom(theirs, keep) {
    ({ revision: this.revision, marks: this.saved } = theirs);
    this.theirs = null;
    this.#sending = [];
    this.state = "saving";
    if (keep === "theirs") this.track.edit(this.saved, changesBetween(this.saved, this.track.marks)[0]?.frame ?? 0);
    this.#changed();
  }

  #changed(edited = true) {
    if (edited) this.#writeDraft();
    this.#setState(this.state === "saved" ? "saving" : this.state, this.problem);
    this.#timer ||= setTimeout(() => this.#send(), edited ? GATHER_MS : 0);
  }

  #writeDraft() {
    const later = changesBetween(withChanges(this.saved, this.#sending), this.track.marks);
    this.safe = this.drafts.write({ format: FORMAT, revision: this.revision, sending: this.#sending, later });
  }

  /**
   * @param {State} state
   * @param {string} problem
   */
  #setState(state, problem = "") {
    Object.assign(this, { state, problem });
    this.dispatchEvent(new Event("state"));
  }

  async #send() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (this.#busy || this.theirs || this.state === "saved") return;
    this.#busy = true;
    try {
      await this.#saveOnce().catch((error) => {
        if (error instanceof ApiError && error.status === 409) return this.meetConflict();
        throw error;
      });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // A refused save was not stored, so a later edit may mend it.
      if (error.status === 400) this.#sending = [];
      if (error.status === 401 || error.status === 403) this.#setState("signed-out");
      else this.#setState(error.status >= 400 && error.status < 500 ? "refused" : "offline", error.message);
    } finally {
      this.#busy = false;
    }
    this.#scheduleNext();
  }

  #scheduleNext() {
    if (this.state === "saved" || this.state === "conflict") return;
    this.#timer ||= setTimeout(() => this.#send(), this.state === "saving" ? GATHER_MS : RETRY_MS);
  }

  async #saveOnce() {
    const untouched = this.revision === 0 && !this.track.undoable.length;
    if (untouched || !this.#unsaved()) await this.#recoverDraft();
    if (this.#gather()) {
      const sent = call("POST", this.url("changes/"), { revision: this.revision, changes: this.#sending });
      // A network that has gone may leave a request hanging rather than failing.
      const silence = new Promise((_, reject) => setTimeout(reject, PATIENCE_MS, new ApiError(0, null)));
      const latest = (await Promise.race([sent, silence])).revision;
      this.saved = withChanges(this.saved, this.#sending);
      this.#sending = [];
      this.revision += 1;
      this.#writeDraft();
      if (latest !== this.revision) {
        // Another tab has built on this save. That conflicts only with edits made here since.
        const theirs = await this.load();
        return this.#unsaved() ? this.#compareWith(theirs) : this.#continueFrom(theirs, "theirs");
      }
    }
    this.#setState(this.#unsaved() || this.drafts.peekLeft() ? "saving" : "saved");
  }

  #unsaved() {
    return this.#sending.length > 0 || changesBetween(this.saved, this.track.marks).length > 0;
  }

  /** Takes over where a closed tab left off. If the track has moved on since, saving will meet a conflict. */
  async #recoverDraft() {
    const draft = this.drafts.peekLeft();
    if (!draft) return;
    const before = this.track.marks;
    // A restored backup may lack the draft's revision; the edits then go on top of the track as it is.
    const base = draft.revision < this.revision ? await this.load(draft.revision) : { revision: this.revision, marks: this.saved };
    if (this.track.marks !== before) return;
    ({ revision: this.revision, marks: this.saved } = base);
    this.#sending = draft.sending;
    const changes = [...draft.sending, ...draft.later];
    this.track.edit(withChanges(base.marks, changes), changes[0].frame);
    if (this.safe) this.drafts.dropLeft();
    else this.drafts.left.shift();
    this.dispatchEvent(new Event("recovered"));
  }
}
