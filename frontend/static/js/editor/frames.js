/** Fetches a scan's frames ahead of need, and keeps a bounded number of them in memory only. */
import { ApiError } from "../api.js";
import { clamp } from "./boxes.js";

const FILE_BYTES = 32e6;
const BITMAP_BYTES = 60e6;
const MOST_AHEAD = 90;
const REST_AFTER_JUMP_MS = 40;
const PATIENCE_MS = 30_000;
const NEARLY_ALL = 0.7;

export class Frames {
  /** @type {Map<number, ArrayBuffer>} not Blobs, which a browser may move to its disk */
  #files = new Map();
  /** @type {Map<number, {file: Promise<ArrayBuffer>, stop: AbortController, nearlyDone?: boolean}>} */
  #fetching = new Map();
  /** @type {Map<number, Promise<ImageBitmap>>} */
  #bitmaps = new Map();
  /** @type {number[]} the frames worth having, the most urgent first */
  #plan = [];
  #fileSize = 0;
  /** @type {number | undefined} the frame just jumped to; someone dragging the timeline will jump again */
  #restingAt;
  #sparing = false;

  /** @param {import("./marks.js").Scan} scan */
  constructor(scan) {
    this.scan = scan;
    this.bitmapsKept = clamp(Math.floor(BITMAP_BYTES / (scan.width * scan.height * 4)), 3, 8);
  }

  /**
   * The bitmap is closed by a later call, so draw it at once.
   * @param {number} frame
   * @param {number} stride how the viewer got here, which is how they will probably go on
   * @returns {Promise<ImageBitmap>}
   */
  get(frame, stride) {
    const jumped = this.#plan.length > 0 && !this.#plan.includes(frame);
    this.#plan = this.#planAround(frame, stride);
    const urgent = this.#plan.slice(0, this.bitmapsKept);
    for (const [other, bitmap] of this.#bitmaps) {
      if (urgent.includes(other)) continue;
      this.#bitmaps.delete(other);
      bitmap.then((unused) => unused.close(), () => {});
    }
    // On a slow link, a frame that is no longer needed would delay the one that is.
    const waiting = !this.#files.has(frame) && !this.#fetching.has(frame);
    for (const [other, { stop }] of this.#fetching) {
      if (!waiting || urgent.includes(other)) continue;
      this.#fetching.delete(other);
      stop.abort();
    }
    this.#restingAt = jumped ? frame : undefined;
    const goOn = () => {
      if (this.#restingAt === frame) this.#restingAt = undefined;
      this.#prefetch();
    };
    const bitmap = this.#bitmap(frame);
    bitmap.then(() => setTimeout(goOn, jumped ? REST_AFTER_JUMP_MS : 0), () => {});
    return bitmap;
  }

  /** While set, only the nearest frames are fetched ahead, which leaves the processors to other work. */
  set sparing(/** @type {boolean} */ sparing) {
    this.#sparing = sparing;
    this.#prefetch();
  }

  get #filesKept() {
    return Math.max(this.bitmapsKept, Math.floor(FILE_BYTES / (this.#fileSize || FILE_BYTES)));
  }

  /**
   * @param {number} frame
   * @param {number} stride
   */
  #planAround(frame, stride) {
    const way = Math.sign(stride);
    const plan = new Set([frame, frame + stride, frame + way, frame + 2 * stride, frame - way]);
    for (let step = 2; step < Math.min(MOST_AHEAD, this.#filesKept / 2); step++) {
      plan.add(frame + way * step);
      if (step % 4 === 0) plan.add(frame - (way * step) / 4 - way);
    }
    return [...plan].filter((other) => other >= 0 && other < this.scan.frames);
  }

  #prefetch() {
    if (this.#restingAt !== undefined) return;
    const urgent = this.#plan.slice(0, this.bitmapsKept);
    for (const frame of urgent) {
      if (this.#files.has(frame)) this.#bitmap(frame).catch(() => {});
    }
    // A frame is asked for as the one before it ends, so that a slow link is neither shared nor idle.
    const coming = [...this.#fetching.values()];
    if (coming.length > 1 || coming.some(({ nearlyDone }) => !nearlyDone)) return;
    const next = (this.#sparing ? urgent : this.#plan).find((frame) => !this.#files.has(frame) && !this.#fetching.has(frame));
    if (next !== undefined) this.#file(next).catch(() => {});
  }

  /** @param {number} frame */
  #bitmap(frame) {
    const known = this.#bitmaps.get(frame);
    if (known) return known;
    const bitmap = this.#file(frame).then((file) => createImageBitmap(new Blob([file]), { colorSpaceConversion: "none" }));
    this.#bitmaps.set(frame, bitmap);
    bitmap.catch(() => this.#bitmaps.get(frame) === bitmap && this.#bitmaps.delete(frame));
    return bitmap;
  }

  /** @param {number} frame */
  async #file(frame) {
    const known = this.#files.get(frame) ?? this.#fetching.get(frame)?.file;
    if (known) return known;
    const stop = new AbortController();
    const file = this.#fetch(frame, AbortSignal.any([stop.signal, AbortSignal.timeout(PATIENCE_MS)]));
    this.#fetching.set(frame, { file, stop });
    try {
      this.#keep(frame, await file);
    } finally {
      if (!stop.signal.aborted) this.#fetching.delete(frame);
    }
    this.#prefetch();
    return file;
  }

  /**
   * @param {number} frame
   * @param {AbortSignal} signal
   */
  async #fetch(frame, signal) {
    let status = 0;
    try {
      const response = await fetch(`/api/scans/${this.scan.id}/frames/${frame}/`, { signal });
      if (response.ok) return await this.#receive(frame, response);
      status = response.status;
    } catch {
      // Reported below, as a server that did not answer.
    }
    throw new ApiError(status, null);
  }

  /**
   * @param {number} frame
   * @param {Response} response
   */
  #receive(frame, response) {
    const [fetching, size] = [this.#fetching.get(frame), Number(response.headers.get("Content-Length"))];
    let received = 0;
    const counting = new TransformStream({
      transform: (part, controller) => {
        controller.enqueue(part);
        received += part.length;
        if (!fetching || received < NEARLY_ALL * size || received >= size) return;
        fetching.nearlyDone = true;
        this.#prefetch();
      },
    });
    return new Response(response.body?.pipeThrough(counting)).arrayBuffer();
  }

  /**
   * @param {number} frame
   * @param {ArrayBuffer} file
   */
  #keep(frame, file) {
    this.#fileSize = Math.max(this.#fileSize, file.byteLength);
    this.#files.set(frame, file);
    for (const oldest of this.#files.keys()) {
      if (this.#files.size <= this.#filesKept) break;
      if (!this.#plan.includes(oldest)) this.#files.delete(oldest);
    }
  }
}
