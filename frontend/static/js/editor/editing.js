/** What an expert can do to their track. */
import { ApiError, call } from "../api.js";
import { find } from "../dom.js";
import { Assist } from "./assist.js";
import { BoxTool } from "./box-tool.js";
import { fitted, moved } from "./boxes.js";
import { inAbsence, suggestedBox, withAbsenceToggled, withBox, withoutKey, withPinned } from "./keyframes.js";
import { byFrame, isKey } from "./marks.js";
import { openNext } from "./next.js";
import { tell } from "./notice.js";
import { showHistory, showSaving } from "./save-panel.js";
import { Saver } from "./saver.js";
import { buttonFor } from "./viewer.js";

/** @typedef {import("./marks.js").Marks} Marks */
/** @typedef {(marks: Marks, frame: number, rules: import("./keyframes.js").Rules) => Marks} Edit */

const ARROWS = { Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] };

export class Editing {
  /**
   * @param {import("./viewer.js").Viewer} viewer
   * @param {import("./track.js").Track} track
   * @param {ConstructorParameters<typeof Saver>[1] & {study: number, reference: number | null}} data
   */
  constructor(viewer, track, data) {
    const { player } = viewer;
    this.viewer = viewer;
    this.track = track;
    this.data = data;
    this.saver = new Saver(track, data);
    this.assist = new Assist(track, player, data.target);
    showSaving(this.saver, player);
    this.tool = viewer.gestures.tool = new BoxTool(viewer, track, (box) =>
      this.apply((marks, frame, rules) => withBox(marks, frame, box, rules)),
    );
    player.addEventListener("show", () => this.#showButtons());
    track.addEventListener("change", () => this.#showButtons());
  }

  /**
   * The one way in for edits: whatever frame was on its way, they land on the one that is shown.
   * @param {Edit} edit
   */
  apply(edit) {
    const { player, scan } = this.viewer;
    if (player.shown < 0 || player.held) return;
    player.stop();
    const rules = { width: scan.width, height: scan.height, guided: this.assist.guided };
    this.track.edit(edit(this.track.marks, player.shown, rules), player.shown);
  }

  #showButtons() {
    const { marks, undoable, redoable } = this.track;
    const frame = this.viewer.player.shown;
    const label = (/** @type {string} */ name, /** @type {string} */ text) => {
      if (buttonFor(name).textContent !== text) buttonFor(name).textContent = text;
    };
    label("absence", inAbsence(marks, frame) ? "End absence" : "Start absence");
    label("keyframe", isKey(marks[frame]) ? "Remove keyframe" : marks[frame] ? "Make keyframe" : "Extend to here");
    buttonFor("undo").disabled = !undoable.length;
    buttonFor("redo").disabled = !redoable.length;
  }

  /** @param {"undo" | "redo"} way */
  #travel(way) {
    const { player } = this.viewer;
    if (player.held) return;
    player.stop();
    const frame = this.track[way]();
    if (frame !== undefined) player.go(frame);
  }

