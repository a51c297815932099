/** The review's page: several people's tracks over one scan, and the reference to be made from them. */
import { find, make } from "../dom.js";
import { disagreements, paintAgreement } from "./agreement.js";
import { freshContext } from "./canvas.js";
import { Choices, MEAN } from "./choices.js";
import { bind } from "./commands.js";
import { byFrame, describe } from "./marks.js";
import { openNext } from "./next.js";
import { tell } from "./notice.js";
import { paintMarks, paintNumbers, Timeline } from "./timeline.js";
import { buttonFor, pageData, Viewer } from "./viewer.js";

const PEN_COLOURS = ["#ffb454", "#5cc8d9", "#f78fe0", "#9be27f", "#b9a2ff"];
const PEN_DASHES = [[9, 5], [2, 4], [10, 4, 2, 4], [16, 6]];
const RESULT_PEN = { colour: "#fff", dash: [] };

const data = pageData();
const viewer = new Viewer(data.scan);
const { player, stage } = viewer;
viewer.open();
const choices = new Choices(data);
const experts = choices.tracks.map((track, index) => ({
  ...track,
  marks: byFrame(data.tracks[index].marks, data.scan.frames),
  colour: PEN_COLOURS[index % PEN_COLOURS.length],
  dash: PEN_DASHES[index % PEN_DASHES.length],
}));
const nameOf = (/** @type {number} */ id) => experts.find((expert) => expert.id === id)?.name ?? "the mean";
const element = (/** @type {string} */ id) => find(document, `#${id}`, HTMLElement);
const [from, to] = ["#from", "#to"].map((id) => find(document, id, HTMLInputElement));
const [whole, least] = ["#whole", "#least"].map((id) => find(document, id, HTMLSelectElement));
const runs = () => disagreements(data.agreement, Number(least.value));

const timeline = new Timeline(find(document, "#timeline", HTMLCanvasElement), player, (surface) => {
  paintAgreement(surface, data.agreement, Number(least.value), surface.height - 46);
  for (const { first, last, track } of choices.ranges) {
    surface.context.fillStyle = (experts.find(({ id }) => id === track) ?? RESULT_PEN).colour;
    surface.context.fillRect(surface.left(first), surface.height - 41, surface.left(last + 1) - surface.left(first), 5);
  }
  if (choices.result) paintMarks(surface, choices.result, surface.height - 24);
  paintNumbers(surface, data.scan.frames);
});

// The result goes underneath, so that the dashes of a track that equals it still show.
stage.outlines = () =>
  [{ ...RESULT_PEN, marks: choices.result }, ...experts].flatMap(({ marks, colour, dash }) => {
    const box = marks?.[player.shown]?.box;
    return box ? [{ box, colour, dash }] : [];
  });

/**
 * Adds a line to the list of tracks, and gives the place for what the track says on this frame.
 * @param {string} name
 * @param {{colour: string, dash: number[]}} pen
 */
function listTrack(name, { colour, dash }) {
  const [swatch, state] = [make("canvas", { className: "swatch" }), make("span", { className: "muted" })];
  element("tracks").append(make("li", {}, swatch, make("span", { className: "grow" }, name), state));
  const { context, width, height } = freshContext(swatch);
  context.setLineDash(dash);
  Object.assign(context, { strokeStyle: colour, lineWidth: 2 }).stroke(new Path2D(`M0 ${height / 2}h${width}`));
  return state;
}
const states = experts.map((expert) => listTrack(expert.name + (expert.finished_at ? "" : " (unfinished)"), expert));
const resultState = listTrack("New reference", RESULT_PEN);

function showFrame() {
  const frame = player.shown;
  if (frame < 0) return;
  experts.forEach(({ marks }, index) => (states[index].textContent = describe(marks[frame]).replace(/ by .*/, "")));
  const mark = choices.result?.[frame] ?? null;
  resultState.textContent = !choices.result ? "…" : mark?.box ? nameOf(choices.trackAt(frame)) : describe(mark);
  const overlap = data.agreement[frame];
  element("frame-state").textContent = overlap === null ? "Fewer than two tracks label this frame" : `Overlap ${overlap.toFixed(2)}`;
}

function showChoices() {
  const rows = choices.ranges.map((range) => {
    const text = `${range.first}–${range.last}: ${nameOf(range.track)}`;
    const remove = make("button", { className: "quiet", ariaLabel: `Remove ${text}` }, "Remove");
    remove.onclick = () => choices.set({ ranges: choices.ranges.filter((other) => other !== range) }).catch(tell);
    return make("li", {}, make("span", { className: "grow" }, text), remove);
  });
  element("ranges").replaceChildren(...rows);
  const known = data.agreement.filter((/** @type {number | null} */ overlap) => overlap !== null);
  const total = known.reduce((/** @type {number} */ sum, /** @type {number} */ overlap) => sum + overlap, 0);
  const dropped = choices.result?.filter((mark, frame) => !mark && experts.some(({ marks }) => marks[frame])).length;
  element("mean-overlap").textContent = known.length ? (total / known.length).toFixed(2) : "none";
  element("disagreements").textContent = String(runs().length);
  element("dropped").hidden = !dropped;
  find(element("dropped"), "b", HTMLElement).textContent = String(dropped);
  buttonFor("approve").disabled = !choices.result;
  timeline.draw();
  stage.draw();
  showFrame();
}

/** @param {number} track */
function useForRange(track) {
  const [first, last] = [from, to].map(({ value }) => (/^\d+$/.test(value.trim()) ? Number(value) : NaN));
  if (!(first <= last && last < data.scan.frames)) {
    return tell(new Error(`Give the range's first and last frame, from 0 to ${data.scan.frames - 1}.`));
  }
  const outside = choices.ranges.filter((range) => range.first < first || range.last > last);
  choices.set({ ranges: [...outside, { first, last, track }] }).catch(tell);
}

/** @param {1 | -1} direction */
function goToDisagreement(direction) {
  const all = direction > 0 ? runs() : runs().reverse();
  const run = all.find(({ worst }) => (worst - player.wanted) * direction > 0) ?? all[0];
  if (!run) return tell(`The tracks overlap by ${least.value} or more wherever two of them are labelled.`);
  [from.value, to.value] = [String(run.first), String(run.last)];
  player.go(run.worst);
}

async function approve() {
  buttonFor("approve").disabled = true;
  try {
    await openNext("review", data.study, `Approved as reference ${(await choices.approve()).number}.`);
  } catch (error) {
    tell(error);
    buttonFor("approve").disabled = false;
  }
}

for (const track of [...experts.map(({ id }) => id), MEAN]) {
  whole.append(make("option", { value: String(track), selected: track === choices.whole }, nameOf(track)));
  element("use").append(make("button", { onclick: () => useForRange(track) }, `Use ${nameOf(track)}`));
}
whole.onchange = () => {
  whole.blur();
  choices.set({ whole: Number(whole.value) }).catch(tell);
};
least.onchange = () => {
  least.blur();
  showChoices();
};
player.addEventListener("show", showFrame);
choices.addEventListener("change", showChoices);
choices.set({}).catch(tell);
bind({
  ...viewer.commands(),
  nextRun: { keys: ["R"], help: "Next disagreement", run: () => goToDisagreement(1) },
  previousRun: { keys: ["E"], help: "Previous disagreement", run: () => goToDisagreement(-1) },
  from: { keys: ["["], help: "Start the range on this frame", run: () => (from.value = String(player.shown)) },
  to: { keys: ["]"], help: "End the range on this frame", run: () => (to.value = String(player.shown)) },
  approve: { keys: [], help: "Make the white track the reference", run: approve },
});
