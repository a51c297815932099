/** A study's drop zone: lists the chosen files for naming, then sends them one by one. */
import { call } from "./api.js";
import { find, showError } from "./dom.js";
import { refresh } from "./live.js";

const form = find(document, "#upload", HTMLFormElement);
const zone = find(form, ".drop", HTMLElement);
const picker = find(zone, "input", HTMLInputElement);
const chosen = find(form, "#chosen", HTMLElement);
const rows = find(chosen, "tbody", HTMLTableSectionElement);
const sendButton = find(chosen, ".primary", HTMLButtonElement);

/** @type {Map<HTMLTableRowElement, File>} */
const waiting = new Map();

/**
 * @param {ParentNode} parent
 * @param {string} name
 */
const field = (parent, name) => find(parent, `[name=${name}]`, HTMLInputElement);

/** @param {Iterable<File>} files */
function choose(files) {
  for (const file of files) {
    const row = find(document.importNode(find(form, "template", HTMLTemplateElement).content, true), "tr", HTMLTableRowElement);
    row.cells[0].textContent = file.name;
    find(row, "button", HTMLButtonElement).onclick = () => forget(row);
    waiting.set(row, file);
    rows.append(row);
  }
  chosen.hidden = waiting.size === 0;
  if (waiting.size) field(rows, "patient").focus();
}

/** @param {HTMLTableRowElement} row */
function forget(row) {
  waiting.delete(row);
  row.remove();
  chosen.hidden = waiting.size === 0;
}

/**
 * @param {HTMLTableRowElement} row
 * @param {File} file
 */
async function send(row, file) {
  const body = new FormData();
  body.set("file", file);
  body.set("study", field(form, "study").value);
  body.set("hidden", String(field(form, "hidden").checked));
  for (const name of ["patient", "structure"]) body.set(name, field(row, name).value);
  const bar = find(row, "progress", HTMLProgressElement);
  bar.hidden = false;
  try {
    await call("POST", form.action, body, (share) => (bar.value = share));
    forget(row);
    refresh();
  } catch (error) {
    bar.hidden = true;
    showError(row.cells[0], error);
  }
}

picker.addEventListener("change", () => {
  choose(picker.files ?? []);
  picker.value = "";
});

// The whole page takes a drop, since a near miss would make the browser leave to play the file.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  choose(event.dataTransfer?.files ?? []);
});

// A batch usually shows one structure. Patients are never filled in: a wrong one would go unnoticed.
rows.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.name !== "structure") return;
  for (const row of waiting.keys()) field(row, "structure").value ||= target.value;
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  sendButton.disabled = true;
  for (const [row, file] of [...waiting]) if (waiting.has(row)) await send(row, file);
  sendButton.disabled = false;
});

addEventListener("beforeunload", (event) => {
  if (sendButton.disabled) event.preventDefault();
});
