/** Sorts a table by the heading that is chosen. The report inlines this file, so it imports nothing. */

/** @type {Map<string, {title: string, descending: boolean}>} by table, to outlast a refresh of the page */
const orders = new Map();

/** @param {HTMLTableElement} table */
function sort(table) {
  const order = orders.get(table.dataset.sortable ?? "");
  if (!order) return;
  const headings = [...table.rows[0].cells];
  const column = headings.findIndex((heading) => heading.textContent === order.title);
  if (column < 0) return;
  const way = order.descending ? -1 : 1;
  const numeric = headings[column].matches(".number");
  /** @type {(one: HTMLElement, other: HTMLElement) => number} */
  const compare = (one, other) => {
    if (!numeric) return way * (one.textContent ?? "").localeCompare(other.textContent ?? "", undefined, { numeric: true });
    const [first, second] = [one.dataset.value, other.dataset.value];
    // Rows without a value go last either way.
    return first && second ? way * (Number(first) - Number(second)) : Number(!first) - Number(!second);
  };
  const [body] = table.tBodies;
  body.append(...[...body.rows].sort((one, other) => compare(one.cells[column], other.cells[column])));
  for (const heading of headings) heading.ariaSort = null;
  headings[column].ariaSort = order.descending ? "descending" : "ascending";
}

document.addEventListener("click", ({ target }) => {
  const heading = target instanceof Element && target.closest("[data-sortable] thead th");
  const table = heading && heading.closest("table");
  if (!(heading instanceof HTMLElement) || !table) return;
  const descending = heading.ariaSort ? heading.ariaSort === "ascending" : heading.dataset.better === "1";
  orders.set(table.dataset.sortable ?? "", { title: heading.textContent ?? "", descending });
  sort(table);
});

document.addEventListener("refreshed", () => {
  for (const table of document.querySelectorAll("table")) if (!table.querySelector("[aria-sort]")) sort(table);
});

export {};
