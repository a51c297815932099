/** The parts of the page that show a scan and move through it, for the editor and the review alike. */
import { find } from "../dom.js";
import { Gestures } from "./gestures.js";
import { tell } from "./notice.js";
import { Player } from "./player.js";
import { Stage } from "./stage.js";

const SLOW_MS = 250;
const ZOOM_STEP = 1.4;

/** @param {string} name */
export function buttonFor(name) {
  return find(document, `[data-command="${name}"]`, HTMLButtonElement);
}

export function pageData() {
  return JSON.parse(find(document, "#data", HTMLScriptElement).text);
}

export class Viewer {
  #number = find(document, "#frame", HTMLInputElement);
  #settling = 0;

  /** @param {import("./marks.js").Scan} scan */
  constructor(scan) {
    this.scan = scan;
    this.stage = new Stage(find(document, "#stage", HTMLCanvasElement), scan);
    this.gestures = new Gestures(this.stage);
    this.player = new Player(scan, (bitmap) => this.stage.picture.set(bitmap), tell);
    this.player.addEventListener("show", () => {
      this.stage.draw();
      this.#number.value = this.stage.canvas.dataset.frame = String(this.player.shown);
      this.#showState();
    });
    this.player.addEventListener("state", () => this.#showState());
    this.#bindNumber();
    this.#bindDisplay();
    addEventListener("hashchange", () => this.open());
  }

  /** Shows the frame that the address names. */
  open() {
    return this.player.go(Number(location.hash.match(/^#frame=(\d+)$/)?.[1] ?? 0));
  }

  /** @param {boolean} hidden */
  hideBoxes(hidden) {
    this.stage.boxesHidden = hidden;
    buttonFor("hide").ariaPressed = String(hidden);
    this.stage.draw();
  }

  #showState() {
    const { player } = this;
    const loading = find(document, "#loading", HTMLElement);
    loading.hidden = true;
    buttonFor("play").textContent = player.playing ? "Pause" : "Play";
    // Browsers limit how often the address may change, so it waits until the viewer rests.
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      loading.hidden = !player.waiting && !player.playing;
      if (!loading.hidden || player.shown < 0) return;
      const hash = `#frame=${player.shown}`;
      history.replaceState(null, "", hash);
      for (const link of document.querySelectorAll("a")) if ("keepsFrame" in link.dataset) link.hash = hash;
    }, player.playing ? 2 * SLOW_MS / player.speed : SLOW_MS);
  }

  #bindNumber() {
    const number = this.#number;
    number.onfocus = () => {
      this.player.stop();
      number.select();
    };
    number.onkeydown = ({ key }) => {
      if (key === "Escape") number.value = String(this.player.shown);
      if (key === "Enter" || key === "Escape") number.blur();
    };
    number.onblur = () => {
      const typed = number.value.trim();
      // The number is put back until its picture has come.
      number.value = String(this.player.shown);
      if (/^\d+$/.test(typed) && typed !== number.value) this.player.go(Number(typed));
    };
  }

  #bindDisplay() {
    const speed = find(document, "#speed", HTMLSelectElement);
    speed.onchange = () => {
      this.player.speed = Number(speed.value);
      speed.blur();
    };
    const form = find(document, "#display", HTMLFormElement);
    const level = (/** @type {string} */ name) => find(form, `[name=${name}]`, HTMLInputElement).valueAsNumber;
    form.oninput = () => {
      this.stage.picture.adjust(level("brightness"), level("contrast"), level("gamma"));
      this.stage.draw();
    };
    form.onreset = () => setTimeout(() => form.dispatchEvent(new Event("input")));
  }

  /** @returns {Record<string, import("./commands.js").Command>} */
  commands() {
    const { player, stage, scan } = this;
    /** @type {(frames: number, keys: string[], help: string) => import("./commands.js").Command} */
    const step = (frames, keys, help) => ({
      keys,
      help,
      repeats: true,
      // A held key must not run ahead of a slow link.
      run: (event) => (event instanceof KeyboardEvent && event.repeat && player.waiting) || player.go(player.wanted + frames),
    });
    const play = async () => {
      if (player.playing) return player.stop();
      if (player.wanted === scan.frames - 1 || player.waiting) await player.go(player.waiting ? player.wanted : 0);
      return player.play();
    };
    return {
      next: step(1, ["F", "Right"], "Next frame"),
      previous: step(-1, ["D", "Left"], "Previous frame"),
      forward: step(10, ["V"], "Forward 10 frames"),
      back: step(-10, ["C"], "Back 10 frames"),
      first: { keys: ["Home"], help: "First frame", run: () => player.go(0) },
      last: { keys: ["End"], help: "Last frame", run: () => player.go(scan.frames - 1) },
      play: { keys: ["Space"], help: "Play or pause", run: play },
      number: { keys: ["G", "`"], help: "Type a frame number", run: () => this.#number.focus() },
      zoomIn: { keys: ["+", "="], help: "Zoom in", repeats: true, run: () => stage.look(stage.zoom * ZOOM_STEP) },
      zoomOut: { keys: ["-"], help: "Zoom out", repeats: true, run: () => stage.look(stage.zoom / ZOOM_STEP) },
      fit: { keys: ["0"], help: "Fit the picture to the window", run: () => stage.look(1) },
      hide: { keys: ["H"], help: "Hide or show boxes", run: () => this.hideBoxes(!stage.boxesHidden) },
      help: { keys: ["?", "F1"], help: "Show the keys", run: () => find(document, "#help", HTMLDialogElement).showModal() },
    };
  }
}
