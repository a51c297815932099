/** Changes a leaderboard's filters and view in the address, and then on the page without reloading Plotly. */
import { refresh } from "./live.js";

async function show() {
  document.body.ariaBusy = "true";
  await refresh();
  document.body.ariaBusy = null;
}

/** @param {URL} address */
function go(address) {
  history.pushState(null, "", address);
  show();
}

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement) || !target.closest("#filters")) return;
  const address = new URL(location.href);
  const query = address.searchParams;
  // Another split has other patients, so it starts without filters.
  if (target.name === "split") for (const name of [...query.keys()]) if (!["view", "show"].includes(name)) query.delete(name);
  if (target.value) query.set(target.name, target.value);
  else query.delete(target.name);
  go(address);
});

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[data-stay]");
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const address = new URL(link.href);
  // The trackers in the plots may have been chosen after the link was made.
  address.searchParams.delete("show");
  for (const name of new URLSearchParams(location.search).getAll("show")) address.searchParams.append("show", name);
  go(address);
});

addEventListener("popstate", show);
