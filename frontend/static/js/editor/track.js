/** The track being edited, with undo and redo. Sends "change" whenever its marks are replaced. */

/** @typedef {import("./marks.js").Marks} Marks */
/** @typedef {{marks: Marks, frame: number}} Step the marks to go back to, and where the edit was made */

const MOST_STEPS = 200;

export class Track extends EventTarget {
  /** @type {Step[]} */
  undoable = [];
  /** @type {Step[]} */
  redoable = [];

  /** @param {Marks} marks */
  constructor(marks) {
    super();
    this.marks = marks;
  }

  /**
   * A change that the expert made, and can undo.
   * @param {Marks} marks
   * @param {number} frame
   */
  edit(marks, frame) {
    if (marks === this.marks) return;
    this.undoable = [...this.undoable.slice(1 - MOST_STEPS), { marks: this.marks, frame }];
    this.redoable = [];
    this.amend(marks);
  }

  /**
   * A change that follows from the last edit, and is undone with it.
   * @param {Marks} marks
   */
  amend(marks) {
    this.marks = marks;
    this.dispatchEvent(new Event("change"));
  }

  undo() {
    return this.#travel(this.undoable, this.redoable);
  }

  redo() {
    return this.#travel(this.redoable, this.undoable);
  }

  /**
   * @param {Step[]} from
   * @param {Step[]} to
   * @returns {number | undefined} the frame of the edit, if there was one
   */
  #travel(from, to) {
    const step = from.pop();
    if (!step) return undefined;
    to.push({ marks: this.marks, frame: step.frame });
    this.amend(step.marks);
    return step.frame;
  }
}
