/** The parts round the board, each drawn from a view: the hand, the players, the score and the log. */

/** @import { Board } from "../board.js" */
/** @import { FoldEvent, GameEvent, MoveEvent, View } from "./types" */
import { find, html, write } from "../../site/dom.js";
import { t, tn } from "../../site/i18n.js";
import { marbleIcon } from "../board.js";
import { isSafe, readBoard } from "../notation.js";
import {
  allSeats,
  cardFace,
  config,
  eventWords,
  faceHere,
  foldWords,
  isDuel,
  moveWords,
  nameOf,
  ratingWords,
  seatsOf,
  teamWords,
} from "./words.js";

export const URGENT_SECONDS = 5;
const BUBBLE_MS = 4000;
const LOG_LINES = 120;
const RECENT_LINES = 4;

// The hand

/** @param {string} card */
export const cardInHand = (card) => document.querySelector(`#hand [data-card="${card}"]`);

/** @param {string[]} cards Those that stay keep their elements, and so their focus. */
export function showHand(cards) {
  const hand = find("#hand");
  for (const element of [...hand.children])
    if (!cards.includes(element.getAttribute("data-card") ?? "")) element.remove();
  cards.forEach((card, index) => {
    const element = cardInHand(card) ?? cardToPlay(card);
    if (hand.children[index] !== element) hand.insertBefore(element, hand.children[index]);
  });
}

/** @param {string} card */
function cardToPlay(card) {
  const element = cardFace(card, "button");
  const powers = config().shortPowers[faceHere(card)].join(" · ");
  const words = /^\d+$/.test(powers) ? t("Forward %(steps)s", { steps: powers }) : powers;
  element.append(html("span", { class: "power", "aria-hidden": "true" }, words));
  return element;
}

// The players

/** @param {number} seat */
export const plateOf = (seat) => find(`.plate[data-seat="${seat}"]`);

/** @param {number} seat */
export const avatarOf = (seat) => find(".avatar", plateOf(seat));

/** @param {View} view */
export function showPlates(view) {
  const live = view.status === "playing";
  for (const seat of allSeats()) {
    const [plate, occupant] = [plateOf(seat), view.seats[seat]];
    plate.toggleAttribute("data-empty", !occupant);
    plate.toggleAttribute("data-bot", Boolean(occupant?.bot || (live && occupant?.held)));
    plate.toggleAttribute("data-held", Boolean(live && occupant?.held));
    plate.toggleAttribute("data-away", Boolean(live && occupant?.away));
    plate.toggleAttribute("data-turn", view.turn === seat);
    plate.toggleAttribute("data-pictured", Boolean(occupant?.avatar));
    const picture = find(".picture", plate);
    if (occupant?.avatar && picture.getAttribute("href") !== occupant.avatar)
      picture.setAttribute("href", occupant.avatar);
    // A plate has room for news or for a rating, but not for both.
    const news = live ? newsOf(view, seat) : "";
    const isPartner = view.seat !== null && seat === (view.seat + 2) % 4;
    write(find(".rating", plate), occupant?.rating && !news ? ratingWords(occupant.rating) : "");
    write(find(".name", plate), nameOf(view, seat));
    write(find(".note", plate), news || (isPartner ? t("Partner") : occupant?.bot ? t("Bot") : ""));
    showBacks(seat, view.hand_sizes[seat]);
  }
}

/**
 * @param {View} view
 * @param {number} seat
 */
function newsOf({ seats, colours }, seat) {
  if (seats[seat]?.abandoned) return t("Left the match");
  if (seats[seat]?.held) return t("Bot playing");
  if (seats[seat]?.away) return t("Away");
  return colours[seat] === seat ? "" : t("Plays for partner");
}

/**
 * @param {number} seat
 * @param {number} count
 */
export function showBacks(seat, count) {
  const backs = find(".backs", plateOf(seat));
  if (backs.childElementCount === count) return;
  backs.replaceChildren(...Array.from({ length: count }, () => html("i")));
  backs.setAttribute("aria-label", tn("%(count)s card", "%(count)s cards", count));
}

/**
 * @param {number} seat
 * @param {string} words
 */
export function showBubble(seat, words) {
  const said = html("span", { class: /^\p{Extended_Pictographic}$/u.test(words) ? "large" : undefined }, words);
  find(".bubble", plateOf(seat)).replaceChildren(said);
  setTimeout(() => said.remove(), BUBBLE_MS);
}

/**
 * The clock of whoever is on turn, unless a bot is playing. Says whether it is running.
 * @param {View | null} view
 * @param {number} left
 */
