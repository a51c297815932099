/** A scan's picture with a mask or a ruler drawn over it. */
import { make } from "../dom.js";

/** @typedef {{outline: number[][], covers: number[][]}} Mask */
/** @typedef {{width: number, height: number, pixel_aspect: number, frames: number}} Size */

const SVG = "http://www.w3.org/2000/svg";

/** @param {number[]} box */
export const cornersOf = ([x, y, w, h]) => [[x, y], [x + w, y], [x + w, y + h], [x, y + h]];

/** @param {number[][]} corners */
const polygon = (corners) => `M${corners.join("L")}Z`;

export class Shot {
  image = make("img", { alt: "The scan", draggable: false });
  #drawing = document.createElementNS(SVG, "svg");
  element = make("div", { className: "shot" }, this.image, this.#drawing);

  /** @param {Size} size */
  constructor(size) {
    this.size = size;
    this.element.style.setProperty("--shape", `${(size.width * size.pixel_aspect) / size.height}`);
    this.#drawing.setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
    this.#drawing.setAttribute("preserveAspectRatio", "none");
  }

  /** @param {Mask} mask */
  drawMask({ outline, covers }) {
    const around = polygon(cornersOf([-9, -9, this.size.width + 18, this.size.height + 18])) + polygon(outline);
    this.#draw("shade", [around, ...covers.map((cover) => polygon(cornersOf(cover)))]);
  }

  /** @param {number[][]} ends */
  drawLine(ends) {
    this.#draw("line", [polygon(ends)]);
  }

  /**
   * @param {string} kind
   * @param {string[]} paths
   */
  #draw(kind, paths) {
    this.#drawing.replaceChildren();
    for (const steps of paths) {
      const path = this.#drawing.appendChild(document.createElementNS(SVG, "path"));
      path.setAttribute("class", kind);
      path.setAttribute("d", steps);
    }
  }
}
