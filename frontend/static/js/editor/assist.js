/**
 * The tracker's help. Edits flag the frames beside them as provisional, and this fills whatever is flagged,
 * so filling carries on after an undo, a dropped network or a closed tab.
 */
import { ApiError } from "../api.js";
import { find } from "../dom.js";
import { AssistJob } from "./assist-job.js";
import { flagged } from "./keyframes.js";
import { isKey, nearestKey, withChanges } from "./marks.js";
import { tell } from "./notice.js";
import { doubtedFrames, isUnchanged, stretchAround } from "./stretches.js";
import { buttonFor } from "./viewer.js";

/** @typedef {import("./marks.js").Mark} Mark */

const FRAMES_PER_REQUEST = 600;
const RETRY_MS = 1500;

export class Assist extends EventTarget {
  #switch = find(document, "#guided", HTMLInputElement);
  #state = find(document, "#assist-state", HTMLElement);
  #filling = false;
  #following = false;

  /**
   * @param {import("./track.js").Track} track
   * @param {import("./player.js").Player} player
   * @param {number} target
   */
  constructor(track, player, target) {
    super();
    this.track = track;
    this.player = player;
    this.target = target;
    this.#switch.onchange = () => this.guided || this.#flag(0, track.marks.length - 1, false);
    track.addEventListener("change", () => this.#fillAll());
    this.#fillAll();
  }

  get guided() {
    return this.#switch.checked;
  }

  /** Resolves once nothing is left to fill. */
  async settled() {
    if (!this.#filling) return;
    tell("Waiting for the guided fill. Switch it off to go on without it.");
    await new Promise((resolve) => this.addEventListener("settled", resolve, { once: true }));
  }

  /**
   * @param {number} first
   * @param {number} last
   * @param {boolean} provisional
   */
  #flag(first, last, provisional) {
    const changes = this.track.marks.slice(first, last + 1).flatMap((mark) =>
      mark && !isKey(mark) && Boolean(mark.provisional) !== provisional ? [flagged(mark, provisional)] : [],
    );
    if (changes.length) this.track.amend(withChanges(this.track.marks, changes));
  }

  /** The stretch to fill next: the one on show, if it needs it. */
  #nextStretch() {
    const { marks } = this.track;
    // Frames that are being followed keep changing, so any answer for them would come too late.
    const before = this.#following ? nearestKey(marks, this.player.shown + 1, -1) : marks.length;
    const waits = (/** @type {Mark | null} */ mark) => mark?.provisional && mark.box && !isKey(mark) && mark.frame < before;
    const mark = [marks[this.player.shown], ...marks].find(waits);
    return mark && stretchAround(marks, mark.frame);
  }

  async #fillAll() {
    if (this.#filling) return;
    this.#filling = true;
    for (let stretch; (stretch = this.#nextStretch()); ) {
      this.player.frames.sparing = true;
      try {
        await this.#fill(stretch);
      } catch (error) {
        if (error instanceof ApiError && error.status !== 400) {
          this.#state.textContent = "waiting…";
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        } else {
          tell(error);
          this.#flag(stretch.first, stretch.last, false);
        }
      }
    }
    this.#filling = this.player.frames.sparing = false;
    this.#state.textContent = "";
    this.dispatchEvent(new Event("settled"));
  }

  /** @param {import("./stretches.js").Stretch} stretch */
  async #fill(stretch) {
    if (!stretch.first_box && !stretch.last_box) return this.#flag(stretch.first, stretch.last, false);
    const before = this.track.marks;
    const job = new AssistJob(this.target, stretch);
    while (!job.done) {
      this.#state.textContent = job.progress ? `${Math.round(job.progress * 100)}%` : "filling…";
      await job.poll();
      if (!isUnchanged(before, this.track.marks, stretch)) return job.cancel();
    }
    this.track.amend(withChanges(this.track.marks, job.marks));
  }

  /** Carries the box forward while playing. Only frames that were shown get a box. */
  async follow() {
    const { track, player } = this;
    if (player.playing || player.held) return player.stop();
    player.stop();
    const start = player.shown;
    const next = nearestKey(track.marks, start, 1);
    if (!track.marks[start]?.box) return tell("Draw a box on this frame first.");
    if (track.marks[next]?.box) {
      // With a keyframe ahead, guided fill does better than a tracker that only goes forward.
      if (track.marks[next - 1]?.origin !== "assisted") this.#flag(start, next, true);
      return player.play(next);
    }
    this.#following = true;
    buttonFor("follow").textContent = "Stop tracking";
    const feed = this.#feed(next - 1);
    await player.play(next - 1, async (frame) => {
      const mark = await feed.markOf(frame);
      if (!mark?.box) throw new Error(`The tracker lost the target on frame ${frame}. Draw it there, or start an absence.`);
      return () => {
        const marks = track.marks.with(frame, mark);
        if (frame === start + 1) track.edit(marks, start);
        else track.amend(marks);
      };
    });
    feed.cancel();
    this.#following = false;
    buttonFor("follow").textContent = "Track forward";
    this.#fillAll();
  }

  /**
   * The tracker's marks, frame after frame, up to `end`.
   * @param {number} end
   */
  #feed(end) {
    /** @type {AssistJob | undefined} */
    let job;
    let first = -Infinity;
    let cancelled = false;
    const markOf = async (/** @type {number} */ frame) => {
      if (!job || frame > first + FRAMES_PER_REQUEST) {
        first = frame - 1;
        const last = Math.min(first + FRAMES_PER_REQUEST, end);
        job = new AssistJob(this.target, { first, last, first_box: this.track.marks[first]?.box ?? null, last_box: null });
      }
      while (!cancelled && !job.done && job.marks.length < frame - first) await job.poll();
      return job.marks.at(frame - first - 1);
    };
    const cancel = () => {
      cancelled = true;
      job?.cancel();
    };
    return { markOf, cancel };
  }

  /** Pressed again, it goes on to the next stretch's worst frame. */
  goToDoubt() {
    const frames = doubtedFrames(this.track.marks);
    if (!frames.length) return tell("The assist has filled no frames yet. Draw two keyframes, or track forward.");
    const place = (frames.indexOf(this.player.wanted) + 1) % frames.length;
    tell(`Least sure frame ${place + 1} of ${frames.length}. Correct the box if it is wrong.`);
    return this.player.go(frames[place]);
  }
}
