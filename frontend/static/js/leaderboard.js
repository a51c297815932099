/** The leaderboard's filters and plots. */
import { find } from "./dom.js";

/** @type {{ react: (id: string, data: object[], layout: object, config: object) => void }} */
const Plotly = Reflect.get(window, "Plotly");

// Without the last two, Plotly's toolbar would link to its makers' site and offer to send the figure there.
const CONFIG = { responsive: true, displaylogo: false, showSendToCloud: false };

function draw() {
  const figures = JSON.parse(find(document, "#figures", HTMLScriptElement).text);
  find(document, "#plots", HTMLElement).hidden = figures.success.data.length === 0;
  for (const [id, { data, layout }] of Object.entries(figures)) {
    Plotly.react(id, data, { ...layout, uirevision: "kept" }, CONFIG);
  }
}

const filters = find(document, "#filters", HTMLFormElement);
filters.addEventListener("change", (event) => {
  const { name, value } = /** @type {HTMLSelectElement} */ (event.target);
  // Another split has other patients, so it starts without filters.
  if (name === "split") location.search = `split=${value}`;
  else filters.submit();
});

document.addEventListener("refreshed", draw);
draw();
