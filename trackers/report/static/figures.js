/** Draws the figures with the chosen trackers, and saves them. The report inlines this file, so it imports nothing. */

/** @type {{react: Function, purge: Function, toImage: Function}} */
const Plotly = Reflect.get(window, "Plotly");

// Plotly's toolbar would link to its makers' site, and offer to send the figure there.
const CONFIG = { responsive: true, displayModeBar: false };
const PRINT = { width: 640, wideWidth: 1000, scale: 4 };
const LEGEND_ROW = 20;

/** @type {Set<Element>} */
const drawn = new Set();

const checkboxes = () => /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(".chooser input")]);
/** @param {Iterable<HTMLInputElement>} boxes */
const ticked = (boxes) => [...boxes].flatMap((box) => (box.checked ? [box.value] : []));

/** @param {Element} card */
function figureOf(card) {
  const figure = JSON.parse(card.querySelector("script")?.text ?? "");
  const { data, layout } = figure;
  const shown = ticked(checkboxes());
  for (const trace of data) if (trace.meta) trace.visible = shown.includes(trace.meta.tracker);
  const lines = layout.showlegend ? data.filter((/** @type {any} */ trace) => trace.visible !== false).length : 0;
  // A legend that scrolls would be cut off in a saved picture.
  layout.height = Math.max(layout.height, 110 + lines * LEGEND_ROW);
  // Dragging to zoom would catch a finger that scrolls.
  layout.dragmode = false;
  return figure;
}

/** @param {HTMLElement} card */
async function draw(card) {
  if (!card.isConnected) return;
  const { data, layout, worst } = figureOf(card);
  const place = /** @type {HTMLElement & {on: Function}} */ (card.querySelector(".figure"));
  const isNew = !drawn.has(place);
  drawn.add(place);
  place.style.height = `${layout.height}px`;
  await Plotly.react(place, data, layout, CONFIG);
  if (!isNew || !drawn.has(place) || !worst || !card.dataset.worst) return;
  place.on("plotly_click", (/** @type {any} */ { points: [point] }) => {
    const query = { entry: point.data.meta?.entry, ...worst.x?.[point.x], ...worst.y?.[point.y] };
    if (query.entry) location.assign(`${card.dataset.worst}&${new URLSearchParams(query)}`);
  });
}

/** @param {boolean} again whether those that are drawn already have changed too */
function drawAll(again) {
  for (const place of drawn) {
    if (place.isConnected) continue;
    Plotly.purge(place);
    drawn.delete(place);
  }
  const chosen = new URLSearchParams(location.search).getAll("show");
  for (const box of checkboxes()) box.checked = chosen.length ? chosen.includes(box.value) : box.defaultChecked;
  // A task for each, so that the tables show first and the page answers in between.
  for (const card of document.querySelectorAll("[data-figure]")) {
    const place = card.querySelector(".figure");
    if (card instanceof HTMLElement && place && (again || !drawn.has(place))) setTimeout(draw, 0, card);
  }
}

/** @param {string[]} names none means the best few */
function choose(names) {
  const address = new URL(location.href);
  address.searchParams.delete("show");
  for (const name of names) address.searchParams.append("show", name);
  history.replaceState(null, "", address);
  drawAll(true);
}

/**
 * At a fixed size, whatever the window's: a PNG 16 cm wide has 400 dots to the inch.
 * @param {Element} card
 * @param {string} name
 */
async function save(card, name) {
  const { data, layout, wide } = figureOf(card);
  const format = name.split(".").at(-1);
  const size = { width: wide ? PRINT.wideWidth : PRINT.width, height: layout.height, scale: format === "png" ? PRINT.scale : 1 };
  const href = await Plotly.toImage({ data, layout }, { format, ...size });
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

document.addEventListener("change", ({ target }) => {
  const chooser = target instanceof Element && target.closest(".chooser");
  if (!chooser) return;
  const names = ticked(chooser.querySelectorAll("input"));
  // No tracker has the empty name, so it keeps an empty choice from meaning the best few.
  choose(names.length ? names : [""]);
});

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  const card = target.closest("[data-figure]");
  if (card && target.dataset.save) save(card, target.dataset.save);
  if (target.dataset.choose) choose(target.dataset.choose === "all" ? [...new Set(checkboxes().map((box) => box.value))] : []);
});

document.addEventListener("refreshed", () => drawAll(false));
drawAll(false);

export {};
