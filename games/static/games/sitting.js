/**
 * A sitting is one document. The server draws the room, the table and the rematch as pages with addresses of their own,
 * and this puts each in the place of the last, so that the socket and the call outlast them.
 */

/** @import { Listener } from "../site/connection.js" */
/** @import { View } from "./table/types" */
import { connect, leaveFor, reloadPage } from "../site/connection.js";
import { find, html, whenShown } from "../site/dom.js";
import { fetchInTime, sendForm } from "../site/forms.js";
import { t } from "../site/i18n.js";
import { seedFor } from "./table/seed.js";

const RETRY_MS = 2000;

/** @typedef {Listener & {onTrouble?: (words: string) => void}} Hearer */

class Sitting {
  /** Of the table on show. Empty on a page that has none, such as a refusal. */
  code = "";
  /** @type {View | null} The latest, with whatever has been heard of the table since. */
  view = null;
  #heardAt = 0;
  /** @type {Set<Hearer>} */
  #hearers = new Set();
  #socket = { name: "", closing: new AbortController(), send: (/** @type {object} */ _) => false, online: false };
  #address = here();
  /** @type {object | null} The latest visit that is still on its way. */
  #visiting = null;
  #followed = "";

  constructor() {
    whenShown("#page", () => this.#sit());
    document.addEventListener("click", (event) => {
      const link = event.target instanceof Element && event.target.closest("a[href]:not([target], [download])");
      const isPlain = !(event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey);
      if (!(isPlain && link instanceof HTMLAnchorElement && this.#isOurs(link.getAttribute("href")))) return;
      event.preventDefault();
      this.#visit(get(link.href), link.href === location.href ? "replaceState" : "pushState");
    });
    document.addEventListener("submit", (event) => {
      const { target: form, submitter } = event;
      if (event.defaultPrevented || !(form instanceof HTMLFormElement) || form.method !== "post") return;
      const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
      if (!this.#isOurs(action)) return;
      event.preventDefault();
      if (form.hasAttribute("aria-busy")) return;
      const answer = sendForm(form, submitter).then((outcome) => outcome.response ?? (outcome.ok ? "" : outcome.error));
      this.#visit(answer, action?.endsWith("/rematch/") ? "pushState" : "replaceState");
    });
    addEventListener("popstate", async () => {
      if (here() !== this.#address && !(await this.#visit(get(here()), "replaceState"))) location.reload();
    });
  }

  /** @param {object} message Says whether there was a connection to send it on. */
  send = (message) => this.#socket.send(message);

  /**
   * A hearer that comes late is first told how things stand.
   * @param {Hearer} hearer
   * @param {AbortSignal} [signal]
   */
  listen(hearer, signal) {
    this.#hearers.add(hearer);
    signal?.addEventListener("abort", () => this.#hearers.delete(hearer));
    const { view } = this;
    if (!(view && this.#socket.online)) return;
    const clock = view.clock && { ...view.clock, left: view.clock.left - (performance.now() - this.#heardAt) / 1000 };
    hearer.onStatus(true, "");
    hearer.onMessage({ ...view, clock });
  }

  /** @param {string} words */
  tell(words) {
    for (const hearer of this.#hearers) hearer.onTrouble?.(words);
  }

  /**
   * The table has changed, and the page must be another. One that is still wrong afterwards does not try for ever.
   * @param {string} address
   * @param {string} why
   */
  async follow(address, why) {
    const wish = `${address} ${why}`;
    if (wish === this.#followed) return;
    this.#followed = wish;
    const page = find("#page").firstElementChild;
    while (page?.isConnected && this.#followed === wish) {
      if (!this.#visiting && (await this.#visit(get(address), "replaceState"))) return;
      await new Promise((resolve) => setTimeout(resolve, this.#visiting ? 100 : RETRY_MS));
    }
  }

  /** @param {string | null} address */
  #isOurs(address) {
    return Boolean(this.code) && new RegExp(`^/t/${this.code}/(room/.*|rematch/)?$`).test(address ?? "");
  }

  /** The socket is kept unless the table, or whoever is looking at it, is another. */
  #sit() {
    const facts = /** @type {HTMLElement | null} */ (document.querySelector("[data-sitting]"))?.dataset;
    const name = facts?.viewer === undefined ? "" : `${facts.sitting} ${facts.viewer}`;
    this.code = facts?.sitting ?? "";
    if (name === this.#socket.name) return;
    this.#socket.closing.abort();
    this.view = null;
    const socket = { name, closing: new AbortController(), send: (/** @type {object} */ _) => false, online: false };
    this.#socket = socket;
    /** @type {Listener} */
    const listener = {
      onMessage: (message) => this.#hear(message),
      onStatus: (online, trouble) => {
        socket.online = online;
        for (const hearer of [...this.#hearers]) hearer.onStatus(online, trouble);
      },
    };
    if (name) socket.send = connect(`/ws/t/${this.code}/?seed=1`, listener, { signal: socket.closing.signal });
  }

  /** @param {any} message */
  #hear(message) {
    if (message.type === "view" || (message.type === "table" && this.view)) {
      const view = { ...this.view, ...message, type: "view" };
      [this.view, this.#heardAt] = [view, performance.now()];
      const { status, commitment, seat } = view;
      const seed = status === "starting" && commitment && seat !== null && seedFor(this.code, commitment, seat);
      if (seed) this.send({ type: "seed", seed });
    }
    if (message.type === "pong" && message.revision > (this.view?.revision ?? -1)) this.send({ type: "sync" });
    for (const hearer of [...this.#hearers]) hearer.onMessage(message);
  }

  /**
   * Says whether the page came.
   * @param {Promise<Response | string | undefined>} answer A page, or the reason why there is none.
   * @param {"pushState" | "replaceState"} how
   */
  async #visit(answer, how) {
    const visit = {};
    this.#visiting = visit;
    let trouble = t("That was not done: there is no connection just now.");
    try {
      const response = await answer;
      if (typeof response === "string") trouble = response;
      if (!(response instanceof Response)) throw new Error(trouble);
      const next = new DOMParser().parseFromString(await response.text(), "text/html");
      const page = find("#page", next);
      // A refused form is answered at an address that cannot be reloaded.
      const address = response.ok ? response.url : location.href;
      // Another release, language or account needs a document of its own.
      if (page.dataset.shell !== find("#page").dataset.shell) {
        dispatchEvent(new Event("errand"));
        if (address === location.href) reloadPage();
        else leaveFor(address, { replace: how === "replaceState" });
        return true;
      }
      await loadStyles(next);
      if (this.#visiting !== visit) return true;
      document.dispatchEvent(new Event("page:leaving"));
      await new Promise((resolve) => setTimeout(resolve)); // Animations that were cut short come to their ends.
      history[how](null, "", address);
      this.#address = here();
      swap(next);
      return true;
    } catch {
      if (this.#visiting === visit) this.tell(trouble);
      return false;
    } finally {
      if (this.#visiting === visit) this.#visiting = null;
    }
  }
}

const here = () => location.pathname + location.search;

/** @param {string} address */
const get = (address) => fetchInTime(address).catch(() => undefined);

/** @param {Document} page */
const stylesOf = (page) => [...page.querySelectorAll("head > link[rel=stylesheet]")];

/** @type {(link: Element, page: Document) => Element | undefined} */
const twinOf = (link, page) => stylesOf(page).find((other) => other.getAttribute("href") === link.getAttribute("href"));

/** @param {Document} next Its styles arrive first, and out of force, so that nothing is seen without them. */
function loadStyles(next) {
  for (const link of next.querySelectorAll("link[rel=modulepreload]")) {
    if (!document.querySelector(`link[href="${link.getAttribute("href")}"]`)) document.head.append(link);
  }
  const loads = stylesOf(next)
    .filter((link) => !twinOf(link, document))
    .map((link) => {
      const made = html("link", { rel: "stylesheet", href: link.getAttribute("href") ?? "", media: "not all" });
      stylesOf(document).pop()?.before(made);
      return new Promise((onload, onerror) => Object.assign(made, { onload, onerror })).catch((error) => {
        made.remove();
        throw error;
      });
    });
  return Promise.all(loads);
}

/** @param {Document} next */
function swap(next) {
  const isElsewhere = document.body.className !== next.body.className;
  // A script that is parsed here does not run. Those that have run already start again on `page:shown`.
  const scripts = [...next.head.querySelectorAll("script[src]"), ...next.querySelectorAll("#page script[src]")];
  for (const script of scripts) script.remove();
  for (const link of stylesOf(document)) {
    const wanted = twinOf(link, next);
    link.setAttribute("media", wanted ? (wanted.getAttribute("media") ?? "all") : "not all");
  }
  [document.title, document.body.className] = [next.title, next.body.className];
  find("#page").replaceChildren(...find("#page", next).childNodes);
  if (isElsewhere) scrollTo(0, 0);
  document.dispatchEvent(new Event("page:shown"));
  for (const script of scripts) {
    const src = script.getAttribute("src") ?? "";
    if (document.head.querySelector(`script[src="${src}"]`)) continue;
    const made = html("script", { src, type: script.getAttribute("type") ?? undefined });
    document.head.append(Object.assign(made, { async: false }));
  }
}

export const sitting = new Sitting();
