/** What a track says about each frame. Marks and lists of them are never changed, only replaced. */

/**
 * @typedef {[x: number, y: number, w: number, h: number]} Box in pixels, from the frame's top-left corner
 *
 * @typedef {object} Mark
 * @property {number} frame
 * @property {"visible" | "absent" | "unlabelled"} label
 * @property {"none" | "drawn" | "interpolated" | "assisted" | "imported"} [origin]
 * @property {Box} [box]
 * @property {string[]} [assisted_by]
 * @property {number} [doubt]
 * @property {boolean} [provisional] the assist is to fill this frame again
 * @property {boolean} [ends_absence]
 *
 * @typedef {readonly (Mark | null)[]} Marks one for each frame; null where it is unlabelled
 *
 * @typedef {object} Scan
 * @property {number} id
 * @property {number} frames
 * @property {number} width
 * @property {number} height
 * @property {number} pixelAspect a pixel's width over its height
 * @property {number[] | null} times
 * @property {[number, number] | null} mmPerPx
 */

/**
 * Whether nothing but the expert may change this frame.
 * @param {Mark | null | undefined} mark
 */
export function isKey(mark) {
  if (mark?.ends_absence) return true;
  if (!mark || mark.origin === "interpolated") return false;
  return mark.origin !== "assisted" || !mark.box;
}

/**
 * The nearest keyframe in a direction; without one, the frame just outside the scan.
 * @param {Marks} marks
 * @param {number} frame
 * @param {1 | -1} direction
 */
export function nearestKey(marks, frame, direction) {
  let other = frame + direction;
  while (other >= 0 && other < marks.length && !isKey(marks[other])) other += direction;
  return other;
}

/**
 * @param {Marks} marks
 * @param {Iterable<Mark>} changes
 * @returns {Marks}
 */
export function withChanges(marks, changes) {
  const changed = [...marks];
  for (const mark of changes) changed[mark.frame] = mark.label === "unlabelled" ? null : mark;
  return changed;
}

/**
 * @param {Iterable<Mark>} list as the API gives it
 * @param {number} frames
 */
export function byFrame(list, frames) {
  return withChanges(Array(frames).fill(null), list);
}

/** @param {Mark | null} mark */
function contentOf(mark) {
  return mark && JSON.stringify(mark, Object.keys(mark).sort());
}

/**
 * @param {Marks} before
 * @param {Marks} after
 * @returns {Mark[]}
 */
export function changesBetween(before, after) {
  /** @type {Mark[]} */
  const changes = [];
  after.forEach((mark, frame) => {
    if (mark === before[frame] || contentOf(mark) === contentOf(before[frame])) return;
    changes.push(mark ?? { frame, label: "unlabelled" });
  });
  return changes;
}

/**
 * A mark in a few words.
 * @param {Mark | null} mark
 */
export function describe(mark) {
  if (!mark) return "Unlabelled";
  if (!mark.box) return "Absent";
  if (mark.provisional) return "Being filled";
  if (mark.origin === "assisted") return mark.assisted_by ? `Assisted by ${mark.assisted_by.join(", ")}` : "Assisted";
  if (mark.origin === "interpolated") return "Interpolated";
  return mark.origin === "drawn" ? "Keyframe" : "Imported";
}
