/** Finding and making elements. Text is only ever set as text. */

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Shows an error at the end of `place`, instead of the one before; with no error, only clears it.
 * @param {Element} place
 * @param {unknown} [error]
 */
export function showError(place, error) {
  place.querySelector(":scope > .error")?.remove();
  if (error instanceof Error) place.append(make("p", { className: "error", role: "alert" }, error.message));
}
