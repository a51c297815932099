/** What the stage and the timelines share. */

export const COLOURS = {
  drawn: "#ffd34d",
  imported: "#f2f2f2",
  interpolated: "#b9a2ff",
  assisted: "#5cc8d9",
  absent: "#ff8f8f",
  doubted: "#ffb454",
  line: "#2e3741",
  muted: "#9aa8b6",
  text: "#e6ebf0",
};

export const FONT = '13px system-ui, "Segoe UI", "Liberation Sans", sans-serif';

/**
 * Clears a canvas, matches it to the screen's pixels, and gives a context that counts in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(size.width / width, 0, 0, size.height / height, 0, 0);
  context.clearRect(0, 0, width, height);
  context.font = FONT;
  return { context, width, height };
}
