/** The call as this page shows it: its buttons, who is in it, and a ring on whoever is speaking. */

/** @import { TableState } from "../table/types" */
import { button, find, html, write } from "../../site/dom.js";
import { sendForm } from "../../site/forms.js";
import { language, t } from "../../site/i18n.js";
import { keepCall } from "../kept-call.js";
import { isMuted, setMuted } from "../muting.js";
import { Call } from "./call.js";
import { keepPagesInside } from "./frame.js";

/**
 * @typedef {object} Line What the call needs of its page.
 * @property {(message: object) => boolean} send
 * @property {TableState | null} table
 * @property {(words: string) => void} tell
 */

const holder = /** @type {{jackarooCall?: Call}} */ (window.top);
holder.jackarooCall ??= new Call();
const call = holder.jackarooCall;
const { code, player: own } = find("[data-talk]").dataset;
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

/** @type {Line} */
let line;
let drawn = "";
let told = TROUBLES[call.trouble];
let keptAt = 0;

/** @param {Line} given */
export function attach(given) {
  line = given;
  call.page = { player: Number(own), send: line.send, isMuted, draw };
  addEventListener("pagehide", () => window === window.top || detach());
  addEventListener("retired", detach);
  // Coming back to a page that was left opens no microphone.
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    call.leave();
    keepForAReload();
  });
  keepPagesInside(
    () => Boolean(call.id),
    () => call.leave(),
  );
  addEventListener("click", () => call.play());
  document.addEventListener("muting", () => call.play());
  for (const control of document.querySelectorAll("[data-voice-does]")) {
    const leaves = control.getAttribute("data-voice-does") === "leave";
    control.addEventListener("click", () => (leaves ? call.leave() : call.setSpeaking(!call.isSpeaker)));
  }
  call.announce();
  draw();
}

function detach() {
  if (call.page?.draw === draw) call.page = { ...call.page, send: () => false, draw() {} };
}

/** @param {boolean} speaks */
export function join(speaks) {
  told = "";
  call.join(speaks);
}

/** @param {unknown} message */
export const hear = (message) => call.hear(message);
export const announce = () => call.announce();

function draw() {
  call.shownAt = Date.now();
  const seats = line.table?.seats ?? [];
  for (const place of document.querySelectorAll(".plate[data-seat], .room-seat")) {
    const player = seats[Number(place.getAttribute("data-seat"))]?.player ?? 0;
    place.toggleAttribute("data-speaking", call.isSpeaking(player));
    place.toggleAttribute("data-in-call", Boolean(call.id) && (call.others.has(player) || player === Number(own)));
  }
  for (const seat of seats) if (seat?.player) call.names.set(seat.player, seat.name[language]);
  const people = [...call.names]
    .filter(([player]) => call.id && (call.others.has(player) || call.silenced?.includes(player)))
    .map(([player, name]) => ({ player, name, state: stateOf(player), muted: isMuted(player) }));
  const trouble = call.refusal || TROUBLES[call.trouble];
  const now = JSON.stringify([call.id, call.isSpeaker, trouble, people, call.silenced]);
  if (now !== drawn || Date.now() - keptAt > 5000) keepForAReload();
  if (now === drawn) return;
  drawn = now;
  if (trouble && trouble !== told) line.tell(trouble);
  told = trouble;
  const states = [call.id ? "in" : "out", call.id && (call.isSpeaker ? "speaking" : "silent")];
  for (const part of document.querySelectorAll("[data-in-voice]")) {
    part.toggleAttribute("hidden", !states.includes(part.getAttribute("data-in-voice") ?? "?"));
  }
  for (const panel of document.querySelectorAll("[data-talk]")) {
    write(
      find("[role=status]", panel),
      trouble || (call.id && !people.length ? t("Nobody else has joined the voice yet.") : ""),
    );
    find("ul", panel).replaceChildren(...people.map((person) => row(person, panel)));
  }
}

/** @param {number} player */
function stateOf(player) {
  if (call.silenced?.includes(player)) return t("Taken out of the call");
  if (!call.peers.get(player)?.isConnected) return t("Connecting…");
  return call.others.get(player)?.muted ? t("Listening") : "";
}

/**
 * @param {{player: number, name: string, state: string, muted: boolean}} person
 * @param {Element} panel
 */
function row({ player, name, state, muted }, panel) {
  const isOut = Boolean(call.silenced?.includes(player));
  const buttons = [
    button(muted ? t("Unmute") : t("Mute"), "button", () => setMuted(player, !muted)),
    button(t("Report"), "button", () => report(player, panel)),
  ];
  if (call.silenced) {
    const change = () => line.send({ type: "silence", player, silenced: !isOut });
    buttons.push(button(isOut ? t("Let back in") : t("Take out"), "button", change));
  }
  const who = html("span", {}, html("bdi", { translate: "no" }, name), html("small", {}, state));
  return html("li", { "data-player": player }, who, ...buttons);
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

function keepForAReload() {
  keptAt = Date.now();
  keepCall(call.id ? { code, speaks: call.isSpeaker, at: keptAt } : null);
}
