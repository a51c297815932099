/**
 * Keeps a page current without reloading it. An element with `data-live` and an id is replaced by its
 * newer self; while one has `data-busy` too, that happens every second. "refreshed" is then sent to the document.
 */

const POLL_MS = 1000;
let timer = 0;
let latest = 0;

/** What the server last sent for each element, to leave unchanged ones (and their open details) alone. */
const lastSent = new Map([...document.querySelectorAll("[data-live]")].map((live) => [live.id, live.outerHTML]));

export async function refresh() {
  clearTimeout(timer);
  const turn = ++latest;
  try {
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (turn !== latest) return;
    for (const newer of page.querySelectorAll("[data-live]")) replace(newer);
    document.dispatchEvent(new Event("refreshed"));
  } catch {
    // The server may be restarting; the next poll will tell.
  }
  pollWhileBusy();
}

/** @param {Element} newer */
function replace(newer) {
  const older = document.getElementById(newer.id);
  if (!older || lastSent.get(newer.id) === newer.outerHTML) return;
  lastSent.set(newer.id, newer.outerHTML);
  const controls = "a, button, input, select, summary";
  const focused = [...older.querySelectorAll(controls)].findIndex((control) => control === document.activeElement);
  for (const open of older.querySelectorAll("details[open][id]")) newer.querySelector(`#${open.id}`)?.setAttribute("open", "");
  older.replaceWith(newer);
  const control = newer.querySelectorAll(controls)[focused];
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
}

export function pollWhileBusy() {
  clearTimeout(timer);
  if (document.querySelector("[data-live][data-busy]")) timer = setTimeout(refresh, POLL_MS);
}
