/** Mouse, pen and touch on the stage: zooming and panning, and passing other drags to a tool. */

/** @typedef {import("./stage.js").Point} Point */
/** @typedef {{move(point: Point): void, end(): void, cancel(): void}} Drag */
/**
 * `reach` is how near, in the picture's pixels, counts as on an edge.
 * @typedef {{begin(point: Point, reach: number): Drag | null, cursor(point: Point, reach: number): string}} Tool
 */

/** In CSS pixels. A press that moves less than the slop is a click, and changes nothing. */
const SLOP = 3;
const REACH = { fine: 7, finger: 20 };

export class Gestures {
  /** @type {Tool | null} without one, every drag pans */
  tool = null;
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();
  /** @type {{drag: Drag, from: PointerEvent, moved: boolean} | null} */
  #editing = null;

  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const { canvas } = stage;
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#release(event);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  cancel() {
    if (!this.#editing) return;
    this.#pointers.delete(this.#editing.from.pointerId);
    this.#editing.drag.cancel();
    this.#editing = null;
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.stage.look(this.stage.zoom * Math.exp(-pixels / (event.ctrlKey ? 150 : 500)), this.stage.pointAt(event), event);
  }

  /** @param {PointerEvent} event */
  #reach(event) {
    return (event.pointerType === "touch" ? REACH.finger : REACH.fine) / this.stage.scale.y;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    // The hand that holds a pen rests on the screen, before or after the pen comes down.
    if (event.pointerType === "touch" && this.#editing?.from.pointerType === "pen") return;
    if (event.pointerType === "pen") this.#pointers.clear();
    this.#editing?.drag.cancel();
    this.#editing = null;
    this.stage.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, event);
    if (this.#pointers.size > 1 || event.button !== 0 || event.shiftKey) return;
    const drag = this.tool?.begin(this.stage.pointAt(event), this.#reach(event));
    if (drag) this.#editing = { drag, from: event, moved: false };
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const { stage } = this;
    if (!this.#pointers.has(event.pointerId)) {
      stage.canvas.style.cursor = this.tool?.cursor(stage.pointAt(event), this.#reach(event)) ?? "grab";
      return;
    }
    const before = spanOf([...this.#pointers.values()]);
    this.#pointers.set(event.pointerId, event);
    const after = spanOf([...this.#pointers.values()]);
    if (this.#editing) {
      this.#editing.moved ||= spanOf([this.#editing.from, event]).length > SLOP;
      if (this.#editing.moved) this.#editing.drag.move(stage.pointAt(event));
    } else stage.look(stage.zoom * (before.length ? after.length / before.length : 1), stage.pointAt(before), after);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#pointers.delete(event.pointerId) || !this.#editing) return;
    const { drag, moved } = this.#editing;
    this.#editing = null;
    if (moved && event.type === "pointerup") drag.end();
    else drag.cancel();
  }
}

/**
 * The middle of one or two pointers, and the distance between them.
 * @param {PointerEvent[]} pointers
 */
function spanOf([one, other = one]) {
  return {
    clientX: (one.clientX + other.clientX) / 2,
    clientY: (one.clientY + other.clientY) / 2,
    length: Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY),
  };
}
