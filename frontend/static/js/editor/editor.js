/** The editor's page. Without a track of their own, a visitor only sees the reference. */
import { find } from "../dom.js";
import { COLOURS } from "./canvas.js";
import { bind } from "./commands.js";
import { Editing } from "./editing.js";
import { inAbsence, suggestedBox } from "./keyframes.js";
import { byFrame, describe, nearestKey } from "./marks.js";
import { tell } from "./notice.js";
import { isUnsure } from "./stretches.js";
import { kindOf, paintDoubts, paintMarks, paintNumbers, Timeline } from "./timeline.js";
import { Track } from "./track.js";
import { pageData, Viewer } from "./viewer.js";

const DASHES = { drawn: [], imported: [], assisted: [9, 4], interpolated: [3, 4] };

const data = pageData();
const viewer = new Viewer(data.scan);
const { player, stage } = viewer;
viewer.open();
const track = new Track(byFrame(data.marks, data.scan.frames));
const editing = data.own ? new Editing(viewer, track, data) : null;
const timeline = new Timeline(find(document, "#timeline", HTMLCanvasElement), player, (surface) => {
  const middle = surface.height - 24;
  paintDoubts(surface, track.marks, middle - 6);
  paintMarks(surface, track.marks, middle);
  paintNumbers(surface, track.marks.length);
});

stage.outlines = () => {
  const mark = track.marks[player.shown];
  const box = editing?.tool.dragged ?? mark?.box;
  const kind = editing?.tool.dragged ? "drawn" : kindOf(mark);
  const suggested = !box && editing && !player.playing && suggestedBox(track.marks, player.shown);
  if (suggested) return [{ box: suggested, colour: `${COLOURS.text}c0`, dash: [2, 4] }];
  if (!box || kind === "absent" || kind === "unlabelled") return [];
  return [{ box, colour: COLOURS[kind], dash: DASHES[kind], handles: Boolean(editing) && !player.playing }];
};

/** What the expert could do next on a frame without a label. */
function hint() {
  if (!editing || track.marks[player.shown]) return "";
  if (inAbsence(track.marks, player.shown)) return ": end the absence here, or draw the box where it is back";
  return suggestedBox(track.marks, player.shown) ? ": move the faint box into place, or draw a new one" : ": drag to draw a box";
}

function showFrameState() {
  if (player.shown < 0) return;
  const label = find(document, "#frame-state", HTMLElement);
  label.textContent = describe(track.marks[player.shown]) + hint();
  label.className = `legend ${kindOf(track.marks[player.shown])}`;
}

function showCounts() {
  /** @type {Record<string, number>} */
  const counts = { doubted: track.marks.filter(isUnsure).length };
  for (const kind of track.marks.map(kindOf)) counts[kind] = (counts[kind] ?? 0) + 1;
  for (const item of find(document, "#counts", HTMLElement).querySelectorAll("li")) {
    const count = counts[item.dataset.kind ?? ""] ?? 0;
    find(item, "b", HTMLElement).textContent = count.toLocaleString();
    item.hidden = !count;
  }
}

/** @param {1 | -1} direction */
function goToKey(direction) {
  const frame = nearestKey(track.marks, player.wanted, direction);
  if (track.marks[frame]) player.go(frame);
}

function goToUnlabelled() {
  const starts = track.marks.flatMap((mark, frame) => (!mark && (frame === 0 || track.marks[frame - 1]) ? [frame] : []));
  if (!starts.length) return tell("Every frame is labelled.");
  return player.go(starts.find((frame) => frame > player.wanted) ?? starts[0]);
}

player.addEventListener("show", showFrameState);
player.addEventListener("state", () => player.waiting || stage.draw());
track.addEventListener("change", () => {
  stage.draw();
  timeline.draw();
  showFrameState();
  showCounts();
});
showCounts();
bind({
  ...viewer.commands(),
  nextKey: { keys: ["R"], help: "Next keyframe", run: () => goToKey(1) },
  previousKey: { keys: ["E"], help: "Previous keyframe", run: () => goToKey(-1) },
  unlabelled: { keys: ["J"], help: "Next unlabelled stretch", run: goToUnlabelled },
  ...editing?.commands(),
});
