/** A study's page: takes dropped scans and sheets, and keeps the list of uploads current. */
import { ApiError, call } from "../api.js";
import { find, showError } from "../dom.js";
import { refresh } from "../live.js";
import { Card, UPLOADS } from "./card.js";
import { dropped, sortOut } from "./choosing.js";
import { adjustMask, measureScale } from "./dialogs.js";

const POLL_MS = 400;
/** Workers take uploads in order, so only the first few can have news. */
const MOST_POLLED = 4;

const section = find(document, "#uploads", HTMLElement);
const zone = find(section, ".drop", HTMLElement);
const news = find(section, "#upload-news", HTMLElement);
const confirmAll = find(section, "#confirm-all", HTMLButtonElement);
const { study = "", editor = "" } = section.dataset;

/** @type {Set<Card>} */
const cards = new Set();
/** @type {File | undefined} the last sheet, for files that come after it */
let sheet;
let sending = Promise.resolve();

const unconfirmed = () => [...cards].filter((card) => card.isUnconfirmed);
const isSending = () => [...cards].some((card) => card.recording);

function showList() {
  const count = unconfirmed().length;
  find(section, "#waiting", HTMLElement).hidden = !cards.size;
  Object.assign(confirmAll, { hidden: cards.size < 2 || !count, textContent: `Confirm all ${count}` });
}

/** @param {string} text */
function tell(text) {
  Object.assign(news, { textContent: text, hidden: !text });
}

/**
 * @param {string} name
 * @param {import("./choosing.js").Recording} [recording]
 */
function addCard(name, recording) {
  const card = new Card(find(section, "template", HTMLTemplateElement), name, recording);
  card.form.onchange = () => {
    // A batch usually shows one structure. Patients are never filled in: a wrong one would go unnoticed.
    const structure = card.field("structure").value;
    for (const other of cards) {
      if (!structure || other.field("structure").value || other.upload?.confirmed) continue;
      other.field("structure").value = structure;
      other.saveTyped();
    }
    card.saveTyped();
  };
  card.form.onsubmit = (event) => {
    event.preventDefault();
    for (const other of cards) other.opensEditor = other === card;
    card.confirm();
  };
  card.button("adjust").onclick = () => card.upload && adjustMask(requestFor(card, card.upload), card.upload.mask, card.upload.proposal);
  card.button("measure").onclick = () => card.upload && measureScale(requestFor(card, card.upload));
  card.button("retry").onclick = () => {
    if (card.recording) return enqueue([card]);
    call("POST", `${card.url}retry/`).then(() => card.reload()).catch((error) => card.showError(error));
  };
  card.button("discard").onclick = () => discard(card).catch((error) => card.showError(error));
  cards.add(card);
  find(section, "#cards", HTMLElement).append(card.form);
  return card;
}

/** @param {Card} card */
function forget(card) {
  cards.delete(card);
  card.form.remove();
  // Scanners reuse file names, so a sheet ends with its batch.
  if (!cards.size) {
    sheet = undefined;
    tell("");
  }
  showList();
}

/** @param {Card} card */
async function discard(card) {
  if (card.upload) await call("DELETE", card.url);
  forget(card);
}

/**
 * @param {Card} card
 * @param {import("./card.js").Upload} upload
 * @returns {import("./dialogs.js").Request}
 */
function requestFor(card, upload) {
  const alike = unconfirmed().filter((other) => other.upload?.width === upload.width && other.upload.height === upload.height);
  return {
    source: { ...upload, url: card.url, hasPreview: true },
    others: alike.length - 1,
    apply: (changes, forOthers) => Promise.all((forOthers ? alike : [card]).map((one) => one.change(changes))),
  };
}

/** @param {import("./choosing.js").Chosen[]} chosen */
async function take(chosen) {
  const { recordings, sheets } = await sortOut(chosen);
  showError(section);
  tell(recordings.length || sheets.length ? "" : "There is no video, DICOM file or series of images in that.");
  const added = recordings.map((recording) => addCard(recording.path, recording));
  showList();
  enqueue(added, sheets);
}

/**
 * @param {Card[]} batch
 * @param {File[]} sheets
 */
function enqueue(batch, sheets = []) {
  sending = sending
    .then(async () => {
      for (const card of batch) {
        if (cards.has(card)) await card.send(study);
        // Discarded while it was on its way.
        if (!cards.has(card)) await discard(card);
      }
      if (!sheets.length && sheet) await fillFrom(sheet, batch);
      for (const one of sheets) await fillFrom(one, [...cards]);
    })
    .catch((error) => showError(section, error));
}

/**
 * @param {File} file
 * @param {Card[]} batch
 */
async function fillFrom(file, batch) {
  const sent = batch.filter((card) => card.upload && !card.upload.confirmed);
  sheet = sent.length ? undefined : file;
  if (!sent.length) return tell(`${file.name} will fill in the scans that you drop next.`);
  const body = new FormData();
  body.set("file", file);
  body.set("study", study);
  for (const card of sent) body.append("uploads", `${card.upload?.id}`);
  /** @type {Record<string, import("./card.js").Upload[]>} */
  const { filled, not_named: left } = await call("POST", `${UPLOADS}sheet/`, body);
  sheet = file;
  await Promise.all(sent.map((card) => card.reload()));
  const missing = left.length ? ` It does not name ${left.map((upload) => upload.file_name).join(", ")}.` : "";
  tell(`${file.name} filled in ${filled.length} of ${sent.length}.${missing}`);
}

async function poll() {
  for (const card of [...cards].filter((card) => card.isWorking).slice(0, MOST_POLLED)) {
    // Any other error may be a restart, and the next poll will tell.
    await card.reload().catch((error) => error instanceof ApiError && error.status === 404 && forget(card));
  }
  const done = [...cards].filter((card) => card.upload?.status === "done");
  done.forEach(forget);
  const next = done.find((card) => card.opensEditor);
  if (next && !isSending()) location.assign(editor.replace("/0/", `/${next.upload?.target}/`));
  else if (done.length) refresh();
  showList();
  setTimeout(poll, POLL_MS);
}

async function loadEarlier() {
  for (let page = 1, more = true; more; page++) {
    const { results, next } = await call("GET", `${UPLOADS}?study=${study}&pending=true&page=${page}`);
    for (const upload of results) addCard(upload.file_name).show(upload);
    more = Boolean(next);
  }
  showList();
}

confirmAll.onclick = async () => {
  const batch = unconfirmed();
  if (!batch.every((card) => card.form.reportValidity())) return;
  for (const card of batch) await card.confirm();
};

for (const picker of zone.querySelectorAll("input")) {
  picker.onchange = () => {
    take([...(picker.files ?? [])].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
    picker.value = "";
  };
}

// The whole page takes a drop, since a near miss would make the browser leave to play the file.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  if (event.dataTransfer) dropped(event.dataTransfer).then(take).catch((error) => showError(section, error));
});

document.addEventListener("click", async ({ target }) => {
  const url = target instanceof HTMLElement && target.dataset.measure;
  if (!url) return;
  const source = { ...(await call("GET", url)), url, hasPreview: false };
  measureScale({ source, others: 0, apply: (changes) => call("PATCH", url, changes).then(refresh) });
});

addEventListener("beforeunload", (event) => {
  if (isSending()) event.preventDefault();
});

sending = loadEarlier().catch((error) => showError(section, error));
poll();
