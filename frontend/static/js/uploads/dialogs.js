/** The dialogs that adjust a mask and measure a scale. */
import { find, showError } from "../dom.js";
import { Board } from "./board.js";
import { cornersOf } from "./shot.js";

/** @typedef {import("./shot.js").Mask} Mask */
/** @typedef {import("./board.js").Handle} Handle */
/**
 * @typedef {object} Request
 * @property {import("./board.js").Source} source
 * @property {number} others how many other scans the answer could also be for
 * @property {(changes: object, forOthers: boolean) => Promise<unknown>} apply
 */

/**
 * Stays open, and shows why, if the server refuses the changes.
 * @param {string} id
 * @param {Request} request
 * @param {() => object} changes
 */
function open(id, { source, others, apply }, changes) {
  const dialog = find(document, id, HTMLDialogElement);
  const form = find(dialog, "form", HTMLFormElement);
  const alike = find(form, "[name=alike]", HTMLInputElement);
  form.reset();
  showError(form);
  alike.hidden = !others;
  find(form, "[name=alike] + span", HTMLElement).textContent = others ? `Also for the ${others} other of this size` : "";
  find(form, "[name=cancel]", HTMLElement).onclick = () => dialog.close();
  form.onsubmit = (event) => {
    event.preventDefault();
    apply(changes(), others > 0 && alike.checked).then(() => dialog.close(), (error) => showError(form, error));
  };
  const board = new Board(find(form, ".view", HTMLElement), source);
  dialog.showModal();
  return { form, board };
}

/** @param {number[][]} corners two opposite ones */
function boxBetween([[x0, y0], [x1, y1]]) {
  return [Math.min(x0, x1), Math.min(y0, y1), Math.max(1, Math.abs(x1 - x0)), Math.max(1, Math.abs(y1 - y0))];
}

/**
 * @param {Request} request
 * @param {Mask} current
 * @param {Mask} proposal
 */
export function adjustMask(request, current, proposal) {
  const { width, height } = request.source;
  /** @type {number[][]} */
  let outline = [];
  /** @type {number[][][]} two opposite corners of each */
  let covers = [];
  const mask = () => ({ outline, covers: covers.map(boxBetween) });
  const { form, board } = open("#mask-dialog", request, () => ({ mask: mask() }));
  /** @param {string} name */
  const button = (name) => find(form, `[name=${name}]`, HTMLButtonElement);

  /** @param {Mask} from */
  function load(from) {
    outline = structuredClone(from.outline);
    covers = from.covers.map(([x, y, w, h]) => [[x, y], [x + w, y + h]]);
    rebuild();
  }

  /** @param {string} [label] the handle to go on with */
  function rebuild(label = "") {
    board.setHandles([...outline.flatMap(outlineHandles), ...covers.flatMap(coverHandles)]);
    board.focus(label);
  }

  /** @type {(corner: number[], index: number) => Handle[]} */
  const outlineHandles = (_, index) => [
    {
      label: `Corner ${index + 1}`,
      place: () => outline[index],
      move: (point) => (outline[index] = point),
      remove: outline.length > 3 ? () => (outline.splice(index, 1), rebuild(`Corner ${index || 1}`)) : undefined,
    },
    {
      label: `New corner after ${index + 1}`,
      small: true,
      place: () => outline[index].map((at, axis) => (at + outline[(index + 1) % outline.length][axis]) / 2),
      move: (point) => (outline.splice(index + 1, 0, point), rebuild(`Corner ${index + 2}`)),
    },
  ];

  /** @type {(cover: number[][], index: number) => Handle[]} */
  const coverHandles = (cover, index) =>
    ["start", "end"].map((name, end) => ({
      label: `Cover ${index + 1}, ${name}`,
      place: () => cover[end],
      move: (point) => (cover[end] = point),
      remove: () => (covers.splice(index, 1), rebuild("Corner 1")),
    }));

  /** @param {number[][]} cover */
  function addCover(cover) {
    covers.push(cover);
    rebuild(`Cover ${covers.length}, end`);
    return cover;
  }

  board.onChange = () => {
    board.drawMask(mask());
    button("remove").disabled = !board.selected?.remove;
  };
  board.onDraw = (start) => {
    if (new FormData(form).get("tool") === "cover") {
      const cover = addCover([start, start]);
      return (end) => (cover[1] = end);
    }
    outline = [start, start, start, start];
    rebuild();
    return (end) => (outline = cornersOf(boxBetween([start, end])));
  };
  button("add").onclick = () => addCover([[0.4 * width, 0.46 * height], [0.6 * width, 0.54 * height]]);
  button("remove").onclick = () => board.selected?.remove?.();
  button("whole").onclick = () => load({ outline: cornersOf([0, 0, width, height]), covers: [] });
  button("proposal").onclick = () => load(proposal);
  load(current);
}

/** @param {Request} request */
export function measureScale(request) {
  const { width, height } = request.source;
  const ends = [[0.9 * width, 0.2 * height], [0.9 * width, 0.8 * height]];
  const { form, board } = open("#ruler-dialog", request, () => {
    const typed = new FormData(form);
    const millimetres = Number(String(typed.get("amount")).replace(",", ".")) * Number(typed.get("unit"));
    return { ruler: { start: ends[0], end: ends[1], millimetres } };
  });
  board.onChange = () => board.drawLine(ends);
  board.onDraw = (start) => {
    ends[0] = start;
    return (end) => (ends[1] = end);
  };
  board.setHandles(
    ["Start of the line", "End of the line"].map((label, end) => ({ label, place: () => ends[end], move: (point) => (ends[end] = point) })),
  );
}
