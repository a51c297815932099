/**
 * Sends forms to the REST API, so that pages and programs change things by one path.
 *
 * data-post, data-patch or data-delete: the endpoint
 * data-confirm: a question to ask first
 * data-on-change: send when a field changes
 * data-then: the page to open afterwards, where "/0/" stands for the new id; without it, the page refreshes
 * data-show, data-shown-as: a field of the answer to show for copying, and its caption
 */
import { call } from "./api.js";
import { make, showError } from "./dom.js";
import { refresh } from "./live.js";

const METHODS = ["post", "patch", "delete"];

/**
 * Checkboxes with a value make a list; one without is true or false.
 * @param {HTMLFormElement} form
 */
function valuesOf(form) {
  /** @type {Record<string, any>} */
  const values = {};
  for (const field of form.querySelectorAll("input, select, textarea")) {
    const { name, type, value, checked } = /** @type {HTMLInputElement} */ (field);
    if (!name || (type === "radio" && !checked)) continue;
    if (type !== "checkbox") values[name] = value;
    else if (!field.hasAttribute("value")) values[name] = checked;
    else values[name] = [...(values[name] ?? []), ...(checked ? [value] : [])];
  }
  return values;
}

/**
 * @param {string} caption
 * @param {string} text
 */
function showForCopying(caption, text) {
  const field = make("input", { value: text, readOnly: true });
  const done = make("button", { className: "primary" }, "Done");
  const label = make("label", {}, caption, field);
  const form = make("form", { method: "dialog", className: "stack" }, label, done);
  const dialog = make("dialog", {}, form);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  field.select();
}

/**
 * @param {HTMLFormElement} form
 * @param {string} method
 */
async function send(form, method) {
  const { confirm: question, then, show, shownAs = "" } = form.dataset;
  if (form.ariaBusy || (question && !confirm(question))) return;
  form.ariaBusy = "true";
  try {
    const answer = await call(method.toUpperCase(), form.dataset[method] ?? "", valuesOf(form));
    showError(form);
    if (then) return location.assign(then.replace("/0/", `/${answer?.id}/`));
    if (method === "post") form.reset();
    await refresh();
    if (show) showForCopying(shownAs, answer[show]);
  } catch (error) {
    showError(form, error);
  } finally {
    form.ariaBusy = null;
  }
}

export function sendFormsToApi() {
  document.addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    const method = METHODS.find((name) => name in form.dataset);
    if (!method) return;
    event.preventDefault();
    send(form, method);
  });
  document.addEventListener("change", (event) => {
    const { form } = /** @type {HTMLInputElement} */ (event.target);
    if (form && "onChange" in form.dataset) form.requestSubmit();
  });
}
