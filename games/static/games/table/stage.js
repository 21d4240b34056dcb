/** The board and what stands round it: the players, the fire pile, the hand, the score and the log. It draws and acts. */

/** @import { BoardOptions, DealEvent, FoldEvent, GameEvent, MoveEvent, Play, View } from "./types" */
import { find, html, write } from "../../site/dom.js";
import { t, tn } from "../../site/i18n.js";
import { Board, marbleIcon } from "../board.js";
import { isSafe, readBoard, undoing } from "../notation.js";
import { banner, play } from "./page.js";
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
  roundWords,
  seatsOf,
  stepsToGate,
  teamWords,
} from "./words.js";

export const URGENT_SECONDS = 5;
const CARD_LEADS_MS = 110;
const BUBBLE_MS = 4000;
const CARDS_ON_THE_FIRE = 3;
const LOG_LINES = 120;
const RECENT_LINES = 4;

export class Stage {
  /** @type {(MoveEvent | FoldEvent)[]} The latest turns, of one seat each, since this player's own. */
  circuit = [];
  /** @type {string[]} */
  #burned = [];

  /** @param {Pick<BoardOptions, "onTap" | "onTouch">} [listeners] */
  constructor(listeners) {
    this.board = new Board(find("#board"), { layout: config(), onSound: play, ...listeners });
    this.motion = this.board.motion;
    this.#turn(config().bottom);
    find("#pile").addEventListener("opening", () => this.#listPile());
  }

  /**
   * @param {View} view
   * @param {number} [bottom]
   */
  draw(view, bottom = view.seat ?? this.board.bottom) {
    if (bottom !== this.board.bottom) this.#turn(bottom);
    this.board.show(view.board);
    this.#showFire(view.fire);
    showPlates(view);
    showScore(view);
  }

  /** @param {number} bottom */
  #turn(bottom) {
    this.board.turn(bottom);
    for (const seat of allSeats()) {
      const plate = find(`.plate[data-side="${this.board.sideOf(seat)}"]`);
      plate.dataset.seat = String(seat);
      find(".face", plate).setAttribute("href", `#marble-${seat}`);
    }
  }

  /**
   * Take note of what has happened, for `markCircuit`.
   * @param {GameEvent} event
   * @param {number | null} own This player's seat.
   */
  note(event, own) {
    if (event.type === "deal") return;
    if (event.type === "round" || (event.type === "move" && event.seat === own)) this.circuit = [];
    if (event.type === "round") return;
    const since = this.circuit.slice(this.circuit.findIndex(({ seat }) => seat === event.seat) + 1);
    this.circuit = [...since.filter(({ seat }) => seat !== own), event];
  }

  /** Each player's last card by their name, and its trail on the board. */
  markCircuit(circuit = this.circuit) {
    this.board.markMoves(circuit.filter((event) => event.type === "move"));
    for (const seat of allSeats()) {
      const event = circuit.find((each) => each.seat === seat);
      const place = find(".played", plateOf(seat));
      const card = event?.type === "move" ? event.card : (event?.type ?? "");
      if (place.dataset.card === card) continue;
      place.dataset.card = card;
      place.title = event ? (event.type === "move" ? moveWords(event) : foldWords()) : "";
      place.toggleAttribute("data-burned", event?.type === "move" && event.kind === "burn");
      place.replaceChildren(event ? turnFace(event) : "");
    }
  }

  /** @param {View} view The circuit led to it. */
  async repeatCircuit(view) {
    const { board, circuit, motion } = this;
    board.markWalls(null);
    board.show(view.board, undoing(circuit.flatMap((event) => (event.type === "move" ? event.legs : []))));
    for (const [index, event] of circuit.entries()) {
      this.markCircuit(circuit.slice(0, index));
      await motion.pause(motion.isStill ? 800 : 300, true);
      this.markCircuit(circuit.slice(0, index + 1));
      if (event.type === "move") await board.move(event);
    }
  }

