/** The people at a live table: their chat and reactions, the sheet about each, and what a solo table's bot says. */

/** @import { Board } from "../board.js" */
/** @import { ChatLine, Person, View } from "./types" */
import { button, find, html, write } from "../../site/dom.js";
import { fetchInTime, sendForm } from "../../site/forms.js";
import { isolate, language, t } from "../../site/i18n.js";
import { recall, remember } from "../../site/stored.js";
import { marbleIcon } from "../board.js";
import { isMuted, setMuted } from "../muting.js";
import { sitting } from "../sitting.js";
import { closeSheets, openSheet, play, tell, uncoverBoard } from "./page.js";
import { plateOf, showBubble, showReaction, speaker } from "./parts.js";
import { allSeats, config, ratingWords } from "./words.js";

/** @typedef {{text?: string, phrase?: string}} Words */

const KEPT = 100;
const PATIENCE_MS = 10_000;
const TURNS_BETWEEN_QUIPS = 24;

export class Company {
  /** @type {Person[]} */
  #seated = [];
  #sheet = find("#person");
  #muting = /** @type {HTMLInputElement} */ (find("#person-mute"));
  #blocking = /** @type {HTMLFormElement | null} */ (document.querySelector("#person-blocking"));
  #quips = /** @type {HTMLInputElement | null} */ (document.querySelector("#quips"));
  #spokeAt = -Infinity;

