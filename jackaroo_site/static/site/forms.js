/**
 * What every form shares: it works in a tab that was open while its player signed in elsewhere, it keeps its key until it
 * has been answered, and if it is not carried out, the player gets the page back with what they typed. The server's half
 * is accounts/refusals.py and jackaroo_site/once.py.
 */

const PATIENCE_MS = 15_000;
const DRAFTS = "drafts";
const DRAFT_MS = 30 * 60_000; // Any later, it would be taken for what the server holds.

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */
/** @typedef {{action: string | null, index: number, values: string[][], key: string, at: number, failed?: boolean}} Draft */
/** @typedef {{ok: true, response: Response} | {ok: false, error?: string, response?: Response}} Outcome */

const here = () => location.pathname + location.search;

/**
 * Send a form without leaving the page. If it was not done, `error` is the server's reason, when there is one.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [submitter]
 * @returns {Promise<Outcome>}
 */
export async function sendForm(form, submitter) {
  renewToken(form);
  const body = new FormData(form);
  if (submitter instanceof HTMLButtonElement && submitter.name) body.set(submitter.name, submitter.value);
  body.set("next", here());
  const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? here();
  form.setAttribute("aria-busy", "true");
  try {
    const response = await fetchInTime(action, { method: "POST", body, headers: { Accept: "application/json" } });
    if (response.status < 500) setKey(form);
    if (response.ok) return { ok: true, response };
    const isAPage = response.headers.get("Content-Type")?.startsWith("text/html");
    return isAPage ? { ok: false, response } : { ok: false, error: (await response.json()).error };
  } catch {
    return { ok: false };
  } finally {
    form.removeAttribute("aria-busy");
  }
}

/**
 * With a weak signal, a request can go unanswered for minutes.
 * @param {string} url
 * @param {RequestInit} [options]
 */
export function fetchInTime(url, options = {}, patienceMs = PATIENCE_MS) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), patienceMs);
  return fetch(url, { ...options, signal: patience.signal });
}

/** Signing in gives the browser a new CSRF cookie, and so outdates the token of every form that is already drawn. */
const currentToken = () => document.cookie.match(/(?:^|; )jackaroo_csrf=(\w+)/)?.[1];

/** @param {HTMLFormElement} form */
export function renewToken(form) {
  const token = currentToken();
  if (token) form.querySelector("[name=csrfmiddlewaretoken]")?.setAttribute("value", token);
}

/** @param {Element | null} form */
const keyOf = (form) => form?.querySelector("[name=once]");

/**
 * With a new key, the same form is a new request.
 * @param {Element | null} form
 */
function setKey(form, key = crypto.getRandomValues(new Uint32Array(4)).join("")) {
  keyOf(form)?.setAttribute("value", key);
}

/**
 * Have a refusal shown on this page, and not on one of its own. At a table, a sheet could hide it.
 * @param {HTMLFormElement} form
 */
function askToComeBack(form) {
  if (!document.querySelector(".masthead") || form.querySelector("[name=came_from]")) return;
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "came_from", value: here() }));
}

/** @param {string | null} action */
const formsFor = (action) => [...document.forms].filter((form) => form.getAttribute("action") === action);

/** @param {HTMLFormElement} form */
function fieldsOf(form) {
  const fields = /** @type {NodeListOf<Field>} */ (form.querySelectorAll("input, textarea, select"));
  const isSecret = (/** @type {Field} */ field) => /password|one-time/.test(field.type + field.autocomplete);
  return [...fields].filter((field) => !["hidden", "file"].includes(field.type) && !isSecret(field));
}

/**
 * @param {Field} field
 * @returns {field is HTMLInputElement}
 */
const isSwitch = (field) => ["checkbox", "radio"].includes(field.type);

/** @param {(drafts: Record<string, Draft>) => void} change Drafts are kept by their page's path, in this tab alone. */
function changeDrafts(change) {
  try {
    const drafts = JSON.parse(sessionStorage.getItem(DRAFTS) ?? "{}");
    change(drafts);
    sessionStorage.setItem(DRAFTS, JSON.stringify(drafts));
  } catch {
    // Storage can be forbidden. The form is sent all the same.
  }
}

/** @param {HTMLFormElement} form */
function keepDraft(form) {
  const action = form.getAttribute("action");
  const filled = fieldsOf(form).filter((field) => !isSwitch(field) || field.checked);
  const values = filled.map((field) => [field.name, field.value]);
  const key = keyOf(form)?.getAttribute("value") ?? "";
  changeDrafts((drafts) => {
    drafts[location.pathname] = { action, index: formsFor(action).indexOf(form), values, key, at: Date.now() };
  });
}

/** @param {Draft} draft */
function fillIn({ action, index, values, key }) {
  const form = formsFor(action)[index];
  if (key) setKey(form, key);
  for (const field of form ? fieldsOf(form) : []) {
    const kept = values.filter(([name]) => name === field.name).map(([, value]) => value);
    if (isSwitch(field)) field.checked = kept.includes(field.value);
    else if (kept.length) field.value = kept[0];
  }
}

/**
 * The page after a form says how it went: a draft is forgotten, or waits until its own page is shown again. If Back leads
 * to its page first, no answer came at all.
 * @param {boolean} cameBack
 */
function settleDrafts(cameBack) {
  for (const form of cameBack ? document.forms : []) {
    setKey(form);
    form.removeAttribute("aria-busy");
  }
  const isProblem = Boolean(document.querySelector(".problem"));
  const wasRefused = Boolean(document.querySelector(".notices .error"));
  changeDrafts((drafts) => {
    for (const [path, draft] of Object.entries(drafts)) {
      const isBack = path === location.pathname && !isProblem;
      if (wasRefused && !cameBack) draft.key = "";
      draft.failed =
        Date.now() - draft.at < DRAFT_MS && (draft.failed || isProblem || wasRefused || (isBack && cameBack));
      if (draft.failed && isBack) fillIn(draft);
      if (!draft.failed || isBack) delete drafts[path];
    }
  });
}

settleDrafts(performance.navigation.type === performance.navigation.TYPE_BACK_FORWARD); // Its successor is not in iOS 15.0.
addEventListener("pageshow", ({ persisted }) => persisted && settleDrafts(true));
// A switch that is turned on, off and on again has said three things.
addEventListener("change", ({ target }) => target instanceof Element && setKey(target.closest("form")), true);
addEventListener("htmx:afterRequest", (event) => {
  const { elt, xhr, requestConfig } = /** @type {CustomEvent} */ (event).detail;
  if (requestConfig.verb === "post" && xhr.status && xhr.status < 500) setKey(elt.closest("form"));
});

// Before any other listener, which may send the form itself.
addEventListener("submit", ({ target }) => target instanceof HTMLFormElement && renewToken(target), true);

addEventListener(
  "submit",
  (event) => {
    const question = event.submitter?.dataset.confirm ?? /** @type {HTMLElement} */ (event.target).dataset.confirm;
    if (!question || confirm(question)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

addEventListener("submit", ({ target: form, defaultPrevented }) => {
  if (defaultPrevented || !(form instanceof HTMLFormElement) || form.method !== "post") return;
  askToComeBack(form);
  keepDraft(form);
  form.setAttribute("aria-busy", "true");
  setTimeout(() => form.removeAttribute("aria-busy"), PATIENCE_MS);
});

addEventListener("htmx:configRequest", (event) => {
  const { verb, parameters } = /** @type {CustomEvent} */ (event).detail;
  const token = currentToken();
  if (verb === "post" && token) parameters.csrfmiddlewaretoken = token;
});