  /**
   * @param {GameEvent} event
   * @param {View} view The view that the event leads to.
   */
  async actOut(event, view) {
    if (event.type === "move") return this.actMove(event, event.seat);
    if (event.type === "fold") return this.#actFold(event, view);
    if (event.type === "deal") return this.#actDeal(event, view);
    const won = view.seat === null || view.seat % 2 === event.team;
    play(won ? "win" : "lose");
    if (won) this.confetti(event.team);
    await this.board.cheer(seatsOf(event.team));
    if (view.winner === null) banner(roundWords(event.team, view), 2400);
    await this.motion.pause(view.winner === null ? 1600 : 700);
  }

  /**
   * Another's card leads its marble a little. Nothing else is redrawn while a marble moves, so that it moves smoothly.
   * @param {Play} move
   * @param {number} seat
   * @param {number} [made] For a move made here, which starts at once: how many of its legs the board already shows.
   */
  async actMove({ card, kind, legs }, seat, made) {
    const { board, motion } = this;
    this.#accompany(kind === "burn" || kind === "strike" ? kind : "card");
    const thrown = this.#throw([card], seat);
    if (legs.length) {
      board.markWalls(null);
      if (made === undefined) await motion.pause(CARD_LEADS_MS);
      await board.move({ kind, legs: legs.slice(made) });
    }
    await thrown;
    this.#burn([card]);
    if (motion.isSkipping) return;
    const victims = legs.flatMap((leg) => leg.kills).filter(({ colour }) => colour % 2 !== seat % 2);
    if (kind === "strike") {
      const shake = [0, -7, 7, -5, 5, 0].map((x) => ({ translate: `${x}px` }));
      banner(t("Strike!"), 900);
      await motion.animate(plateOf((seat + 1) % allSeats().length), shake, 350);
    } else if (legs.some((leg) => !isSafe(leg.from) && board.isAllSafe(leg.colour))) {
      banner(t("All four are safe!"), 1400);
    } else if (victims.some(({ colour, cell }) => stepsToGate(colour, cell) <= 12)) {
      banner(t("Killed at the gate!"), 1100);
    }
  }

