/** Drawing a part of a page again. For htmx, mark the part `hx-ext="patch" hx-swap="patch"`. */

/** @type {WeakMap<Element, string>} What each element was as the server sent it, before any script or translator. */
const gists = new WeakMap();

/** @param {Element} element A control or a sentence counts whole, and a mere box apart from its contents. */
const isABox = (element) =>
  !element.matches("form, a, button, summary") &&
  ![...element.childNodes].some((node) => node instanceof Text && node.data.trim());

/** @param {Element} element */
function gistOf(element) {
  if (!gists.has(element)) {
    const { outerHTML } = /** @type {Element} */ (element.cloneNode(!isABox(element)));
    gists.set(element, outerHTML.replace(/name="(csrfmiddlewaretoken|once)" value="[^"]*"/g, ""));
    for (const child of isABox(element) ? element.children : []) gistOf(child);
  }
  return gists.get(element);
}

/** @param {Element} part Before a script or a translator has changed it. */
export function remember(part) {
  for (const child of part.children) gistOf(child);
}

/**
 * Replace only what has changed, so that a button under a finger, an open menu and the focus all stay.
 * @param {Element} shown
 * @param {ParentNode} wanted
 */
export function patch(shown, wanted) {
  const old = [...shown.children];
  for (const child of [...wanted.children]) {
    const index = old.findIndex((each) => gistOf(each) === gistOf(child));
    if (index < 0) {
      gistOf(child);
      shown.insertBefore(child, old[0] ?? null);
      continue;
    }
    for (const gone of old.splice(0, index)) gone.remove();
    const [kept] = old.splice(0, 1);
    if (isABox(child)) patch(kept, child);
  }
  for (const gone of old) gone.remove();
}

const extension = {
  /** @type {(style: string, part: Element, wanted: ParentNode) => Element[] | false} */
  handleSwap(style, part, wanted) {
    if (style !== "patch") return false;
    patch(part, wanted);
    return [part];
  },
};

document.querySelectorAll('[hx-swap="patch"]').forEach(remember);
// No sooner, since htmx may be the later of the two scripts.
addEventListener("htmx:beforeSwap", () => /** @type {any} */ (window).htmx.defineExtension("patch", extension), {
  once: true,
});
