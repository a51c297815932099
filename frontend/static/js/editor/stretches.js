/** The runs of frames between keyframes, as the assist sees them. */
import { isKey, nearestKey } from "./marks.js";

/** @typedef {import("./marks.js").Box} Box */
/** @typedef {import("./marks.js").Marks} Marks */
/**
 * An end that has a box is a keyframe, and is included; the other kind of end is a frame to fill.
 * @typedef {{first: number, last: number, first_box: Box | null, last_box: Box | null}} Stretch
 */

/**
 * @param {Marks} marks
 * @param {number} frame one that has a box and is no keyframe
 * @returns {Stretch}
 */
export function stretchAround(marks, frame) {
  const [left, right] = [nearestKey(marks, frame, -1), nearestKey(marks, frame, 1)];
  const first = marks.findIndex((mark, at) => at >= left && mark?.box);
  const last = marks.findLastIndex((mark, at) => at <= right && mark?.box);
  return { first, last, first_box: marks[left]?.box ?? null, last_box: marks[right]?.box ?? null };
}

/**
 * Whether an answer for this stretch, asked for with `before`, still fits `now`.
 * @param {Marks} before
 * @param {Marks} now
 * @param {Stretch} stretch
 */
export function isUnchanged(before, now, { first, last }) {
  return before.slice(first, last + 1).every((mark, offset) => mark === now[first + offset]);
}

const UNSURE_ABOVE = 0.3;

/** @param {import("./marks.js").Mark | null} mark */
export function isUnsure(mark) {
  return (mark?.doubt ?? 0) > UNSURE_ABOVE;
}

/**
 * The most doubted frame of each stretch, the worst first.
 * @param {Marks} marks
 */
export function doubtedFrames(marks) {
  /** @type {Map<number, {frame: number, doubt: number}>} by the keyframe before */
  const worst = new Map();
  let key = -1;
  for (const mark of marks) {
    if (mark && isKey(mark)) key = mark.frame;
    else if (mark?.doubt !== undefined && mark.doubt > (worst.get(key)?.doubt ?? -1)) {
      worst.set(key, { frame: mark.frame, doubt: mark.doubt });
    }
  }
  return [...worst.values()].sort((one, other) => other.doubt - one.doubt).map(({ frame }) => frame);
}
