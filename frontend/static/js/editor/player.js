/**
 * Decides which frame is shown. `shown` changes only in the step that paints the picture, and then
 * "show" is sent; "state" is sent when playing or waiting starts or stops.
 */
import { clamp } from "./boxes.js";
import { Frames } from "./frames.js";

const USUAL_SECONDS = 1 / 20;
const LONGEST_STRIDE = 10;

export class Player extends EventTarget {
  /** -1 until the first picture has come. */
  shown = -1;
  wanted = -1;
  playing = false;
  speed = 1;
  /** While a box is being dragged, the frame under it must stay. */
  held = false;
  /** Every request takes a turn, and one that has lost its turn shows nothing. */
  #turn = 0;

  /**
   * @param {import("./marks.js").Scan} scan
   * @param {(bitmap: ImageBitmap) => void} setPicture
   * @param {(error: unknown) => void} onError
   */
  constructor(scan, setPicture, onError) {
    super();
    this.scan = scan;
    this.frames = new Frames(scan);
    this.setPicture = setPicture;
    this.onError = onError;
  }

  get waiting() {
    return this.wanted !== this.shown;
  }

  /** Stays on the frame that is shown, whatever was asked for. */
  stop() {
    if (this.shown >= 0) this.#takeTurn(this.shown, false);
  }

  /** @param {number} frame */
  async go(frame) {
    if (this.held) return;
    const wanted = clamp(frame, 0, this.scan.frames - 1);
    const stride = wanted - this.wanted;
    const turn = this.#takeTurn(wanted, false);
    try {
      const bitmap = await this.frames.get(wanted, Math.abs(stride) <= LONGEST_STRIDE ? stride || 1 : 1);
      if (turn === this.#turn) this.#show(wanted, bitmap);
    } catch (error) {
      this.#fail(turn, error);
    }
  }

  /**
   * Shows every frame up to `last` at its own time. A late frame is waited for, never skipped.
   * @param {number} last
   * @param {(frame: number) => Promise<() => void>} [prepare] gives what to do just before a frame is shown
   */
  async play(last = this.scan.frames - 1, prepare) {
    if (this.held || this.shown < 0) return;
    const turn = this.#takeTurn(this.shown, true);
    let due = performance.now();
    try {
      for (let frame = this.shown + 1; frame <= last; frame++) {
        const ready = await this.#unlessInterrupted(Promise.all([this.frames.get(frame, 1), prepare?.(frame)]));
        if (!ready) return;
        const [bitmap, beforeShowing] = ready;
        const interval = (1000 * this.#secondsBefore(frame)) / this.speed;
        due = Math.max(due + interval, performance.now() - interval);
        // The screen refreshes about every 16 ms; take the refresh nearest to the frame's time.
        do await new Promise(requestAnimationFrame);
        while (performance.now() < due - 8 && turn === this.#turn);
        if (turn !== this.#turn) return;
        beforeShowing?.();
        this.#show(frame, bitmap);
      }
      this.stop();
    } catch (error) {
      this.#fail(turn, error);
    }
  }

  /**
   * @template T
   * @param {Promise<T>} waiting
   * @returns {Promise<T | null>} null as soon as another request takes its turn
   */
  #unlessInterrupted(waiting) {
    return new Promise((resolve, reject) => {
      const interrupt = () => resolve(null);
      this.addEventListener("state", interrupt);
      waiting.then(resolve, reject).finally(() => this.removeEventListener("state", interrupt));
    });
  }

  /** @param {number} frame */
  #secondsBefore(frame) {
    const { times } = this.scan;
    return times ? times[frame] - times[frame - 1] : USUAL_SECONDS;
  }

  /**
   * @param {number} wanted
   * @param {boolean} playing
   */
  #takeTurn(wanted, playing) {
    Object.assign(this, { wanted, playing });
    this.dispatchEvent(new Event("state"));
    return ++this.#turn;
  }

  /**
   * @param {number} frame
   * @param {ImageBitmap} bitmap
   */
  #show(frame, bitmap) {
    this.setPicture(bitmap);
    this.shown = this.wanted = frame;
    this.dispatchEvent(new Event("show"));
  }

  /**
   * @param {number} turn
   * @param {unknown} error
   */
  #fail(turn, error) {
    if (turn !== this.#turn) return;
    this.stop();
    this.onError(error);
  }
}
