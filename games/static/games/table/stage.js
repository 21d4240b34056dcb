/** Brings the board and the parts round it to a view, and acts out what happened: cards fly, and marbles move. */

/** @import { BoardOptions, DealEvent, FoldEvent, GameEvent, MoveEvent, Play, View } from "./types" */
import { find, html } from "../../site/dom.js";
import { t, tn } from "../../site/i18n.js";
import { Board, marbleIcon } from "../board.js";
import { isSafe, undoing } from "../notation.js";
import { banner, play } from "./page.js";
import { avatarOf, cardInHand, plateOf, showBacks, showHand, showPlates, showScore, turnFace } from "./parts.js";
import { allSeats, cardFace, config, foldWords, moveWords, roundWords, seatsOf, stepsToGate } from "./words.js";

const CARD_LEADS_MS = 110;
const CARDS_ON_THE_FIRE = 3;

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