  /**
   * @param {FoldEvent} event
   * @param {View} view
   */
  async #actFold({ seat, cards }, view) {
    if (seat === view.seat) {
      banner(foldWords(), 2200);
      await this.motion.pause(450);
    }
    this.#accompany("burn");
    await this.#throw(cards, seat);
    this.#burn(cards);
  }

  /**
   * @param {DealEvent} event
   * @param {View} view
   */
  async #actDeal({ dealer, shuffled, size, hands, board }, view) {
    const seats = allSeats();
    const mine = view.seat === null ? [] : hands[view.seat];
    if (shuffled) this.#showFire([]);
    this.board.show(board);
    this.#accompany("deal");
    showHand(mine);
    const flights = Array.from({ length: seats.length * size }, (_, index) => {
      const seat = (dealer + 1 + index) % seats.length;
      const own = seat === view.seat ? cardInHand(mine[Math.floor(index / seats.length)]) : null;
      return { card: html("span", { class: "card back" }), from: find("#fire"), to: own ?? avatarOf(seat), own };
    });
    const dealt = this.#fly(flights, 20, 180);
    for (const [index, { own }] of flights.entries()) {
      if (own)
        this.motion.animate(own, [{ opacity: 0, scale: "0.2 1" }, { opacity: 1 }], 120, { delay: index * 20 + 220 });
    }
    await dealt;
    this.#clearTheAir();
    for (const seat of seats) showBacks(seat, size);
  }

  /**
   * From a seat's hand to the fire, where they lie until `#burn` adds them to it.
   * @param {string[]} cards
   * @param {number} seat
   */
  async #throw(cards, seat) {
    const to = find("#fire");
    const flights = cards.map((card) => ({ card: cardFace(card), from: cardInHand(card) ?? avatarOf(seat), to }));
    const flown = this.#fly(flights, 40, tilt(this.#burned.length));
    for (const card of cards) cardInHand(card)?.remove();
    showBacks(seat, Math.max(0, find(".backs", plateOf(seat)).childElementCount - cards.length));
    await flown;
  }

  /** @param {string[]} cards */
  #burn(cards) {
    this.#showFire([...this.#burned, ...cards]);
    this.#clearTheAir();
  }

  #clearTheAir() {
    for (const card of document.querySelectorAll("#air .card")) card.remove();
  }

  /**
   * Everything is measured before anything is added, so that the page is laid out once.
   * @param {{card: HTMLElement, from: Element, to: Element}[]} flights
   * @param {number} gap Between one and the next.
   * @param {number} turn
   */
  async #fly(flights, gap, turn) {
    if (this.motion.isStill) return;
    const width = find("#fire").offsetWidth * 0.5;
    /** @type {(place: Element, angle: number) => string} */
    const over = (place, angle) => {
      const box = place.getBoundingClientRect();
      return `translate(${box.x + (box.width - width) / 2}px, ${box.y + (box.height - width * 1.4) / 2}px) rotate(${angle}deg)`;
    };
    const ways = flights.map(({ card, from, to }) => [
      { transform: over(from, 0), opacity: 0 },
      { opacity: 1, offset: 0.15 },
      { opacity: 1, offset: 0.9 },
      { transform: over(to, turn), opacity: card.matches(".back") ? 0 : 1 },
    ]);
    const landings = flights.map(({ card }, index) => {
      card.style.setProperty("--width", `${width}px`);
      find("#air").append(card);
      return this.motion.animate(card, ways[index], 250, { delay: index * gap, easing: "ease-out", fill: "both" });
    });
    await Promise.all(landings);
  }

  /** @param {string[]} cards Oldest first. */
  #showFire(cards) {
    if (cards.join() === this.#burned.join()) return;
    this.#burned = cards;
    const faces = cards.slice(-CARDS_ON_THE_FIRE).map((card) => {
      const face = cardFace(card);
      face.style.setProperty("--tilt", `${tilt(cards.indexOf(card))}deg`);
      return face;
    });
    find("#fire").replaceChildren(...faces);
    if (find("#pile").hasAttribute("open")) this.#listPile();
  }

  #listPile() {
    const cards = [...this.#burned].reverse();
    find("#pile-summary").textContent = cards.length
      ? tn("%(count)s card, the latest first.", "%(count)s cards, the latest first.", cards.length)
      : t("No card has been played since the shuffle.");
    find("#pile-cards").replaceChildren(...cards.map((card) => html("li", {}, cardFace(card))));
  }

  /** @param {Parameters<typeof play>[0]} sound It is skipped with its animation. */
  #accompany(sound) {
    if (!this.motion.isSkipping) play(sound);
  }

  /** @param {number} team */
  confetti(team) {
    if (this.motion.isStill) return;
    const colours = seatsOf(team);
    for (let index = 0; index < 36; index++) {
      const marble = marbleIcon(colours[index % colours.length]);
      marble.classList.add("confetti");
      marble.style.left = `${Math.random() * 96}%`;
      find("#air").append(marble);
      const fall = { transform: `translate(${Math.random() * 80 - 40}px, 110vh) rotate(${Math.random() * 720}deg)` };
      const timing = { duration: 1400 + Math.random() * 1200, delay: Math.random() * 900, easing: "ease-in" };
      marble.animate([{ transform: "none" }, fall], timing).onfinish = () => marble.remove();
    }
  }
}

/** @param {number} index */
const tilt = (index) => [-11, 7, -3, 13, -7, 3][index % 6];

// The hand

/** @param {string} card */
const cardInHand = (card) => document.querySelector(`#hand [data-card="${card}"]`);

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
const avatarOf = (seat) => find(".avatar", plateOf(seat));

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
function showBacks(seat, count) {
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
function showScore({ seat, score, board }) {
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
const turnFace = (event) => (event.type === "move" ? cardFace(event.card) : html("span", { class: "card back" }));

/**
 * @param {GameEvent} event
 * @param {View} view
 */
function logLine(event, view) {
  if (event.type === "deal" || event.type === "round") return html("li", { class: "summary" }, eventWords(event, view));
  const words = event.type === "move" ? moveWords(event) : foldWords();
  return html("li", {}, turnFace(event), html("span", {}, speaker(event.seat, nameOf(view, event.seat)), words));
}
