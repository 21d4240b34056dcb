/**
 * The replay, for its controls and for anything else on its page. It is an `EventTarget`, which sends:
 * - `moment` when `replay.moment` changes, before the marbles move;
 * - `drawn` when the table has come to rest there, which is the time to draw on the board;
 * - `settings` when `playing`, `speed` or `seat` changes.
 */

/** @import { Moment } from "./moments.js" */
import { act, draw, stage } from "./drawing.js";
import { moments, recorded } from "./moments.js";

const REST_MS = 600;
const STILL_REST_MS = 1100; // With no animation, the rest is all the time that there is to see a move.

class Replay extends EventTarget {
  moments = moments;
  moment = nearest(recorded.at);
  /** Whose view it is. Null opens every hand. */
  seat = recorded.seat;
  playing = false;
  speed = 1;
  /** @type {{acted: boolean} | null} How to reach `moment`, until the table sets out for it. */
  #order = null;
  #moving = false;
  #timer = 0;

  /**
   * @param {number} version Of the match. One that is out of range means the nearer end.
   * @param {{acted?: boolean}} [how] `acted` shows the move that led there.
   */
  goTo(version, { acted = false } = {}) {
    this.moment = nearest(version);
    if (this.isAtEnd) this.pause();
    this.dispatchEvent(new Event("moment"));
    this.#show(acted && this.moment.version > 1);
  }

  get isAtEnd() {
    return this.moment === moments[moments.length - 1];
  }

  play() {
    this.#set({ playing: true });
    if (this.isAtEnd) this.goTo(1);
    else if (!this.#moving) this.#advance();
  }

  pause() {
    clearTimeout(this.#timer);
    if (this.playing) this.#set({ playing: false });
  }

  /** @param {number} speed */
  playAt(speed) {
    this.#set({ speed });
    if (!this.#order) stage.motion.setSpeed(speed);
  }

  /** @param {number | null} seat */
  watch(seat) {
    this.#set({ seat });
    this.#show(false);
  }

  /** @param {{playing?: boolean, speed?: number, seat?: number | null}} settings */
  #set(settings) {
    Object.assign(this, settings);
    this.dispatchEvent(new Event("settings"));
  }

  #advance() {
    this.goTo(this.moment.version + 1, { acted: true });
  }

  /**
   * One animation runs at a time. An order that arrives during it cuts it short, and only the latest is carried out.
   * @param {boolean} acted
   */
  async #show(acted) {
    clearTimeout(this.#timer);
    this.#order = { acted };
    if (this.#moving) return stage.motion.setSpeed(Infinity);
    this.#moving = true;
    for (let order = this.#take(); order; order = this.#take()) {
      const { moment, seat } = this;
      stage.motion.setSpeed(this.speed);
      if (order.acted) await act(nearest(moment.version - 1), moment, seat).catch(reportError);
    }
    this.#moving = false;
    draw(this.moment, this.seat);
    if (this.playing)
      this.#timer = setTimeout(() => this.#advance(), (stage.motion.isStill ? STILL_REST_MS : REST_MS) / this.speed);
    this.dispatchEvent(new Event("drawn"));
  }

  #take() {
    const order = this.#order;
    this.#order = null;
    return order;
  }
}

/**
 * @param {number} version
 * @returns {Moment}
 */
function nearest(version) {
  return moments[Math.min(Math.max(Math.round(version) || 1, 1), moments.length) - 1];
}

export const replay = new Replay();
