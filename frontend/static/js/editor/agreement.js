/** Where reviewed tracks disagree, and the plot that shows it. */
import { COLOURS } from "./canvas.js";

/** @typedef {(number | null)[]} Agreement for each frame, from 0 to 1; null unless two tracks label it */
/** @typedef {{first: number, last: number, worst: number}} Disagreement */

/**
 * Runs of frames on which the tracks agree less than `least`.
 * @param {Agreement} agreement
 * @param {number} least
 */
export function disagreements(agreement, least) {
  /** @type {Disagreement[]} */
  const runs = [];
  agreement.forEach((overlap, frame) => {
    if (overlap === null || overlap >= least) return;
    const run = runs.at(-1);
    if (!run || run.last !== frame - 1) runs.push({ first: frame, last: frame, worst: frame });
    else Object.assign(run, { last: frame, worst: overlap < (agreement[run.worst] ?? 1) ? frame : run.worst });
  });
  return runs;
}

/**
 * @param {import("./timeline.js").Surface} surface
 * @param {Agreement} agreement
 * @param {number} least
 * @param {number} bottom
 */
export function paintAgreement({ context, left }, agreement, least, bottom) {
  const top = 6;
  const y = (/** @type {number} */ overlap) => bottom - overlap * (bottom - top);
  const [start, width] = [left(0), left(agreement.length) - left(0)];
  context.fillStyle = `${COLOURS.absent}30`;
  for (const { first, last } of disagreements(agreement, least)) {
    context.fillRect(left(first), top, Math.max(left(last + 1) - left(first), 1), bottom - top);
  }
  for (const level of [0, least, 1]) {
    context.fillStyle = COLOURS.line;
    context.fillRect(start, y(level), width, 1);
  }
  context.beginPath();
  agreement.forEach((overlap, frame) => {
    if (overlap === null) return;
    if (typeof agreement[frame - 1] !== "number") context.moveTo(left(frame), y(overlap));
    context.lineTo(left(frame + 0.5), y(overlap));
    if (typeof agreement[frame + 1] !== "number") context.lineTo(left(frame + 1), y(overlap));
  });
  Object.assign(context, { strokeStyle: COLOURS.text, lineWidth: 1.5 }).stroke();
  Object.assign(context, { fillStyle: COLOURS.muted, textAlign: "right" });
  context.fillText(String(least), start + width - 4, y(least) + 14);
  context.fillText("0", start + width - 4, y(0) - 4);
}
