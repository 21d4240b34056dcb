/** Finding and making elements. Text only ever goes in as text, never as markup. */

/** @typedef {Record<string, string | number | undefined>} Attributes */

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement}
 */
export function find(selector, within = document) {
  const found = within.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {HTMLElement} */ (found);
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {...(Node | string)} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} label
 * @param {string} className
 * @param {() => void} onClick
 */
export function button(label, className, onClick) {
  const made = html("button", { type: "button", class: className }, label);
  made.addEventListener("click", onClick);
  return made;
}

/**
 * Change an element's text only if it differs, so that a screen reader does not repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} id Of a JSON script that the server wrote into the page.
 * @returns {any}
 */
export function embedded(id) {
  const script = document.getElementById(id);
  if (script && !parsed.has(script)) parsed.set(script, JSON.parse(script.textContent));
  return script ? parsed.get(script) : {};
}
const parsed = new WeakMap();

/**
 * Start a script's work on an element: now, and whenever a sitting shows another page that has one.
 * @param {string} selector
 * @param {(element: HTMLElement, signal: AbortSignal) => void} start The signal says that its page is going.
 */
export function whenShown(selector, start) {
  function look() {
    const element = document.querySelector(selector);
    if (!(element instanceof HTMLElement)) return;
    const going = new AbortController();
    document.addEventListener("page:leaving", () => going.abort(), { once: true });
    start(element, going.signal);
  }
  document.addEventListener("page:shown", look);
  look();
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}
