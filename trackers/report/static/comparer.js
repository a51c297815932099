/** Says how the two chosen trackers compare. The report inlines this file, so it imports nothing. */

document.addEventListener("change", ({ target }) => {
  const comparer = target instanceof Element && target.closest(".comparer");
  if (!(comparer instanceof HTMLElement)) return;
  const places = [...comparer.querySelectorAll("select")].map((select) => select.selectedIndex);
  const sentence = JSON.parse(comparer.dataset.sentences ?? "{}")[places.sort((one, other) => one - other).join(" ")];
  comparer.querySelector("output")?.replaceChildren(sentence ?? "Choose two different trackers.");
});

export {};
