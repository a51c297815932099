/** The player: chosen trackers over the reference, above their overlap with it on every frame. */
import { ApiError, call } from "./api.js";
import { find, make } from "./dom.js";
import { clamp } from "./editor/boxes.js";
import { COLOURS, freshContext } from "./editor/canvas.js";
import { bind } from "./editor/commands.js";
import { tell } from "./editor/notice.js";
import { Timeline } from "./editor/timeline.js";
import { buttonFor, pageData, Viewer } from "./editor/viewer.js";

/** @typedef {{boxes: (import("./editor/marks.js").Box | null)[], iou: (number | null)[], worst_frame: number}} Run */
/** @typedef {{colour: string, dash: number[]}} Pen */
/** @typedef {Pen & {entry: number, name: string, seed: number | null, mean_iou: number, failed: boolean, run: number}} Take */

const LABELS = ["Not labelled, so not scored", "", "The target is absent"];

const data = pageData();
const viewer = new Viewer(data.scan);
const { player, stage } = viewer;
viewer.open();

const list = find(document, "#takes", HTMLElement);
const asked = new URLSearchParams(location.search).getAll("entry").map(Number);
/** @type {Map<number, Pen & Run>} by entry, in the order that they were chosen */
const chosen = new Map();
/** @type {Map<number, HTMLElement>} */
const readouts = new Map();

stage.outlines = () =>
  [data.reference, ...chosen.values()].flatMap(({ boxes, colour, dash }) => (boxes[player.shown] ? [{ box: boxes[player.shown], colour, dash }] : []));

const timeline = new Timeline(find(document, "#timeline", HTMLCanvasElement), player, ({ context, left, height }) => {
  const y = (/** @type {number} */ overlap) => height - 6 - overlap * (height - 12);
  const unscored = new Path2D();
  data.reference.boxes.forEach((/** @type {unknown} */ box, /** @type {number} */ frame) => {
    if (!box) unscored.rect(left(frame), y(1), left(1) - left(0), y(0) - y(1));
  });
  Object.assign(context, { fillStyle: "#ffffff1c" }).fill(unscored);
  for (const level of [0, 0.5, 1]) {
    Object.assign(context, { fillStyle: COLOURS.line }).fillRect(left(0), y(level), left(data.scan.frames) - left(0), 1);
    Object.assign(context, { fillStyle: COLOURS.muted }).fillText(String(level), left(0) + 4, y(level) + (level ? 14 : -4));
  }
  for (const { iou, colour, dash } of chosen.values()) {
    const line = new Path2D();
    iou.forEach((overlap, frame) => {
      if (overlap === null) return;
      if (typeof iou[frame - 1] !== "number") line.moveTo(left(frame), y(overlap));
      line.lineTo(left(frame + 0.5), y(overlap));
    });
    context.setLineDash(dash);
    Object.assign(context, { strokeStyle: colour, lineWidth: 1.8 }).stroke(line);
  }
});

function showFrame() {
  const frame = player.shown;
  if (frame < 0) return;
  find(document, "#frame-state", HTMLElement).textContent = LABELS[data.labels[frame]];
  for (const [entry, readout] of readouts) {
    const run = chosen.get(entry);
    readout.textContent = !run ? "" : run.boxes[frame] ? (run.iou[frame]?.toFixed(2) ?? "–") : "none";
  }
}

const entriesQuery = () => new URLSearchParams([...chosen.keys()].map((entry) => ["entry", String(entry)]));

/**
 * @param {Take} take
 * @param {HTMLInputElement} box
 */
async function choose(take, box) {
  try {
    const run = box.checked && (await call("GET", `${data.api}entries/${take.entry}/`));
    if (run && box.checked) chosen.set(take.entry, { ...run, colour: take.colour, dash: take.dash });
    else chosen.delete(take.entry);
  } catch (error) {
    box.checked = false;
    tell(error);
  }
  history.replaceState(null, "", `?${entriesQuery()}${location.hash}`);
  buttonFor("worst").disabled = !chosen.size;
  timeline.draw();
  stage.draw();
  showFrame();
}

/**
 * @param {Pen} pen
 * @param {string} name
 * @param {HTMLInputElement} box
 * @param {HTMLElement[]} figures
 */
function addRow({ colour, dash }, name, box, figures) {
  const swatch = make("canvas", { className: "swatch" });
  list.append(make("label", { className: "check" }, box, swatch, make("span", { className: "grow" }, name), ...figures));
  const { context, width, height } = freshContext(swatch);
  context.setLineDash(dash);
  Object.assign(context, { strokeStyle: colour, lineWidth: 2 }).stroke(new Path2D(`M0 ${height / 2}h${width}`));
}

/**
 * @param {"clip" | "strip"} command
 * @param {string} file
 * @param {Record<string, number>} options
 */
async function save(command, file, options) {
  const button = buttonFor(command);
  const caption = button.textContent;
  Object.assign(button, { disabled: true, textContent: "Drawing…" });
  try {
    const more = Object.entries(options).map(([name, value]) => `&${name}=${value}`);
    const response = await fetch(`${data.api}${file}?${entriesQuery()}${more.join("")}`).catch(() => null);
    if (!response?.ok) throw new ApiError(response?.status ?? 0, await response?.json().catch(() => null));
    const href = URL.createObjectURL(await response.blob());
    make("a", { href, download: `target-${data.target}-${file}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    tell(error);
  }
  Object.assign(button, { disabled: false, textContent: caption });
}

function saveClip() {
  const length = Math.min(data.scan.frames, data.longestClip);
  const first = clamp(player.wanted - Math.floor(length / 2), 0, data.scan.frames - length);
  if (length < data.scan.frames) tell(`This scan is long, so the clip has frames ${first} to ${first + length - 1}.`);
  return save("clip", "clip.mp4", { first, last: first + length - 1 });
}

function goToWorst() {
  const [first] = chosen.values();
  if (first) player.go(first.worst_frame);
}

player.addEventListener("show", showFrame);
bind({
  ...viewer.commands(),
  worst: { keys: ["W"], help: "Go to the worst frame of the tracker chosen first", run: goToWorst },
  strip: { keys: [], help: "Five frames side by side, this one among them", run: () => save("strip", "strip.png", { frame: player.wanted }) },
  clip: { keys: [], help: "The scan with the boxes that are shown", run: saveClip },
});

addRow(data.reference, "reference", make("input", { type: "checkbox", checked: true, disabled: true }), []);
/** @type {Take[]} */
const takes = data.trackers;
const wanted = asked.length ? asked : takes.slice(0, 1).map(({ entry }) => entry);
const place = (/** @type {Take} */ { entry }) => (wanted.includes(entry) ? wanted.indexOf(entry) : wanted.length);
const rows = takes.toSorted((one, other) => place(one) - place(other)).map((take) => {
  const [box, readout] = [make("input", { type: "checkbox", checked: wanted.includes(take.entry) }), make("span")];
  const details = [take.seed === null ? "" : ` (seed ${take.seed})`, take.failed ? " (failed)" : ""].join("");
  addRow(take, take.name + details, box, [readout, make("span", { className: "muted" }, take.mean_iou.toFixed(2))]);
  readouts.set(take.entry, readout);
  box.onchange = () => choose(take, box);
  return { take, box };
});
for (const { take, box } of rows) if (box.checked) await choose(take, box);
