/** The way into a table's voice. The call's own scripts are loaded only when somebody asks for it. */

/** @import { Line } from "./voice/panel.js" */
import { write } from "../site/dom.js";
import { t, tn } from "../site/i18n.js";
import { recall, remember } from "../site/stored.js";
import { keptCall } from "./kept-call.js";

const HEARD_MS = 25_000;

export class Talk {
  /** @type {Promise<typeof import("./voice/panel.js")> | null} */
  #loading = null;
  /** @type {typeof import("./voice/panel.js") | null} */
  #panel = null;
  /** @type {Map<number, number>} When each player was last known to be in the call. */
  #heard = new Map();

  /**
   * @param {Line["send"]} send
   * @param {Line["tell"]} tell
   */
  constructor(send, tell) {
    /** @type {Line} */
    this.line = { send, tell, table: null };
    const facts = /** @type {HTMLElement | null} */ (document.querySelector("[data-talk]"))?.dataset;
    if (!facts) return;
    for (const button of document.querySelectorAll("[data-joins]")) {
      button.addEventListener("click", () => this.#join(button.getAttribute("data-joins") === "speaking"));
    }
    document.querySelector("#address-note button")?.addEventListener("click", () => this.#noteRead());
    const kept = keptCall(facts.code);
    if (window !== window.top) this.#load();
    else if (kept) this.#join(kept.speaks);
    setInterval(() => this.#showOthers(), 5000);
  }

  /**
   * Says whether the message was for the call alone.
   * @param {any} message
   */
  hear(message) {
    if (message.type === "view" || message.type === "table") {
      this.line.table = message;
      for (const part of document.querySelectorAll("[data-needs-voice]"))
        part.toggleAttribute("hidden", !message.voice);
      const hasCompany = message.seats.filter((/** @type {any} */ seat) => seat?.player).length > 1;
      const isDue = message.voice && hasCompany && !recall("address-note", false);
      document.querySelector("#address-note")?.toggleAttribute("hidden", !isDue);
      return false;
    }
    if (!(/^(voice|signal)/.test(message.type) || message.code?.startsWith("voice"))) return false;
    if (message.type === "voice_peer") {
      this.#heard.set(message.player, message.joined ? Date.now() : 0);
      this.#showOthers();
    }
    this.#panel?.hear(message);
    return true;
  }

  /** The socket has connected, or connected again. */
  online() {
    this.#panel?.announce();
  }

  /** @param {boolean} speaks */
  async #join(speaks) {
    this.#noteRead();
    (await this.#load())?.join(speaks);
  }

  async #load() {
    try {
      this.#loading ??= import("./voice/panel.js");
      const panel = await this.#loading;
      if (!this.#panel) panel.attach(this.line);
      this.#panel = panel;
      return panel;
    } catch {
      const words = t("Voice could not be loaded. Load the page again to try it.");
      for (const status of document.querySelectorAll("[data-talk] [role=status]")) write(status, words);
      this.line.tell(words);
    }
  }

  #noteRead() {
    remember("address-note", true);
    document.querySelector("#address-note")?.toggleAttribute("hidden", true);
  }

  #showOthers() {
    const count = [...this.#heard.values()].filter((at) => Date.now() - at < HEARD_MS).length;
    const words = count ? tn("%(count)s person is in the call.", "%(count)s people are in the call.", count) : "";
    for (const part of document.querySelectorAll("[data-others]")) write(part, words);
    document.querySelector("#voice-join")?.toggleAttribute("data-unread", count > 0);
  }
}
