/** Drawing, moving and resizing the box of the frame that is shown. */
import { boxBetween, moved } from "./boxes.js";
import { suggestedBox } from "./keyframes.js";

/** @typedef {import("./marks.js").Box} Box */
/** @typedef {import("./stage.js").Point} Point */

const SMALLEST_NEW_SIDE = 2;

export class BoxTool {
  /** @type {Box | null} the box under the pointer, until it is let go */
  dragged = null;
  /** Makes the next drag draw a new box, even from inside the old one. */
  redrawing = false;

  /**
   * @param {import("./viewer.js").Viewer} viewer
   * @param {import("./track.js").Track} track
   * @param {(box: Box) => void} onDone
   */
  constructor(viewer, track, onDone) {
    this.viewer = viewer;
    this.track = track;
    this.onDone = onDone;
  }

  /**
   * The box under the point, and which of its sides: -1 is left or top, 1 is right or bottom, 0 neither.
   * @param {Point} point
   * @param {number} reach
   */
  #grip(point, reach) {
    const [{ marks }, frame] = [this.track, this.viewer.player.shown];
    const box = marks[frame]?.box ?? suggestedBox(marks, frame);
    if (!box || this.redrawing || this.viewer.stage.boxesHidden) return null;
    const across = sideAt(point.x - box[0], box[2], reach);
    const down = sideAt(point.y - box[1], box[3], reach);
    if (across === null || down === null) return null;
    // A suggested box only moves, so that a new one can be drawn from near its corner.
    return marks[frame] || !(across || down) ? { box, across, down } : null;
  }

  /** @type {import("./gestures.js").Tool["cursor"]} */
  cursor(point, reach) {
    const grip = this.#grip(point, reach);
    if (!grip) return "crosshair";
    const compass = ["n", "", "s"][grip.down + 1] + ["w", "", "e"][grip.across + 1];
    return compass ? `${compass}-resize` : "move";
  }

  /** @type {import("./gestures.js").Tool["begin"]} */
  begin(from, reach) {
    const { player, scan } = this.viewer;
    if (player.shown < 0) return null;
    player.stop();
    player.held = true;
    const grip = this.#grip(from, reach);
    const release = () => {
      this.dragged = null;
      player.held = false;
      this.viewer.stage.draw();
    };
    return {
      move: (to) => {
        this.dragged = grip ? dragged(grip, to.x - from.x, to.y - from.y, scan) : boxBetween([from.x, from.y, to.x, to.y], scan);
        this.viewer.hideBoxes(false);
      },
      end: () => {
        const box = this.dragged;
        this.redrawing = false;
        release();
        if (box && (grip || Math.min(box[2], box[3]) >= SMALLEST_NEW_SIDE)) this.onDone(box);
      },
      cancel: release,
    };
  }
}

/**
 * @param {number} at from the start of the box
 * @param {number} length
 * @param {number} reach
 */
function sideAt(at, length, reach) {
  if (at < -reach || at > length + reach) return null;
  // The middle of a small box still moves it.
  const inside = Math.min(reach, length / 4);
  if (at < inside) return -1;
  return at > length - inside ? 1 : 0;
}

/**
 * @param {{box: Box, across: number, down: number}} grip
 * @param {number} dx
 * @param {number} dy
 * @param {import("./boxes.js").Size} size
 */
function dragged({ box, across, down }, dx, dy, size) {
  if (!across && !down) return moved(box, dx, dy, size);
  const [x, y, w, h] = box;
  const corners = [x, y, x + w, y + h];
  if (across) corners[across + 1] += dx;
  if (down) corners[down + 2] += dy;
  return boxBetween(corners, size);
}
