/**
 * Sends a form with files, or a whole folder, to the REST API.
 *
 * data-send-files: the endpoint
 * data-next: the page to open afterwards, where "/0/" stands for the new id
 */
import { call } from "./api.js";
import { find, showError } from "./dom.js";

// Django's limit for one request.
const MOST_FILES = 100;
const LITTER = /\/(\.|__pycache__\/)/;

/** @param {HTMLFormElement} form */
function pickersOf(form) {
  return [...form.querySelectorAll("input")].filter((input) => input.type === "file");
}

/** @param {HTMLFormElement} form */
function bodyOf(form) {
  const chosen = pickersOf(form).flatMap((picker) => [...(picker.files ?? [])]);
  const files = chosen.filter((file) => !LITTER.test(file.webkitRelativePath));
  if (!files.length) throw new Error("Choose a file first.");
  if (files.length > MOST_FILES) throw new Error(`That is more than ${MOST_FILES} files. Send them as one zip file.`);
  const body = new FormData(form);
  for (const file of files) {
    body.append("files", file);
    body.append("paths", file.webkitRelativePath || file.name);
  }
  return body;
}

/** @param {HTMLFormElement} form */
async function send(form) {
  if (form.ariaBusy) return;
  const { sendFiles = "", next = "" } = form.dataset;
  const progress = find(form, "progress", HTMLProgressElement);
  form.ariaBusy = "true";
  progress.hidden = false;
  try {
    const answer = await call("POST", sendFiles, bodyOf(form), (share) => (progress.value = share));
    location.assign(next.replace("/0/", `/${answer.id}/`));
  } catch (error) {
    showError(form, error);
  } finally {
    form.ariaBusy = null;
    progress.hidden = true;
  }
}

for (const form of [...document.forms].filter(({ dataset }) => dataset.sendFiles)) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(form);
  });
  for (const picker of pickersOf(form)) {
    picker.addEventListener("change", () => {
      for (const other of pickersOf(form)) if (other !== picker) other.value = "";
    });
  }
}