export function showClock(view, left) {
  const occupant = view && view.turn !== null ? view.seats[view.turn] : null;
  const timed = view?.clock && occupant && !occupant.bot && !occupant.held ? view.turn : null;
  const total = view?.clock?.total ?? 1;
  const seconds = timed === null ? "" : String(Math.ceil(Math.min(left, total)));
  const isUrgent = timed !== null && left <= URGENT_SECONDS;
  // The prompt repeats the clock while the chat stands in the board's place.
  find("#prompt-clock").toggleAttribute("data-urgent", isUrgent);
  write(find("#prompt-clock"), seconds);
  for (const seat of allSeats()) {
    const plate = plateOf(seat);
    plate.toggleAttribute("data-urgent", seat === timed && isUrgent);
    write(find(".seconds", plate), seat === timed ? seconds : "");
    find(".clock", plate).style.strokeDashoffset =
      seat === timed ? Math.max(0, 100 - (100 * left) / total).toFixed(1) : "0";
  }
  return timed !== null;
}

/**
 * A coffee, a date, applause or a laugh, sent from one seat to another. It keeps to the rim, clear of all cards.
 * @param {{reaction: string, seat: number, to: number | null}} message
 * @param {Board} board
 */
export function showReaction({ reaction, seat, to }, board) {
  for (const target of allSeats().filter((other) => other !== seat && (to === null || other === to))) {
    const src = new URL(`../reactions/${reaction}.svg`, import.meta.url).href;
    const picture = avatarOf(target).appendChild(html("img", { class: "reaction", src, alt: "" }));
    setTimeout(() => picture.remove(), 2700);
    if (board.motion.isStill) continue;
    const [from, here] = [seat, target].map((each) => avatarOf(each).getBoundingClientRect());
    const [x, y] = [from.x - here.x, from.y - here.y];
    // Between opposite corners it goes round by a third, and not over the fire pile.
    const corner = Math.abs(board.sideOf(seat) - board.sideOf(target)) === 2 ? [[x, 0]] : [];
    const path = [[x, y], ...corner, [0, 0]].map(([left, top]) => ({ transform: `translate(${left}px, ${top}px)` }));
    picture.animate(path, { duration: 900, easing: "ease-in-out" });
  }
}

// The score and the log

/** @param {number} team */
export const pairOf = (team) =>
  html("span", { class: "pair", role: "img", "aria-label": teamWords(team) }, ...seatsOf(team).map(marbleIcon));

/** @param {View} view */
export function showScore({ seat, score, board }) {
  const place = document.getElementById("score"); // A lesson has a title there.
  const safe = readBoard(board).map((cells) => cells.filter(isSafe).length);
  if (!place || place.dataset.drawn === `${seat} ${score} ${safe}`) return;
  place.dataset.drawn = `${seat} ${score} ${safe}`;
  const teams = (seat ?? 0) % 2 ? [1, 0] : [0, 1];
  const names = isDuel() ? [t("You"), t("Rival")] : [t("Us"), t("Them")];
  const [us, them] = teams.map((team, index) => (seat === null ? pairOf(team) : html("span", {}, names[index])));
  const points = teams.map((team) => html("b", {}, String(score[team])));
  // A dot for each marble, lit once it is safe.
  const lit = teams.map((team) => seatsOf(team).flatMap((colour) => Array(safe[colour]).fill(colour)));
  const rows = lit.map((colours) => {
    const dots = Array.from({ length: 2 * allSeats().length }, (_, dot) => html("i", { "data-seat": colours[dot] }));
    return html("span", {}, html("span", {}, String(colours.length)), ...dots);
  });
  const words = t("Marbles safe: %(ours)s against %(theirs)s", { ours: lit[0].length, theirs: lit[1].length });
  place.replaceChildren(
    html("span", {}, us, points[0], "–", points[1], them),
    html("span", { class: "safe-tally", role: "img", "aria-label": words, title: words }, ...rows),
  );
}

/** @param {string} text For a screen reader. */
export function announce(text) {
  const announcer = find("#announcer");
  announcer.append(html("p", {}, text));
  while (announcer.childElementCount > 6) announcer.firstElementChild?.remove();
}

/**
 * @param {GameEvent[]} events Oldest first.
 * @param {View} view
 */
export function addToLog(events, view) {
  const lines = find("#log-lines");
  lines.prepend(...events.map((event) => logLine(event, view)).reverse());
  while (lines.childElementCount > LOG_LINES) lines.lastElementChild?.remove();
  // The top of the log again, for screens with room to spare beside the board.
  const latest = [...lines.children].slice(0, RECENT_LINES);
  document.querySelector("#recent")?.replaceChildren(...latest.map((line) => line.cloneNode(true)));
}

/**
 * A player's marble and name.
 * @param {number | null} seat
 * @param {string} name
 */
export const speaker = (seat, name) =>
  html("span", { class: "speaker" }, seat === null ? "" : marbleIcon(seat), html("bdi", {}, name));

/** @param {MoveEvent | FoldEvent} event */
export const turnFace = (event) =>
  event.type === "move" ? cardFace(event.card) : html("span", { class: "card back" });

/**
 * @param {GameEvent} event
 * @param {View} view
 */
function logLine(event, view) {
  if (event.type === "deal" || event.type === "round") return html("li", { class: "summary" }, eventWords(event, view));
  const words = event.type === "move" ? moveWords(event) : foldWords();
  return html("li", {}, turnFace(event), html("span", {}, speaker(event.seat, nameOf(view, event.seat)), words));
}
