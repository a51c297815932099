/** One short message over the picture. */
import { find } from "../dom.js";

const CARRIED = "ustrack-notice";
const SHOWN_MS = 7000;
const notice = find(document, "#notice", HTMLElement);
let timer = 0;

/** @param {unknown} message text, or an error; empty text clears the notice */
export function tell(message) {
  notice.textContent = message instanceof Error ? message.message : String(message);
  notice.classList.toggle("bad", message instanceof Error);
  clearTimeout(timer);
  timer = setTimeout(() => notice.replaceChildren(), SHOWN_MS);
}

/**
 * Opens another page, and shows the message there.
 * @param {string} url
 * @param {string} message
 */
export function tellAt(url, message) {
  sessionStorage.setItem(CARRIED, message);
  if (url === location.pathname) location.reload();
  else location.assign(url);
}

tell(sessionStorage.getItem(CARRIED) ?? "");
sessionStorage.removeItem(CARRIED);
