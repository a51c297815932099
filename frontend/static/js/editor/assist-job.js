/** One request to the tracker, and its answer as it grows. */
import { call } from "../api.js";

const QUICKEST_POLL_MS = 30;
const SLOWEST_POLL_MS = 1000;

export class AssistJob {
  /** @type {import("./marks.js").Mark[]} */
  marks = [];
  status = "queued";
  progress = 0;
  #began = performance.now();
  #url;

  /**
   * @param {number} target
   * @param {import("./stretches.js").Stretch} stretch
   */
  constructor(target, stretch) {
    this.#url = call("POST", "/api/assists/", { target, ...stretch }).then(({ id }) => `/api/assists/${id}/`);
  }

  get done() {
    return this.status === "done";
  }

  /** Waits a moment, longer as the job gets older, and asks how it is going. */
  async poll() {
    const url = await this.#url;
    const pause = Math.min(QUICKEST_POLL_MS + (performance.now() - this.#began) / 20, SLOWEST_POLL_MS);
    await new Promise((resolve) => setTimeout(resolve, pause));
    const { status, progress, marks, error } = await call("GET", url);
    if (error) throw new Error(`The assist failed: ${error}`);
    Object.assign(this, { status, progress, marks });
  }

  /** Frees the worker. If the request is lost, the job only runs to its end. */
  cancel() {
    if (!this.done) this.#url.then((url) => call("DELETE", url)).catch(() => {});
  }
}
