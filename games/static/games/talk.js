/** The way into a table's voice. The call's own scripts are loaded only when somebody asks for it. */

import { whenShown, write } from "../site/dom.js";
import { t, tn } from "../site/i18n.js";
import { recall, remember } from "../site/stored.js";
import { sitting } from "./sitting.js";

const HEARD_MS = 25_000;
const RELOAD_MS = 60_000;
const ERRAND_MS = 30 * 60_000; // Time enough to sign up.

class Talk {
  /** @type {Promise<import("./voice/panel.js").Panel> | null} */
  #loading = null;
  /** @type {import("./voice/panel.js").Panel | null} */
  #panel = null;
  /** @type {Map<number, number>} When each player was last known to be in the call. */
  #heard = new Map();
  #isOnAnErrand = false;

  constructor() {
    document.addEventListener("click", ({ target }) => {
      if (!(target instanceof Element)) return;
      const joins = target.closest("[data-joins]")?.getAttribute("data-joins");
      if (joins || target.closest("#address-note button")) remember("address-note", true);
      if (joins) this.#join(joins === "speaking");
      const link = target.closest("a[href]");
      if (link) this.#isOnAnErrand = link.matches('[href*="next="]');
      this.#show();
    });
    // Changing the language and signing up leave the page, and both come back to it.
    addEventListener("submit", ({ target, defaultPrevented }) => {
      if (!defaultPrevented) this.#isOnAnErrand = Boolean(/** @type {Element} */ (target).querySelector("[name=next]"));
    });
    addEventListener("errand", () => {
      this.#isOnAnErrand = true;
    });
    addEventListener("pagehide", () => this.#keep());
    addEventListener("pageshow", ({ persisted }) => persisted && this.#takeUp());
    whenShown("#page", () => {
      if (!document.querySelector("[data-talk]")) this.#panel?.call.leave();
      this.#panel?.draw(true);
      this.#show();
    });
    // Whoever has had the note on the screen in a room is not given it again at the table.
    whenShown(".room-talk .talk-note", (note, signal) => {
      const watcher = new IntersectionObserver(
        (seen) => seen.some((each) => each.intersectionRatio > 0.9) && remember("address-note", true),
        { threshold: 1, rootMargin: "0px 0px -60px" }, // The tab bar covers the foot of a phone.
      );
      watcher.observe(note);
      signal.addEventListener("abort", () => watcher.disconnect());
    });
    sitting.listen({
      onMessage: (message) => this.#hear(message),
      onStatus: (online) => online && this.#panel?.call.announce(),
    });
    setInterval(() => this.#show(), 5000);
    this.#takeUp();
  }

  /** @param {any} message */
  #hear(message) {
    if (message.type === "voice_peer") this.#heard.set(message.player, message.joined ? Date.now() : 0);
    if (/^(voice|signal)/.test(message.type) || message.code?.startsWith("voice")) this.#panel?.call.hear(message);
    if (message.type !== "signal") this.#show();
  }

  #show() {
    const { view } = sitting;
    const count = [...this.#heard.values()].filter((at) => Date.now() - at < HEARD_MS).length;
    const words = count ? tn("%(count)s person is in the call.", "%(count)s people are in the call.", count) : "";
    for (const part of document.querySelectorAll("[data-others]")) write(part, words);
    document.querySelector("#voice-join")?.toggleAttribute("data-unread", count > 0);
    if (!view) return;
    for (const part of document.querySelectorAll("[data-needs-voice]")) part.toggleAttribute("hidden", !view.voice);
    const isDue = view.voice && view.seats.filter((seat) => seat?.player).length > 1 && !recall("address-note", false);
    document.querySelector("#address-note")?.toggleAttribute("hidden", !isDue);
  }

  /** @param {boolean} speaks */
  async #join(speaks) {
    try {
      this.#loading ??= import("./voice/panel.js").then(({ Panel }) => new Panel());
      this.#panel = await this.#loading;
      this.#panel.join(speaks);
    } catch {
      const words = t("Voice could not be loaded. Load the page again to try it.");
      for (const status of document.querySelectorAll("[data-talk] [role=status]")) write(status, words);
      sitting.tell(words);
    }
  }

  /** The page is going, and the call with it. This tab remembers that there was one. */
  #keep() {
    const call = this.#panel?.call;
    const kept = call?.id && { code: sitting.code, speaks: call.isSpeaker, at: Date.now(), errand: this.#isOnAnErrand };
    this.#isOnAnErrand = false;
    try {
      sessionStorage.setItem("call", JSON.stringify(kept || null));
    } catch {
      // Storage can be forbidden, and the call then needs a tap.
    }
    call?.leave();
  }

  /** After a reload or an errand. Coming back to a table from anywhere else opens no microphone. */
  #takeUp() {
    const wasReloaded = performance.navigation.type === performance.navigation.TYPE_RELOAD; // Its successor is not in iOS 15.0.
    try {
      const kept = JSON.parse(sessionStorage.getItem("call") ?? "null");
      const lasts = kept?.errand ? ERRAND_MS : wasReloaded && !this.#panel ? RELOAD_MS : 0;
      if (kept?.code === sitting.code && Date.now() - kept.at < lasts) this.#join(kept.speaks);
    } catch {
      // As above.
    }
  }
}

new Talk();
