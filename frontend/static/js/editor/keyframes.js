/** Edits to keyframes, and what each does to the frames on either side. Nothing here touches the page. */
import { fitted, mapBox } from "./boxes.js";
import { isKey, nearestKey } from "./marks.js";

/** @typedef {import("./marks.js").Box} Box */
/** @typedef {import("./marks.js").Mark} Mark */
/** @typedef {import("./marks.js").Marks} Marks */
/** @typedef {{width: number, height: number, guided: boolean}} Rules `guided` asks the assist to redo what changes */

/**
 * @param {Mark} mark
 * @param {boolean} provisional
 * @returns {Mark}
 */
export function flagged(mark, provisional) {
  const { provisional: _, ...rest } = mark;
  return provisional ? { ...rest, provisional } : rest;
}

/**
 * Whether an absence has begun on or before this frame, and has not been ended.
 * @param {Marks} marks
 * @param {number} frame
 */
export function inAbsence(marks, frame) {
  const key = marks[nearestKey(marks, frame + 1, -1)];
  return Boolean(key && !key.box && !key.ends_absence);
}

/**
 * Gives a box to every frame between `left` and `right` that lacks one, from the nearest boxes.
 * @param {(Mark | null)[]} marks
 * @param {number} left
 * @param {number} right
 * @param {Rules} rules
 */
function interpolate(marks, left, right, rules) {
  for (let from = left, to = left + 1; to <= right; to++) {
    if (to < right && !marks[to]) continue;
    const start = marks[from]?.box ?? marks[to]?.box;
    const end = marks[to]?.box ?? start;
    for (let frame = from + 1; start && end && frame < to; frame++) {
      const share = (frame - from) / (to - from);
      const box = fitted(mapBox(start, (side, index) => side + (end[index] - side) * share), rules);
      marks[frame] = flagged({ frame, label: "visible", origin: "interpolated", box }, rules.guided);
    }
    from = to;
  }
}

/**
 * Redoes the frames between two neighbouring keyframes; either may lie just outside the scan.
 * @param {(Mark | null)[]} marks
 * @param {number} left
 * @param {number} right
 * @param {Rules} rules
 * @param {(box: Box, frame: number) => Box} adjust applied to the boxes that a tracker made
 */
function refresh(marks, left, right, rules, adjust = (box) => box) {
  const closed = left >= 0 && right < marks.length;
  const absent = inAbsence(marks, left);
  const anchored = Boolean(marks[left]?.box || marks[right]?.box);
  for (let frame = left + 1; frame < right; frame++) {
    const old = marks[frame];
    if (absent) marks[frame] = closed ? { frame, label: "absent", origin: "interpolated" } : null;
    else if (!old?.box || (closed && (old.origin !== "assisted" || !anchored))) marks[frame] = null;
    else marks[frame] = flagged({ ...old, box: fitted(adjust(old.box, frame), rules) }, rules.guided && anchored);
  }
  if (closed && !absent) interpolate(marks, left, right, rules);
}

/**
 * @param {Marks} marks
 * @param {Mark} key
 * @param {Rules} rules
 * @returns {Marks}
 */
function withKey(marks, key, rules) {
  const { frame, box: after } = key;
  const before = marks[frame]?.box;
  const changed = marks.with(frame, key);
  for (const other of [nearestKey(marks, frame, -1), nearestKey(marks, frame, 1)]) {
    // Assisted boxes take a share of the correction at once, which is close to what the assist will answer.
    const share = (/** @type {number} */ at) => (marks[other]?.box ? (at - other) / (frame - other) : 1);
    refresh(changed, Math.min(frame, other), Math.max(frame, other), rules, (box, at) =>
      before && after ? mapBox(box, (side, index) => side + (after[index] - before[index]) * share(at)) : box,
    );
  }
  return changed;
}

/**
 * @param {Marks} marks
 * @param {number} frame
 * @param {Box} box
 * @param {Rules} rules
 */
export function withBox(marks, frame, box, rules) {
  // A box inside an absence ends it, so a later end has nothing left to end.
  const open = inAbsence(marks, frame) ? withoutLaterEnd(marks, frame) : marks;
  return withKey(open, { frame, label: "visible", origin: "drawn", box }, rules);
}

/**
 * @param {Marks} marks
 * @param {number} frame
 */
function withoutLaterEnd(marks, frame) {
  const next = nearestKey(marks, frame, 1);
  return marks[next]?.ends_absence ? marks.with(next, null) : marks;
}

/**
 * Starts an absence on this frame, or makes it the last frame of the one that has begun.
 * @param {Marks} marks
 * @param {number} frame
 * @param {Rules} rules
 */
export function withAbsenceToggled(marks, frame, rules) {
  /** @type {Mark} */
  const key = { frame, label: "absent", origin: "drawn" };
  if (!inAbsence(marks, frame)) return withKey(marks, key, rules);
  return withKey(withoutLaterEnd(marks, frame), { ...key, ends_absence: true }, rules);
}

/**
 * Makes what this frame shows a keyframe. An unlabelled frame takes the nearest box, or the absence.
 * @param {Marks} marks
 * @param {number} frame
 * @param {Rules} rules
 */
export function withPinned(marks, frame, rules) {
  if (inAbsence(marks, frame)) return withKey(marks, { frame, label: "absent", origin: "drawn" }, rules);
  const box = marks[frame]?.box ?? suggestedBox(marks, frame);
  return box ? withBox(marks, frame, box, rules) : marks;
}

/**
 * The box to start from on an unlabelled frame. It is no label until the expert takes it.
 * @param {Marks} marks
 * @param {number} frame
 */
export function suggestedBox(marks, frame) {
  if (marks[frame] || inAbsence(marks, frame)) return undefined;
  return (marks.findLast((mark, at) => at < frame && mark?.box) ?? marks.find((mark) => mark?.box))?.box;
}

/**
 * @param {Marks} marks
 * @param {number} frame
 * @param {Rules} rules
 * @returns {Marks}
 */
export function withoutKey(marks, frame, rules) {
  if (!isKey(marks[frame])) return marks;
  const [left, right] = [nearestKey(marks, frame, -1), nearestKey(marks, frame, 1)];
  const changed = [...marks];
  if (right === marks.length && marks[frame + 1]?.box) {
    // Boxes that the tracker carried on past this keyframe stay.
    changed[frame] = null;
    if (marks[frame - 1]?.box) interpolate(changed, frame - 1, frame + 1, rules);
  } else changed.fill(null, left + 1, right);
  refresh(changed, left, right, rules);
  return changed;
}