  /**
   * @param {Event} event
   * @param {boolean} resize
   */
  #nudge(event, resize) {
    const [dx, dy] = ARROWS[/** @type {keyof ARROWS} */ (/** @type {KeyboardEvent} */ (event).key.replace("Arrow", ""))];
    this.apply((marks, frame, rules) => {
      const box = marks[frame]?.box ?? suggestedBox(marks, frame);
      if (!box) return marks;
      const nudged = resize ? fitted([box[0], box[1], box[2] + dx, box[3] + dy], rules) : moved(box, dx, dy, rules);
      return withBox(marks, frame, nudged, rules);
    });
  }

  /** @type {Edit} */
  #toggleKey = (marks, frame, rules) => {
    if (isKey(marks[frame])) return withoutKey(marks, frame, rules);
    const pinned = withPinned(marks, frame, rules);
    if (pinned !== marks) return pinned;
    // The first box of all, for someone who has no pointer to draw it with.
    const { x, y } = this.viewer.stage.centre;
    const side = Math.round(Math.min(rules.width, rules.height) / 6);
    return withBox(marks, frame, fitted([x - side / 2, y - side / 2, side, side], rules), rules);
  };

  /** @param {"approve" | "finish"} action */
  async #handIn(action) {
    const { saver } = this;
    const button = buttonFor(action);
    this.viewer.player.stop();
    button.disabled = true;
    try {
      await this.assist.settled();
      if (!(await saver.flush())) throw new Error("The track is not saved yet. Try again once it is.");
      const answer = await call("POST", saver.url(`${action}/`), { revision: saver.revision });
      const done = action === "approve" ? `Approved as reference ${answer.number}.` : "Finished.";
      const unlabelled = this.track.marks.filter((mark) => !mark).length;
      await openNext("annotate", this.data.study, unlabelled ? `${done} Frames left unlabelled: ${unlabelled}.` : done);
    } catch (error) {
      if (error instanceof ApiError && error.status === 409) await saver.meetConflict().catch(tell);
      else tell(error);
    }
    button.disabled = false;
  }

  async #takeReference() {
    const { marks } = await call("GET", `/api/references/${this.data.reference}/`);
    this.apply(() => byFrame(marks, this.viewer.scan.frames));
    find(document, "#newer-reference", HTMLElement).hidden = true;
  }

  /** @returns {Record<string, import("./commands.js").Command>} */
  commands() {
    const { viewer, tool } = this;
    const arrows = (/** @type {string} */ held) => ({
      keys: Object.keys(ARROWS).map((arrow) => `${held}+${arrow}`),
      shownAs: `${held}+arrows`,
      repeats: true,
    });
    const redraw = () => {
      viewer.player.stop();
      tool.redrawing = true;
      tell("Drag to draw a new box.");
    };
    const cancel = () => {
      viewer.gestures.cancel();
      viewer.player.stop();
      tool.redrawing = false;
      tell("");
    };
    return {
      draw: { keys: ["N", "Shift+N"], help: "Draw a new box with the next drag", run: redraw },
      cancel: { keys: ["Escape"], help: "Stop, or cancel the drag", run: cancel },
      keyframe: { keys: ["K"], help: "Make or remove a keyframe; extend the track to here", run: () => this.apply(this.#toggleKey) },
      remove: { keys: ["Delete", "Backspace"], help: "Remove this keyframe", run: () => this.apply(withoutKey) },
      absence: { keys: ["O"], help: "Start or end an absence on this frame", run: () => this.apply(withAbsenceToggled) },
      nudge: { ...arrows("Shift"), help: "Move the box by a pixel", run: (event) => this.#nudge(event, false) },
      resize: { ...arrows("Ctrl+Shift"), help: "Resize the box by a pixel", run: (event) => this.#nudge(event, true) },
      follow: { keys: ["T"], help: "Let the tracker carry the box forward, or stop it", run: () => this.assist.follow() },
      doubt: { keys: ["U"], help: "Go to where the assist is least sure", run: () => this.assist.goToDoubt() },
      undo: { keys: ["Ctrl+Z"], help: "Undo", repeats: true, run: () => this.#travel("undo") },
      redo: { keys: ["Ctrl+Y", "Ctrl+Shift+Z"], help: "Redo", repeats: true, run: () => this.#travel("redo") },
      save: { keys: ["Ctrl+S"], help: "Save now; edits also save by themselves", run: () => this.saver.state === "saved" || this.saver.flush() },
      history: { keys: [], help: "Restore an earlier revision", run: () => showHistory(this.saver, (marks) => this.apply(() => marks)) },
      reference: { keys: [], help: "Replace your track with the reference", run: () => this.#takeReference().catch(tell) },
      approve: { keys: [], help: "Make this track the reference", run: () => this.#handIn("approve") },
      finish: { keys: [], help: "Hand this track in for review", run: () => this.#handIn("finish") },
    };
  }
}
