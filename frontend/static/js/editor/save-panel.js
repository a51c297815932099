/** Shows how saving is going, asks which version to keep after a conflict, and lists earlier revisions. */
import { call } from "../api.js";
import { find, make, showError } from "../dom.js";
import { changesBetween } from "./marks.js";
import { tell } from "./notice.js";

const WORDS = {
  saved: "Saved",
  saving: "Saving…",
  offline: "Not saved: no connection",
  "signed-out": "Not saved: signed out",
  refused: "Not saved",
  conflict: "Not saved: choose a version",
};

/**
 * @param {import("./saver.js").Saver} saver
 * @param {import("./player.js").Player} player
 */
export function showSaving(saver, player) {
  const label = find(document, "#save-state", HTMLElement);
  const trouble = find(document, "#save-trouble", HTMLElement);
  const conflict = find(document, "#conflict", HTMLDialogElement);
  saver.addEventListener("recovered", () => tell("Your last edits from an earlier tab are back."));
  saver.addEventListener("state", () => {
    const { state, theirs } = saver;
    if (label.dataset.state !== state) Object.assign(label, { textContent: WORDS[state] }).dataset.state = state;
    trouble.hidden = !["offline", "signed-out", "refused"].includes(state);
    const kept = saver.safe ? "Your edits are kept in this browser" : "Keep this tab open: your edits are only here";
    const cause = state === "refused" ? `${saver.problem} ` : "";
    find(trouble, "span", HTMLElement).textContent = `${cause}${kept}, and will be saved as soon as they can be.`;
    find(trouble, "a", HTMLElement).hidden = state !== "signed-out";
    if (!theirs || conflict.open) return;
    player.stop();
    const frames = changesBetween(theirs.marks, saver.track.marks).map((mark) => mark.frame);
    find(conflict, "output", HTMLElement).textContent =
      frames.length > 1 ? `${frames.length} frames, from ${frames[0]} to ${frames.at(-1)}` : `frame ${frames[0]}`;
    conflict.returnValue = "";
    conflict.showModal();
  });
  conflict.onclose = () => {
    const choice = conflict.returnValue;
    if (choice === "mine" || choice === "theirs") saver.resolve(choice);
    else conflict.showModal();
  };
}

/**
 * @param {import("./saver.js").Saver} saver
 * @param {(marks: import("./marks.js").Marks) => void} restore
 */
export async function showHistory(saver, restore) {
  const dialog = find(document, "#history", HTMLDialogElement);
  const rows = find(dialog, "tbody", HTMLElement);
  const older = find(dialog, "#older", HTMLButtonElement);
  const fail = (/** @type {unknown} */ error) => showError(dialog, error);

  /** @param {{number: number, summary: string, created_at: string}} revision */
  function rowFor({ number, summary, created_at }) {
    const button = make("button", { className: "quiet", type: "button", ariaLabel: `Restore revision ${number}` }, "Restore");
    button.onclick = () =>
      saver.load(number).then(({ marks }) => {
        restore(marks);
        dialog.close();
        tell(`Revision ${number} is restored. Undo takes it back.`);
      }, fail);
    const when = new Date(created_at).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
    const cells = [String(number), when, summary].map((text) => make("td", {}, text));
    return make("tr", {}, ...cells, make("td", { className: "actions" }, button));
  }

  /** @param {number} page */
  async function list(page) {
    const { results, next } = await call("GET", `${saver.url("revisions/")}&page=${page}`);
    rows.append(...results.map(rowFor));
    find(dialog, ".empty", HTMLElement).hidden = rows.childElementCount > 0;
    Object.assign(older, { hidden: !next, onclick: () => list(page + 1).catch(fail) });
  }

  rows.replaceChildren();
  showError(dialog);
  dialog.showModal();
  await list(1).catch(fail);
}
