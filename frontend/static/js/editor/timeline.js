/** A strip with a place for every frame, which shows where the viewer is and takes them elsewhere. */
import { clamp } from "./boxes.js";
import { COLOURS, FONT, freshContext } from "./canvas.js";
import { isKey } from "./marks.js";
import { isUnsure } from "./stretches.js";

/** @typedef {{context: CanvasRenderingContext2D, left: (frame: number) => number, height: number}} Surface */

const MARGIN = 8;
const NUMBERED_EVERY = [1, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000];
const LEAST_NUMBER_GAP = 80;

export class Timeline {
  /**
   * @param {HTMLCanvasElement} canvas its next sibling is the playhead
   * @param {import("./player.js").Player} player
   * @param {(surface: Surface) => void} paint
   */
  constructor(canvas, player, paint) {
    this.canvas = canvas;
    this.player = player;
    this.paint = paint;
    const { frames } = player.scan;
    const seek = (/** @type {PointerEvent} */ event) =>
      player.go(clamp(Math.floor(((event.offsetX - MARGIN) / (canvas.clientWidth - 2 * MARGIN)) * frames), 0, frames - 1));
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      seek(event);
    };
    // While a frame is on its way, asking for others would keep any from arriving.
    canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && !player.waiting && seek(event);
    canvas.onpointerup = (event) => canvas.hasPointerCapture(event.pointerId) && seek(event);
    const playhead = /** @type {HTMLElement} */ (canvas.nextElementSibling);
    player.addEventListener("show", () => {
      playhead.style.left = `calc(${MARGIN}px + (100% - ${2 * MARGIN}px) * ${(player.shown + 0.5) / frames})`;
    });
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  draw() {
    const { context, width, height } = freshContext(this.canvas);
    const perFrame = (width - 2 * MARGIN) / this.player.scan.frames;
    this.paint({ context, left: (frame) => MARGIN + frame * perFrame, height });
  }
}

/**
 * Frame numbers along the bottom edge.
 * @param {Surface} surface
 * @param {number} frames
 */
export function paintNumbers({ context, left, height }, frames) {
  const every = NUMBERED_EVERY.find((step) => left(step) - left(0) >= LEAST_NUMBER_GAP) ?? frames;
  Object.assign(context, { fillStyle: COLOURS.muted, font: FONT.replace("13px", "11px"), textAlign: "left" });
  for (let frame = 0; frame < frames && left(frame + 0.5) < left(frames) - 32; frame += every) {
    context.fillRect(left(frame + 0.5) - 0.5, height - 12, 1, 10);
    context.fillText(String(frame), left(frame + 0.5) + 4, height - 2);
  }
}

/**
 * A ridge that rises from `base` where the assist is unsure.
 * @param {Surface} surface
 * @param {import("./marks.js").Marks} marks
 * @param {number} base
 */
export function paintDoubts({ context, left }, marks, base) {
  context.fillStyle = COLOURS.doubted;
  for (const mark of marks) {
    if (!mark?.doubt || !isUnsure(mark)) continue;
    context.fillRect(left(mark.frame), base, Math.max(left(1) - left(0), 1), -base * mark.doubt);
  }
}

/** @param {import("./marks.js").Mark | null} mark */
export function kindOf(mark) {
  if (!mark) return "unlabelled";
  if (!mark.box) return "absent";
  return mark.origin === undefined || mark.origin === "none" ? "imported" : mark.origin;
}

/**
 * Each kind has its own shape as well as its own colour; editor.css repeats them in the legend.
 * @param {Surface} surface
 * @param {import("./marks.js").Marks} marks
 * @param {number} middle
 */
export function paintMarks({ context, left }, marks, middle) {
  context.fillStyle = COLOURS.line;
  context.fillRect(left(0), middle - 0.5, left(marks.length) - left(0), 1);
  for (let first = 0, next = 1; first < marks.length; first = next++) {
    const kind = kindOf(marks[first]);
    while (next < marks.length && kindOf(marks[next]) === kind) next++;
    if (kind === "unlabelled") continue;
    const [x, width] = [left(first), Math.max(left(next) - left(first), 1)];
    const thickness = { drawn: 4, interpolated: 4, assisted: 10, imported: 16, absent: 16 }[kind];
    context.fillStyle = COLOURS[kind];
    if (kind !== "absent") context.fillRect(x, middle - thickness / 2, width, thickness);
    else for (let at = 0; at < width; at += 5) context.fillRect(x + at, middle - thickness / 2, 1.5, thickness);
  }
  let lastX = -Infinity;
  for (const mark of marks) {
    if (!mark || mark.origin !== "drawn" || !isKey(mark)) continue;
    const x = left(mark.frame + 0.5);
    if (x - lastX < 2) continue;
    lastX = x;
    const diamond = new Path2D(`M${x} ${middle - 8}l6 8l-6 8l-6 -8z`);
    Object.assign(context, { fillStyle: mark.box ? COLOURS.drawn : COLOURS.absent, strokeStyle: "#000", lineWidth: 1 });
    context.fill(diamond);
    context.stroke(diamond);
  }
}
