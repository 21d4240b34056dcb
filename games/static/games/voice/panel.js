/** The call as the page on show has it: its buttons, who is in it, and a ring on whoever is speaking. */

import { button, find, html, write } from "../../site/dom.js";
import { sendForm } from "../../site/forms.js";
import { language, t } from "../../site/i18n.js";
import { isMuted, setMuted } from "../muting.js";
import { sitting } from "../sitting.js";
import { Call } from "./call.js";

const TROUBLES = {
  "": "",
  insecure: t("Voice needs HTTPS, and this site was opened without it."),
  unable: t("This browser cannot make calls. Open the link in Safari or Chrome."),
  refused: t("The microphone was refused, so you can only listen. Allow it in the browser’s settings for this site."),
  missing: t("No microphone could be opened, so you can only listen."),
  blocked: t("The call cannot get through this network. Try mobile data or another Wi-Fi: it keeps trying."),
  needs_a_tap: t("Tap anywhere to hear the call."),
  elsewhere: t("You have joined the voice on another page."),
};

export class Panel {
  #drawn = "";
  #told = "";

  constructor() {
    const player = Number(find("[data-talk]").dataset.player);
    const call = new Call({ player, send: sitting.send, isMuted, draw: () => this.draw() });
    /** @type {Call} */
    this.call = call;
    document.addEventListener("muting", () => call.play());
    document.addEventListener("click", ({ target }) => {
      const does = target instanceof Element && target.closest("[data-voice-does]")?.getAttribute("data-voice-does");
      if (does === "leave") call.leave();
      else if (does) call.setSpeaking(!call.isSpeaker);
      call.play();
    });
  }

  /** @param {boolean} speaks */
  join(speaks) {
    this.#told = "";
    this.call.join(speaks);
  }

  /** @param {boolean} [afresh] The page is a new one. */
  draw(afresh = false) {
    const { call } = this;
    const seats = sitting.view?.seats ?? [];
    for (const place of document.querySelectorAll(".plate[data-seat], .room-seat")) {
      const player = seats[Number(place.getAttribute("data-seat"))]?.player ?? 0;
      place.toggleAttribute("data-speaking", call.isSpeaking(player));
      place.toggleAttribute(
        "data-in-call",
        Boolean(call.id) && (call.others.has(player) || player === call.page.player),
      );
    }
    for (const seat of seats) if (seat?.player) call.names.set(seat.player, seat.name[language]);
    const people = [...call.names]
      .filter(([player]) => call.id && (call.others.has(player) || call.silenced?.includes(player)))
      .map(([player, name]) => ({ player, name, state: this.#stateOf(player), muted: isMuted(player) }));
    const trouble = call.refusal || TROUBLES[call.trouble];
    const now = JSON.stringify([call.id, call.isSpeaker, trouble, people, call.silenced]);
    if (now === this.#drawn && !afresh) return;
    this.#drawn = now;
    if (trouble && trouble !== this.#told && document.getElementById("table")) sitting.tell(trouble);
    this.#told = trouble;
    const states = [call.id ? "in" : "out", call.id && (call.isSpeaker ? "speaking" : "silent")];
    for (const part of document.querySelectorAll("[data-in-voice]")) {
      part.toggleAttribute("hidden", !states.includes(part.getAttribute("data-in-voice") ?? "?"));
    }
    for (const panel of document.querySelectorAll("[data-talk]")) {
      write(
        find("[role=status]", panel),
        trouble || (call.id && !people.length ? t("Nobody else has joined the voice yet.") : ""),
      );
      find("ul", panel).replaceChildren(...people.map((person) => this.#row(person, panel)));
    }
  }

  /** @param {number} player */
  #stateOf(player) {
    if (this.call.silenced?.includes(player)) return t("Taken out of the call");
    if (!this.call.peers.get(player)?.isConnected) return t("Connecting…");
    return this.call.others.get(player)?.muted ? t("Listening") : "";
  }

  /**
   * @param {{player: number, name: string, state: string, muted: boolean}} person
   * @param {Element} panel
   */
  #row({ player, name, state, muted }, panel) {
    const isOut = Boolean(this.call.silenced?.includes(player));
    const buttons = [
      button(muted ? t("Unmute") : t("Mute"), "button", () => setMuted(player, !muted)),
      button(t("Report"), "button", () => report(player, panel)),
    ];
    if (this.call.silenced) {
      const change = () => sitting.send({ type: "silence", player, silenced: !isOut });
      buttons.push(button(isOut ? t("Let back in") : t("Take out"), "button", change));
    }
    const who = html("span", {}, html("bdi", { translate: "no" }, name), html("small", {}, state));
    return html("li", { "data-player": player }, who, ...buttons);
  }
}

/**
 * @param {number} player
 * @param {Element} panel
 */
async function report(player, panel) {
  const form = /** @type {HTMLFormElement} */ (find("form", panel));
  if (!confirm(t("Report this player for abuse by voice? Nothing is recorded, so moderators have only your word.")))
    return;
  find("[name=player]", form).setAttribute("value", String(player));
  const outcome = await sendForm(form);
  const failure = outcome.ok ? "" : (outcome.error ?? t("That was not done: there is no connection just now."));
  write(find("[role=status]", panel), outcome.ok ? (await outcome.response.json()).message : failure);
}