  /**
   * @param {Board} board
   * @param {(message: object, control: Element) => void} request
   * @param {AbortSignal} signal
   */
  constructor(board, request, signal) {
    const [quips, blocking] = [this.#quips, this.#blocking];
    this.board = board;
    this.chat = new Chat((person) => this.open(person), signal);
    this.#muting.addEventListener("change", () => setMuted(Number(this.#sheet.dataset.player), this.#muting.checked));
    blocking?.addEventListener("change", ({ target }) =>
      settleBlock(blocking, this.#sheet, /** @type {HTMLInputElement} */ (target).checked),
    );
    if (quips) quips.checked = recall("quips", true);
    quips?.addEventListener("change", () => remember("quips", quips.checked));
    for (const choice of document.querySelectorAll("[data-reaction]")) {
      choice.addEventListener("click", () => {
        const to = choice.parentElement?.dataset.to;
        request({ type: "react", reaction: choice.getAttribute("data-reaction"), to: to ? Number(to) : null }, choice);
        closeSheets();
      });
    }
    sendInPlace("#name-form", closeSheets);
    sendInPlace("#screen-form", async (response) => {
      const steps = new DOMParser().parseFromString(await response.text(), "text/html");
      find("#screen-steps").replaceChildren(...steps.body.children);
      openSheet("television");
    });
  }

  /** @param {any} message */
  hear(message) {
    if (message.type === "history") this.chat.replace(message.chat);
    if (message.type === "chat") this.chat.add(message);
    if (message.type === "reaction" && !isMuted(message.player)) showReaction(message, this.board);
  }

  /** @param {View} view Each person's plate opens their sheet. */
  show(view) {
    this.#seated = view.seats.flatMap((occupant, seat) => (occupant?.player ? [{ ...occupant, seat }] : []));
    for (const seat of allSeats()) {
      const person = this.#seated.find((each) => each.seat === seat);
      const old = plateOf(seat).querySelector("button");
      if (old?.dataset.player === person?.player?.toString()) continue;
      old?.remove();
      if (!person) continue;
      const opener = button("", "", () => this.open(person));
      opener.dataset.player = String(person.player);
      opener.setAttribute("aria-label", person.name[language]);
      find(".avatar", plateOf(seat)).append(opener);
    }
    this.#quip(view);
  }

  /** @param {Person} person */
  open(person) {
    const [sheet, blocking] = [this.#sheet, this.#blocking];
    const known = this.#seated.find((other) => other.player === person.player);
    const { player, seat, name, avatar, profile, rating } = { ...person, ...known };
    const isOwn = player === config().player;
    sheet.dataset.player = String(player);
    sheet.dataset.line = "id" in person ? String(person.id) : "";
    find("#person-title").replaceChildren(html("bdi", {}, name[language]));
    find("#person-face").replaceChildren(portrait(seat, avatar));
    find("#person-note").textContent = rating ? ratingWords(rating) : seat === null ? t("Watching") : "";
    find("#person-profile").hidden = !profile;
    find("#person-profile").setAttribute("href", profile ?? "");
    find("#person-muting").hidden = isOwn;
    const reactions = sheet.querySelector(".reactions");
    reactions?.toggleAttribute("hidden", seat === null || isOwn);
    reactions?.setAttribute("data-to", String(seat));
    this.#muting.checked = isMuted(player);
    if (blocking) blocking.hidden = !player || isOwn;
    if (blocking && !blocking.hidden) settleBlock(blocking, sheet);
    openSheet("person");
  }

  /** @param {View} view A greeting, and now and then a word about a kill. */
  #quip({ version, events, status }) {
    const { quips } = config();
    if (!(quips && this.#quips?.checked && status === "playing") || version < this.#spokeAt + TURNS_BETWEEN_QUIPS)
      return;
    const move = events.find((event) => event.type === "move");
    const [victim] = move?.legs.flatMap((leg) => leg.kills).filter(({ colour }) => colour % 2 !== move.seat % 2) ?? [];
    if (version <= 2) showBubble(1, quips.greeting);
    else if (!(move && victim)) return;
    else if (victim.colour % 2) showBubble(victim.colour, quips.killed);
    else showBubble(move.seat, quips.killing);
    this.#spokeAt = version;
  }
}

/**
 * Make the switch show what the server holds about the sheet's person, after asking it for a change if one is wanted.
 * @param {HTMLFormElement} form
 * @param {HTMLElement} sheet
 * @param {boolean} [wanted]
 */
async function settleBlock(form, sheet, wanted) {
  const toggle = /** @type {HTMLInputElement} */ (find("[role=switch]", form));
  const status = find("[role=status]", form);
  const player = sheet.dataset.player;
  const address = (/** @type {string} */ name) => (form.dataset[name] ?? "").replace("/0/", `/${player}/`);
  let blocked = wanted === false;
  let problem = "";
  toggle.disabled = true;
  toggle.checked = Boolean(wanted);
  status.textContent = "";
  if (wanted === undefined) {
    try {
      blocked = (await (await fetchInTime(address("ask"))).json()).blocked;
    } catch {
      problem = form.dataset.offline ?? "";
    }
  } else {
    form.action = address(wanted ? "block" : "unblock");
    const outcome = await sendForm(form);
    if (outcome.ok) blocked = wanted;
    else problem = outcome.error ?? form.dataset.offline ?? "";
  }
  if (sheet.dataset.player !== player) return;
  toggle.checked = blocked;
  toggle.disabled = false;
  status.textContent = problem || (blocked ? (form.dataset.done ?? "") : "");
}

/**
 * A person's picture, with the marble of their seat.
 * @param {number | null} seat
 * @param {string | null} [avatar]
 */
export function portrait(seat, avatar) {
  const picture = avatar ? html("img", { src: avatar, alt: "" }) : "";
  return html("span", { class: "portrait" }, picture, seat === null ? "" : marbleIcon(seat));
}

/**
 * A small form of the menu's, which is sent without leaving the game.
 * @param {string} selector
 * @param {(response: Response) => void} onDone
 */
function sendInPlace(selector, onDone) {
  const form = document.querySelector(selector);
  if (!(form instanceof HTMLFormElement)) return;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const outcome = await sendForm(form);
    const failure = outcome.ok ? "" : (outcome.error ?? t("That was not done: there is no connection just now."));
    const status = form.querySelector("[role=alert]");
    if (status) write(status, failure);
    if (outcome.ok) return onDone(outcome.response);
    if (status) return;
    closeSheets();
    tell(failure);
  });
}

/** A line is always set as text, and muting someone hides them in this browser. */
class Chat {
  /** @type {ChatLine[]} */
  #lines = [];
  #input = /** @type {HTMLInputElement | null} */ (document.querySelector("#chat-form input"));
  #openPerson;
  /** @type {Words[]} Our own lines that the server has not taken: on their way while `waiting`, or else not sent. */
  #outbox = [];
  #patience = 0;
  /** Whether the next refusal is for us to show. */
  waiting = false;

  /**
   * @param {(person: Person) => void} openPerson
   * @param {AbortSignal} signal
   */
  constructor(openPerson, signal) {
    this.#openPerson = openPerson;
    signal.addEventListener("abort", () => clearTimeout(this.#patience));
    for (const choice of document.querySelectorAll("[data-phrase]")) {
      choice.addEventListener("click", () => this.#say({ phrase: choice.getAttribute("data-phrase") ?? "" }));
    }
    this.#input?.form?.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#input?.value.trim()) this.#say({ text: this.#input.value });
    });
    // A tap on Send would otherwise take the focus, and the keyboard with it.
    this.#input?.form?.querySelector("button")?.addEventListener("mousedown", (event) => event.preventDefault());
    find("#chat").addEventListener("opening", () => find("#chat-button").removeAttribute("data-unread"));
    document.addEventListener(
      "muting",
      () => {
        for (const bubble of document.querySelectorAll(".bubble")) bubble.replaceChildren();
        this.#redraw();
      },
      { signal },
    );
  }

  /** @param {ChatLine[]} lines */
  replace(lines) {
    const known = new Set(this.#lines.map(({ id }) => id));
    const { text, phrase } = this.#outbox[0] ?? {};
    const isOurs = (/** @type {ChatLine} */ line) =>
      line.player === config().player && (phrase ? line.phrase === phrase : line.text === text?.trim());
    if (lines.some((line) => !known.has(line.id) && isOurs(line))) this.#delivered();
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
    if (line.seat !== null) showBubble(line.seat, wordsOf(line));
    if (line.player === config().player) return this.#delivered();
    play("chat");
    this.#markUnread();
  }

  /** @param {string} message */
  refused(message) {
    this.#fail(message);
  }

  /** The socket has dropped. A line that was on its way may yet turn out to have arrived. */
  disconnected() {
    if (this.waiting) this.#fail(t("There is no connection just now."));
  }

  /** @param {Words} words */
  #say(words) {
    if (words.text && this.#input) this.#input.value = "";
    this.#outbox = this.waiting ? [...this.#outbox, words] : [words];
    if (this.waiting) this.#showOutbox();
    else this.#sendNext();
  }

  /** One line at a time, so that each answer belongs to one line. */
  #sendNext() {
    clearTimeout(this.#patience);
    this.waiting = this.#outbox.length > 0;
    this.#showOutbox();
    if (!this.waiting) return;
    this.#patience = setTimeout(() => this.disconnected(), PATIENCE_MS);
    if (!sitting.send({ type: "chat", ...this.#outbox[0] })) this.disconnected();
  }

  /**
   * What was typed goes back into the box, unless something else is being typed there.
   * @param {string} reason
   */
  #fail(reason) {
    clearTimeout(this.#patience);
    this.waiting = false;
    this.#showOutbox(reason);
    if (this.#input && !this.#input.value) this.#input.value = this.#unsentText();
    this.#markUnread();
  }

  #delivered() {
    const returned = this.#unsentText();
    const words = this.#outbox.shift();
    if (this.waiting) {
      if (words?.phrase) uncoverBoard();
      return this.#sendNext();
    }
    // It had been given up for lost, and must not be sent twice.
    if (this.#input?.value === returned) this.#input.value = this.#unsentText();
    this.#showOutbox();
  }

  #unsentText() {
    return this.#outbox.flatMap(({ text }) => text ?? []).join(" ");
  }

  #showOutbox(failure = "") {
    const state = this.waiting ? t("Sending…") : t("Not sent");
    const pending = find("#chat-pending");
    pending.replaceChildren(
      ...this.#outbox.map((words) => html("p", {}, html("bdi", {}, wordsOf(words)), html("small", {}, state))),
    );
    pending.toggleAttribute("data-failed", !this.waiting);
    find("#chat-error").textContent = failure;
    find(".chat-body").scrollTop = 0;
  }

  #markUnread() {
    find("#chat-button").toggleAttribute("data-unread", !find("#chat").hasAttribute("open"));
  }

  /** @param {ChatLine} line */
  #item(line) {
    const who = button("", "author", () => this.#openPerson(line));
    who.append(speaker(line.seat, line.name[language]));
    return html("li", {}, who, html("p", {}, html("bdi", { translate: "yes" }, wordsOf(line))));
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
}

/** @param {Words} line */
const wordsOf = (line) => line.text || (config().phrases[line.phrase ?? ""] ?? "…");
