/** The editor's dialogs that import a file into the track, and export the track or the reference. */
import { ApiError, call } from "./api.js";
import { find, make, showError } from "./dom.js";

const POLL_MS = 100;
const IMPORTED = "ustrack-imported";

/** The server must have every edit before it reads or changes the track. */
async function editsSaved() {
  const label = find(document, "#save-state", HTMLElement);
  while (label.dataset.state === "saving") await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  if (label.dataset.state !== "saved") throw new Error("Your track is not saved yet. Try again once it is.");
}

/**
 * @param {HTMLFormElement} form
 * @param {string} [text]
 * @param {string[]} notes
 */
function showOutcome(form, text, notes = []) {
  const lines = notes.map((note) => make("p", { className: "notice" }, note));
  find(form, ".outcome", HTMLElement).replaceChildren(...(text ? [make("p", {}, text), ...lines] : []));
}

/**
 * @param {HTMLFormElement} form
 * @param {{detail: string, field: string, choices: {value: string, meaning: string}[]}} question
 */
function ask(form, { detail, field, choices }) {
  const options = choices.map(({ value, meaning }) => {
    const text = field === "track" ? [...new Set([value, meaning])].filter(Boolean).join(": ") : meaning;
    return make("option", { value }, text);
  });
  const select = make("select", { name: field, required: true }, make("option", { value: "" }, "Choose…"), ...options);
  find(form, ".questions", HTMLElement).append(make("label", {}, detail, select));
  select.focus();
}

/** @param {HTMLFormElement} form */
async function importFile(form) {
  await editsSaved();
  let answer;
  try {
    answer = await call("POST", form.action, new FormData(form));
  } catch (error) {
    if (error instanceof ApiError && error.body?.choices) return ask(form, error.body);
    throw error;
  }
  const { changed, visible, absent, unlabelled, notes } = answer;
  const read = `The file has ${visible} visible, ${absent} absent and ${unlabelled} unlabelled frames.`;
  if (!changed) return showOutcome(form, `${read} Your track did not change.`, notes);
  // The editor starts again from the new revision, and the outcome waits for it.
  const earlier = answer.revision > 1 ? " The earlier version is in History." : "";
  sessionStorage.setItem(IMPORTED, JSON.stringify([`${read} Your track changed on ${changed} of them.${earlier}`, notes]));
  location.reload();
}

/** @param {HTMLFormElement} form */
async function exportFile(form) {
  const what = find(form, "[name=what]", HTMLSelectElement);
  if ("own" in what.selectedOptions[0].dataset) await editsSaved();
  const response = await fetch(`${what.value}?to=${find(form, "[name=to]", HTMLSelectElement).value}`).catch(() => null);
  if (!response?.ok) throw new ApiError(response?.status ?? 0, await response?.json().catch(() => null));
  const [, encoded, plain] = response.headers.get("Content-Disposition")?.match(/filename(?:\*=utf-8''(.*)|="(.*)")/) ?? [];
  const name = plain ?? decodeURIComponent(encoded);
  const link = make("a", { href: URL.createObjectURL(await response.blob()), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
  showOutcome(form, `Downloaded ${name}.`, JSON.parse(response.headers.get("Ustrack-Notes") ?? "[]"));
}

/** @param {HTMLDialogElement} dialog */
async function open(dialog) {
  // The page began with the reference chosen if the track was empty then.
  const own = dialog.querySelector("[data-own]");
  if (own instanceof HTMLOptionElement && document.querySelector("[data-command=undo]:enabled")) own.selected = true;
  dialog.showModal();
  const select = find(dialog, "[name=format], [name=to]", HTMLSelectElement);
  /** @type {{name: string, title: string}[]} */
  const formats = await call("GET", "/api/formats/");
  if (select.length < formats.length) select.append(...formats.map(({ name, title }) => make("option", { value: name }, title)));
}

for (const button of document.querySelectorAll("button[data-opens]")) {
  const dialog = find(document, `#${button.getAttribute("data-opens")}`, HTMLDialogElement);
  const form = find(dialog, "form", HTMLFormElement);
  const submit = find(form, ".primary", HTMLButtonElement);
  const fail = (/** @type {unknown} */ error) => showError(form, error);
  button.addEventListener("click", () => open(dialog).catch(fail));
  find(form, "[data-closes]", HTMLElement).onclick = () => dialog.close();

  // Answers belong to the file and format that raised their questions.
  form.onchange = ({ target }) => {
    if (target instanceof Element && !target.closest(".questions")) form.querySelector(".questions")?.replaceChildren();
    showOutcome(form);
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    showError(form);
    showOutcome(form, "Working…");
    submit.disabled = true;
    await (dialog.id === "import" ? importFile : exportFile)(form).catch(fail);
    if (find(form, ".outcome", HTMLElement).textContent === "Working…") showOutcome(form);
    submit.disabled = false;
  };
}

const imported = sessionStorage.getItem(IMPORTED);
if (imported) {
  sessionStorage.removeItem(IMPORTED);
  const dialog = find(document, "#imported", HTMLDialogElement);
  const [text, notes] = JSON.parse(imported);
  showOutcome(find(dialog, "form", HTMLFormElement), text, notes);
  dialog.showModal();
}
