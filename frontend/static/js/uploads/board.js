/** A large picture to draw on, by pointer or keyboard, with a slider through the frames. */
import { make } from "../dom.js";
import { Shot } from "./shot.js";

/**
 * @typedef {object} Handle
 * @property {string} label
 * @property {() => number[]} place
 * @property {(point: number[]) => void} move
 * @property {() => void} [remove]
 * @property {boolean} [small]
 */
/** @typedef {import("./shot.js").Size & {url: string, hasPreview: boolean}} Source */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LEAST_DRAG = 3;

export class Board extends Shot {
  /** @type {Map<HTMLButtonElement, Handle>} */
  #handles = new Map();
  /** @type {Handle | undefined} */
  selected;
  /** Called after anything has moved or been selected. */
  onChange = () => {};
  /** @type {(start: number[]) => (end: number[]) => void} called when a drag starts on the picture itself */
  onDraw = () => () => {};

  /**
   * @param {Element} parent
   * @param {Source} source
   */
  constructor(parent, source) {
    super(source);
    const first = source.hasPreview ? -1 : 0;
    const slider = make("input", { type: "range", min: `${first}`, max: `${source.frames - 1}`, value: `${first}` });
    const caption = make("span");
    slider.oninput = () => {
      const frame = slider.valueAsNumber;
      caption.textContent = frame < 0 ? "All frames, overlaid" : `Frame ${frame}`;
      this.image.src = source.url + (frame < 0 ? "preview/" : `frames/${frame}/`);
    };
    slider.dispatchEvent(new Event("input"));
    parent.replaceChildren(this.element, make("label", { className: "check" }, caption, slider));
    this.element.onpointerdown = (event) => this.#drag(event);
  }

  /** @param {Handle[]} handles */
  setHandles(handles) {
    for (const button of this.#handles.keys()) button.remove();
    this.#handles = new Map(handles.map((handle) => [this.#button(handle), handle]));
    this.selected = undefined;
    this.update();
  }

  /** @param {string} label */
  focus(label) {
    for (const [button, handle] of this.#handles) if (handle.label === label) button.focus();
  }

  update() {
    for (const [button, handle] of this.#handles) {
      const [x, y] = handle.place();
      button.style.left = `${(100 * x) / this.size.width}%`;
      button.style.top = `${(100 * y) / this.size.height}%`;
      button.classList.toggle("selected", handle === this.selected);
    }
    this.onChange();
  }

  /** @param {Handle} handle */
  #button(handle) {
    const button = make("button", { type: "button", className: handle.small ? "handle small" : "handle", ariaLabel: handle.label });
    button.onfocus = () => this.#select(handle);
    button.onkeydown = (event) => {
      const way = ARROWS[event.key];
      if (way) handle.move(this.#inside(handle.place().map((at, axis) => at + way[axis] * (event.shiftKey ? 10 : 1))));
      else if (event.key === "Delete" || event.key === "Backspace") handle.remove?.();
      else return;
      event.preventDefault();
      this.update();
    };
    return this.element.appendChild(button);
  }

  /** @param {Handle} handle */
  #select(handle) {
    this.selected = handle;
    this.update();
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    if (down.button) return;
    const held = down.target instanceof HTMLButtonElement ? this.#handles.get(down.target) : undefined;
    if (held) this.#select(held);
    /** @type {((point: number[]) => void) | undefined} */
    let move;
    this.element.setPointerCapture(down.pointerId);
    this.element.onpointermove = (event) => {
      if (!move && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < LEAST_DRAG) return;
      // A small handle turns into a corner as it moves, so whichever is selected follows the pointer.
      move ??= held ? (point) => this.selected?.move(point) : this.onDraw(this.#pointOf(down));
      move(this.#pointOf(event));
      this.update();
    };
    this.element.onlostpointercapture = () => (this.element.onpointermove = null);
  }

  /** @param {PointerEvent} event */
  #pointOf({ clientX, clientY }) {
    const { x, y, width, height } = this.element.getBoundingClientRect();
    return this.#inside([((clientX - x) / width) * this.size.width, ((clientY - y) / height) * this.size.height]);
  }

  /** @param {number[]} point */
  #inside(point) {
    return [this.size.width, this.size.height].map((side, axis) => Math.min(side, Math.max(0, point[axis])));
  }
}
