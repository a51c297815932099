/** One upload in the list: from sending the file to confirming its mask. */
import { call } from "../api.js";
import { find, showError } from "../dom.js";
import { Shot } from "./shot.js";
import { zip } from "./zip.js";

/**
 * @typedef {import("./shot.js").Size & {
 *   id: number, file_name: string, status: string, progress: number, error: string, confirmed: boolean,
 *   target: number | null, patient: string, pseudonym: string, structure: string, hidden: boolean,
 *   mm_per_px_x: number | null, mm_per_px_y: number | null, scale_doubt: string,
 *   mask: import("./shot.js").Mask, proposal: import("./shot.js").Mask,
 * }} Upload
 */

export const UPLOADS = "/api/uploads/";
const MOST_BYTES = 4 * 2 ** 30;
const MOST_FRAMES = 50_000;
const NAMES = /** @type {const} */ (["patient", "structure"]);

export class Card {
  /** @type {Upload | undefined} until the file has been sent */
  upload;
  /** Whether to open the editor once this is a scan. */
  opensEditor = false;
  /** @type {Shot | undefined} */
  #shot;
  /** @type {Promise<unknown>} requests go one at a time, so that no answer undoes a later one */
  #turn = Promise.resolve();

  /**
   * @param {HTMLTemplateElement} template
   * @param {string} name
   * @param {import("./choosing.js").Recording} [recording] what is still to be sent
   */
  constructor(template, name, recording) {
    this.form = find(document.importNode(template.content, true), "form", HTMLFormElement);
    this.recording = recording;
    this.form.ariaLabel = this.#part("h2").textContent = name || "Upload";
    this.#showState("Waiting to be sent");
  }

  get url() {
    return `${UPLOADS}${this.upload?.id}/`;
  }

  get isUnconfirmed() {
    return this.upload?.status === "unconfirmed";
  }

  get isWorking() {
    return this.upload?.status === "queued" || this.upload?.status === "running";
  }

  /** @param {string} name */
  field(name) {
    return find(this.form, `input[name=${name}]`, HTMLInputElement);
  }

  /** @param {string} name */
  button(name) {
    return find(this.form, `button[name=${name}]`, HTMLButtonElement);
  }

  /** @param {string} selector */
  #part(selector) {
    return find(this.form, selector, HTMLElement);
  }

  #typed() {
    return { patient: this.field("patient").value, structure: this.field("structure").value, hidden: this.field("hidden").checked };
  }

  /** @param {unknown} [error] */
  showError(error) {
    showError(this.#part(":scope > .stack"), error);
  }

  /** @param {string} study */
  async send(study) {
    if (!this.recording) return;
    const { path, files } = this.recording;
    this.showError();
    try {
      if (files.length > MOST_FRAMES + 1) throw new Error("This has more than 50,000 frames. Cut it into shorter scans.");
      if (files.reduce((bytes, file) => bytes + file.size, 0) > MOST_BYTES) throw new Error("This is larger than 4 GB. Cut it into shorter scans.");
      this.#showState("Sending", 0);
      const body = new FormData();
      body.set("file", files.length > 1 ? await zip(files) : files[0], "scan");
      body.set("path", path);
      body.set("study", study);
      const upload = await call("POST", UPLOADS, body, (share) => this.#showState("Sending", share));
      const typed = this.#typed();
      this.recording = undefined;
      this.show(upload);
      if (Object.values(typed).some(Boolean)) await this.change(typed);
    } catch (error) {
      if (this.recording) this.#showState("Not sent");
      this.button("retry").hidden = !this.recording;
      this.showError(error);
    }
  }

  /**
   * @param {string} method
   * @param {string} action
   * @param {object} [body]
   */
  #request(method, action, body) {
    const answered = this.#turn.then(async () => this.show(await call(method, this.url + action, body)));
    this.#turn = answered.catch(() => {});
    return answered;
  }

  /** @param {object} changes */
  change(changes) {
    return this.#request("PATCH", "", changes);
  }

  /** Saves what is typed, so that it outlasts the page. */
  saveTyped() {
    if (this.upload) this.change(this.#typed()).catch((error) => this.showError(error));
  }

  reload() {
    return this.#request("GET", "");
  }

  /** What is on the screen is what is confirmed, whatever another tab has saved. */
  async confirm() {
    try {
      await this.#request("POST", "confirm/", { ...this.#typed(), mask: this.upload?.mask });
    } catch (error) {
      this.showError(error);
    }
  }

  /** @param {Upload} upload */
  show(upload) {
    const before = this.upload;
    this.upload = upload;
    for (const name of NAMES) {
      // Not over what is being typed.
      const field = this.field(name);
      if (upload[name] !== (before?.[name] ?? "") && (!field.value || field !== document.activeElement)) field.value = upload[name];
    }
    if (!before) this.field("hidden").checked ||= upload.hidden;
    if (upload.mask && !this.#shot) {
      this.#shot = new Shot(upload);
      Object.assign(this.#shot.image, { loading: "lazy", src: `${this.url}preview/` });
      this.#part(".thumb").append(this.#shot.element);
    }
    this.#shot?.drawMask(upload.mask);
    this.#showState(stateOf(upload), upload.status === "running" ? upload.progress : undefined);
    this.#showScale(upload);
    this.showError(upload.error ? new Error(upload.error) : undefined);
  }

  /**
   * @param {string} text
   * @param {number} [progress]
   */
  #showState(text, progress) {
    const hasFailed = this.upload?.status === "failed";
    this.#part(".state").textContent = text;
    Object.assign(this.#part("progress"), { hidden: progress === undefined, value: progress ?? 0, ariaLabel: text });
    Object.assign(this.#part("fieldset"), { hidden: hasFailed, disabled: this.upload?.confirmed });
    for (const name of ["confirm", "adjust", "measure"]) this.button(name).hidden = !this.isUnconfirmed;
    // Enter in a field presses even a hidden button.
    this.button("confirm").disabled = !this.isUnconfirmed;
    this.#part(".scale").hidden = !this.isUnconfirmed;
    this.button("retry").hidden = !hasFailed;
    this.button("discard").hidden = this.isWorking && Boolean(this.upload?.confirmed);
  }

  /** @param {Upload} upload */
  #showScale({ mm_per_px_x: x, mm_per_px_y: y, scale_doubt: doubt }) {
    const known = x && y && [...new Set([x.toPrecision(3), y.toPrecision(3)])].join(" by ");
    const why = doubt ? `The file's scale is doubtful: ${doubt}.` : "The scale is unknown.";
    const line = this.#part(".scale");
    line.textContent = known ? `${known} mm per pixel.` : `${why} For results in millimetres, measure it now, before the ruler is masked.`;
    line.className = doubt && !known ? "scale doubtful" : "scale muted";
  }
}

/** @param {Upload} upload */
function stateOf({ status, confirmed, frames, width, height, patient, pseudonym }) {
  if (status === "failed") return "Failed";
  if (status !== "unconfirmed") return confirmed ? "Masking" : status === "queued" ? "Waiting to be read" : "Reading";
  const size = `${frames} ${frames === 1 ? "frame" : "frames"} of ${width} by ${height} pixels.`;
  return patient && patient === pseudonym ? `${size} The pseudonym is made from the file's patient ID.` : size;
}
