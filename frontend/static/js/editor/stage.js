/** The canvas that shows the picture and its boxes, at some zoom. It knows nothing of frames or tracks. */
import { clamp } from "./boxes.js";
import { COLOURS, freshContext } from "./canvas.js";
import { Picture } from "./picture.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{box: import("./marks.js").Box, colour: string, dash: number[], handles?: boolean}} Outline */

const MOST_ZOOM = 24;
const BAR_LENGTHS_MM = [50, 20, 10, 5, 2, 1, 0.5, 0.2, 0.1];

export class Stage {
  zoom = 1;
  boxesHidden = false;
  /** @type {() => Outline[]} */
  outlines = () => [];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./marks.js").Scan} scan
   */
  constructor(canvas, scan) {
    this.canvas = canvas;
    this.scan = scan;
    this.picture = new Picture(scan);
    /** The point of the picture that is in the middle of the canvas. */
    this.centre = { x: scan.width / 2, y: scan.height / 2 };
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  /** CSS pixels to a pixel of the picture, which need not be square. */
  get scale() {
    const { width, height, pixelAspect } = this.scan;
    const y = this.zoom * Math.min(this.canvas.clientWidth / (width * pixelAspect), this.canvas.clientHeight / height);
    return { x: y * pixelAspect, y };
  }

  /** Where the picture's top-left corner is on the canvas. */
  get corner() {
    const { canvas, centre, scale } = this;
    return { x: canvas.clientWidth / 2 - centre.x * scale.x, y: canvas.clientHeight / 2 - centre.y * scale.y };
  }

  /**
   * @param {{clientX: number, clientY: number}} pointer
   * @returns {Point} in the picture's pixels
   */
  pointAt({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const { corner, scale } = this;
    return { x: (clientX - left - corner.x) / scale.x, y: (clientY - top - corner.y) / scale.y };
  }

  /**
   * Zooms, and pans so that `point` of the picture lies under `pointer`.
   * @param {number} zoom
   * @param {Point} [point]
   * @param {{clientX: number, clientY: number}} [pointer]
   */
  look(zoom, point, pointer) {
    this.zoom = clamp(zoom, 1, MOST_ZOOM);
    if (point && pointer) {
      const under = this.pointAt(pointer);
      this.centre = { x: this.centre.x + point.x - under.x, y: this.centre.y + point.y - under.y };
    }
    // The picture never leaves more of the canvas empty than it must.
    const within = (/** @type {number} */ at, /** @type {number} */ length, /** @type {number} */ room) => {
      const half = Math.min(length, room) / 2;
      return clamp(at, half, length - half);
    };
    this.centre = {
      x: within(this.centre.x, this.scan.width, this.canvas.clientWidth / this.scale.x),
      y: within(this.centre.y, this.scan.height, this.canvas.clientHeight / this.scale.y),
    };
    this.draw();
  }

  draw() {
    const { context, height } = freshContext(this.canvas);
    const { corner, scale, scan } = this;
    context.drawImage(this.picture.image, corner.x, corner.y, scan.width * scale.x, scan.height * scale.y);
    for (const outline of this.boxesHidden ? [] : this.outlines()) this.#drawOutline(context, outline);
    if (scan.mmPerPx) drawScaleBar(context, height, scale.x / scan.mmPerPx[0]);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Outline} outline
   */
  #drawOutline(context, { box, colour, dash, handles }) {
    const { corner, scale } = this;
    const [x, y, w, h] = [corner.x + box[0] * scale.x, corner.y + box[1] * scale.y, box[2] * scale.x, box[3] * scale.y];
    context.setLineDash(dash);
    // A dark edge keeps the line visible on bright tissue.
    Object.assign(context, { strokeStyle: "#0008", lineWidth: 3 }).strokeRect(x, y, w, h);
    Object.assign(context, { strokeStyle: colour, lineWidth: 1.5 }).strokeRect(x, y, w, h);
    if (!handles) return;
    context.fillStyle = colour;
    for (const left of [x, x + w]) for (const top of [y, y + h]) context.fillRect(left - 3, top - 3, 6, 6);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} height
 * @param {number} pixelsPerMm
 */
function drawScaleBar(context, height, pixelsPerMm) {
  const mm = BAR_LENGTHS_MM.find((length) => length * pixelsPerMm <= 160);
  if (!mm) return;
  const length = mm * pixelsPerMm;
  context.fillStyle = "#000a";
  context.fillRect(8, height - 42, Math.max(length, 48) + 16, 34);
  context.fillStyle = COLOURS.text;
  context.fillRect(16, height - 18, length, 3);
  context.fillText(`${mm} mm`, 16, height - 24);
}
