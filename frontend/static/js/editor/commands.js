/** Runs a command by its key or by its button, and lists the keys in the help. */
import { find, make } from "../dom.js";

/**
 * @typedef {object} Command
 * @property {string[]} keys such as "F", "Space" or "Ctrl+Shift+Z"
 * @property {string} help
 * @property {(event: Event) => unknown} run
 * @property {boolean} [repeats] whether holding the key runs it again
 * @property {string} [shownAs] the keys, where the help should not list them all
 */

/** @param {KeyboardEvent} event */
function keyOf(event) {
  // On a keyboard without Latin letters, the key in the letter's place counts.
  const letter = /^[^\x00-\x7f]$/.test(event.key) && event.code.match(/^Key(.)$/)?.[1];
  const key = letter || (event.key === " " ? "Space" : event.key.replace("Arrow", ""));
  const isSymbol = /^[^a-z]$/i.test(key);
  const modifiers = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && !isSymbol && "Shift"];
  return [...modifiers.filter(Boolean), key.length === 1 ? key.toUpperCase() : key].join("+");
}

/**
 * Whether the control that has the focus needs this key for itself.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ target, key }) {
  if (!(target instanceof HTMLElement)) return false;
  if (document.querySelector("dialog[open]")) return true;
  if (target.matches("[type=range], select")) return key.length > 1 || key === " ";
  if (target.matches("button, summary, [type=checkbox], [type=radio]")) return key === " ";
  return target.matches("input");
}

/** @param {Record<string, Command>} commands by the name in a button's `data-command` */
export function bind(commands) {
  const all = Object.values(commands);
  document.addEventListener("keydown", (event) => {
    const command = all.find(({ keys }) => keys.includes(keyOf(event)));
    if (!command || belongsToControl(event)) return;
    event.preventDefault();
    if (command.repeats || !event.repeat) command.run(event);
  });
  for (const button of document.querySelectorAll("button")) {
    const command = commands[button.dataset.command ?? ""];
    if (!command) continue;
    button.title = command.keys.length ? `${command.help} (${command.keys[0]})` : command.help;
    button.ariaKeyShortcuts = command.keys[0]?.replace("Ctrl", "Control") ?? null;
    button.addEventListener("click", command.run);
  }
  // After a click, Space must play rather than press the same control again.
  document.addEventListener("click", ({ target, detail }) => {
    const control = target instanceof Element && target.closest("button, summary, label.check, [type=range]");
    if (control && detail && !control.closest("dialog")) setTimeout(() => blurWithin(control));
  });
  const rows = all.filter(({ keys }) => keys.length).map(({ keys, shownAs, help }) => {
    const names = (shownAs ? [shownAs] : keys).map((key) => make("kbd", {}, key));
    return make("div", {}, make("dt", {}, ...names), make("dd", {}, help));
  });
  find(document, "#help dl", HTMLElement).append(...rows);
}

/** @param {Element} control */
function blurWithin(control) {
  const focused = document.activeElement;
  if (focused instanceof HTMLElement && control.contains(focused)) focused.blur();
}
