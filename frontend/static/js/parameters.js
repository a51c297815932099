/** The form that enters a tracker with chosen parameters and seeds. */
import { call } from "./api.js";
import { find, showError } from "./dom.js";

const form = find(document, "#parameters", HTMLFormElement);
const presets = JSON.parse(find(document, "#presets", HTMLScriptElement).text);
const preset = form.querySelector("select");
const fields = /** @type {HTMLElement[]} */ ([...form.querySelectorAll("[data-parameter]")]);

/**
 * A comma alone parts nothing: "0,5" may be a half, and is left for the server to refuse.
 * @param {string} text
 */
function numbersIn(text) {
  return text.split(/,?[\s;]+/).filter(Boolean);
}

/** @param {HTMLElement} field */
function valuesOf(field) {
  const inputs = [...field.querySelectorAll("input")];
  if (field instanceof HTMLFieldSetElement) return inputs.filter((box) => box.checked).map((box) => box.value);
  const { value } = find(field, "input", HTMLInputElement);
  return field.dataset.type === "str" ? [value].filter(Boolean) : numbersIn(value);
}

function showKeptValues() {
  for (const field of fields) {
    const { parameter = "", default: fallback } = field.dataset;
    const kept = String(presets[preset?.value ?? ""]?.[parameter] ?? fallback);
    if (field instanceof HTMLFieldSetElement) find(field, "[data-kept]", HTMLElement).textContent = kept;
    else find(field, "input", HTMLInputElement).placeholder = kept;
  }
}

async function send() {
  const { endpoint = "", next = "", benchmark, tracker } = form.dataset;
  const given = fields.filter((field) => valuesOf(field).length);
  const seeds = numbersIn(find(form, "#seeds", HTMLInputElement).value);
  await call("POST", endpoint, {
    benchmark,
    trackers: [tracker],
    preset: preset?.value ?? "",
    parameters: Object.fromEntries(given.map((field) => [field.dataset.parameter, valuesOf(field)])),
    seeds,
  });
  location.assign(next);
}

showKeptValues();
preset?.addEventListener("change", showKeptValues);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  send().catch((error) => showError(form, error));
});
