/** Arithmetic on boxes. */

/** @typedef {import("./marks.js").Box} Box */
/** @typedef {{width: number, height: number}} Size */

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * @param {Box} box
 * @param {(side: number, index: number) => number} change
 */
export function mapBox(box, change) {
  return /** @type {Box} */ (box.map(change));
}

/**
 * The box between two corners, cut to the picture, a pixel wide at least, and rounded to hundredths.
 * @param {number[]} corners x and y of one, then of the opposite one
 * @param {Size} size
 */
export function boxBetween([x1, y1, x2, y2], { width, height }) {
  const left = clamp(Math.min(x1, x2), 0, width - 1);
  const top = clamp(Math.min(y1, y2), 0, height - 1);
  const right = clamp(Math.max(x1, x2), left + 1, width);
  const bottom = clamp(Math.max(y1, y2), top + 1, height);
  return mapBox([left, top, right - left, bottom - top], (side) => Math.round(side * 100) / 100);
}

/**
 * @param {Box} box
 * @param {Size} size
 */
export function fitted([x, y, w, h], size) {
  return boxBetween([x, y, x + Math.max(w, 1), y + Math.max(h, 1)], size);
}

/**
 * Moves a box as far as the picture's edges let it, so that it keeps its size.
 * @param {Box} box
 * @param {number} dx
 * @param {number} dy
 * @param {Size} size
 */
export function moved([x, y, w, h], dx, dy, size) {
  return fitted([clamp(x + dx, 0, Math.max(size.width - w, 0)), clamp(y + dy, 0, Math.max(size.height - h, 0)), w, h], size);
}
