/** Table talk. A line is always set as text, and muting someone hides them in this browser. */

/** @import { ChatLine } from "./types" */
import { button, find, html } from "../../site/dom.js";
import { isolate, language, t } from "../../site/i18n.js";
import { config } from "./geometry.js";
import { speaker } from "./log.js";
import { isMuted, openPerson, setMuted } from "./people.js";
import { plateOf } from "./plates.js";
import { closeSheets } from "./sheets.js";
import { play } from "./sound.js";

const KEPT = 100;
const BUBBLE_MS = 4000;

export class Chat {
  /** @type {ChatLine[]} */
  #lines = [];
  /** @type {number[]} */
  #bubbleTimers = [];
  #input = /** @type {HTMLInputElement | null} */ (document.querySelector("#chat-form input"));
  /** Whether the next refusal is for us to show. */
  waiting = false;

  /** @param {(message: object) => boolean} send */
  constructor(send) {
    /** @param {object} words */
    const say = (words) => {
      this.waiting = send({ type: "chat", ...words });
      find("#chat-error").textContent = this.waiting ? "" : t("There is no connection just now.");
    };
    for (const choice of document.querySelectorAll("[data-phrase]")) {
      choice.addEventListener("click", () => say({ phrase: choice.getAttribute("data-phrase") }));
    }
    this.#input?.form?.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#input?.value.trim()) say({ text: this.#input.value });
    });
    find("#chat").addEventListener("opening", () => find("#chat-button").removeAttribute("data-unread"));
    document.addEventListener("muting", () => {
      for (const bubble of document.querySelectorAll(".bubble")) bubble.replaceChildren();
      this.#redraw();
    });
  }

  /** @param {ChatLine[]} lines */
  replace(lines) {
    this.#lines = lines;
    this.#redraw();
  }

  /** @param {ChatLine} line */
  add(line) {
    if (this.#lines.some(({ id }) => id === line.id)) return;
    this.#lines = [...this.#lines.slice(1 - KEPT), line];
    if (isMuted(line.player)) return this.#listMuted();
    const list = find("#chat-lines");
    list.append(this.#item(line));
    if (list.childElementCount > KEPT) list.firstElementChild?.remove();
    if (line.seat !== null) this.#bubble(line.seat, line);
    if (line.player === config.player) return this.#delivered(line);
    play("chat");
    find("#chat-button").toggleAttribute("data-unread", !find("#chat").hasAttribute("open"));
  }

  /** @param {string} message */
  refused(message) {
    this.waiting = false;
    find("#chat-error").textContent = message;
  }

  /**
   * What was typed stays in the box until the server has taken it.
   * @param {ChatLine} line
   */
  #delivered(line) {
    if (!this.waiting) return;
    this.waiting = false;
    if (line.phrase) closeSheets();
    else if (this.#input) this.#input.value = "";
  }

  /** @param {ChatLine} line */
  #item(line) {
    const who = button("", "author", () => openPerson(line));
    who.append(speaker(line.seat, line.name[language]));
    return html("li", {}, who, html("p", {}, html("bdi", {}, wordsOf(line))));
  }

  #redraw() {
    const heard = this.#lines.filter((line) => !isMuted(line.player));
    find("#chat-lines").replaceChildren(...heard.map((line) => this.#item(line)));
    this.#listMuted();
  }

  #listMuted() {
    const names = new Map(this.#lines.filter((line) => isMuted(line.player)).map((line) => [line.player, line.name]));
    find("#muted").replaceChildren(
      ...[...names].map(([player, name]) =>
        button(t("Unmute %(name)s", { name: isolate(name[language]) }), "", () => setMuted(player, false)),
      ),
    );
  }

  /**
   * @param {number} seat
   * @param {ChatLine} line
   */
  #bubble(seat, line) {
    const bubble = find(".bubble", plateOf(seat));
    bubble.textContent = wordsOf(line);
    bubble.classList.toggle("large", /^\p{Extended_Pictographic}$/u.test(wordsOf(line)));
    clearTimeout(this.#bubbleTimers[seat]);
    this.#bubbleTimers[seat] = setTimeout(() => bubble.replaceChildren(), BUBBLE_MS);
  }
}

/** @param {ChatLine} line */
const wordsOf = (line) => line.text || (config.phrases[line.phrase] ?? "…");
