/** The frame on show, with brightness, contrast and gamma. They change the display only. */

export class Picture {
  #original = document.createElement("canvas");
  #adjusted = document.createElement("canvas");
  /** @type {Uint8ClampedArray | null} */
  #table = null;

  /** @param {{width: number, height: number}} size */
  constructor({ width, height }) {
    for (const canvas of [this.#original, this.#adjusted]) Object.assign(canvas, { width, height });
  }

  get image() {
    return this.#table ? this.#adjusted : this.#original;
  }

  /** @param {ImageBitmap} bitmap */
  set(bitmap) {
    contextOf(this.#original).drawImage(bitmap, 0, 0);
    this.#applyTable();
  }

  /**
   * Each is from -1 to 1, and 0 changes nothing.
   * @param {number} brightness
   * @param {number} contrast
   * @param {number} gamma
   */
  adjust(brightness, contrast, gamma) {
    const level = (/** @type {number} */ gray) => ((gray / 255) ** (3 ** -gamma) - 0.5) * 3 ** contrast + 0.5;
    const table = Uint8ClampedArray.from({ length: 256 }, (_, gray) => 255 * (level(gray) + brightness / 2));
    this.#table = brightness || contrast || gamma ? table : null;
    this.#applyTable();
  }

  // Canvas filters have no gamma, and Safari has none at all.
  #applyTable() {
    const table = this.#table;
    if (!table) return;
    const pixels = contextOf(this.#original).getImageData(0, 0, this.#original.width, this.#original.height);
    const { data } = pixels;
    for (let at = 0; at < data.length; at += 4) {
      data[at] = table[data[at]];
      data[at + 1] = table[data[at + 1]];
      data[at + 2] = table[data[at + 2]];
    }
    contextOf(this.#adjusted).putImageData(pixels, 0, 0);
  }
}

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false, willReadFrequently: true }));
}
