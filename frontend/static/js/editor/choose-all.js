/** A checkbox with `data-chooses` ticks every checkbox of that name. */
document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  for (const box of document.querySelectorAll("input")) if (box.name === target.dataset.chooses) box.checked = target.checked;
});
