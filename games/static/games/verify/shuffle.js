/** All of a match's chance, from its secret and seeds, as docs/verifying.md describes it. */

import { bytesOf, fromHex, hmac } from "./sha256.js";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
export const DECK = ["S", "H", "D", "C"].flatMap((suit) => RANKS.map((rank) => rank + suit));
export const JOKERS = ["X1", "X2"];

export class Shuffler {
  /** @param {{secret: string, seeds: string[]}} source In hexadecimal. */
  constructor({ secret, seeds }) {
    this.secret = fromHex(secret);
    this.seeds = seeds.join(",");
  }

  firstDealer(players = 4) {
    return below(players, this.#stream("dealer"));
  }

  /**
   * @param {string[]} deck
   * @param {number} number Of the shuffle, from 0.
   */
  shuffled(deck, number) {
    const cards = [...deck];
    const stream = this.#stream(`shuffle:${number}`);
    for (let last = cards.length - 1; last > 0; last--) {
      const pick = below(last + 1, stream);
      [cards[last], cards[pick]] = [cards[pick], cards[last]];
    }
    return cards;
  }

  /**
   * @param {string[]} hand
   * @param {number} shuffle
   * @param {number} gone How many cards of that shuffle are on the fire pile.
   */
  struckCard(hand, shuffle, gone) {
    return hand[below(hand.length, this.#stream(`strike:${shuffle}:${gone}`))];
  }

  /**
   * @param {string} purpose
   * @returns {Iterator<number, never>}
   */
  *#stream(purpose) {
    for (let block = 0; ; block++) yield* hmac(this.secret, bytesOf(`jackaroo:1:${this.seeds}:${purpose}:${block}`));
  }
}

/**
 * Bytes that would favour the low numbers are thrown away.
 * @param {number} limit
 * @param {Iterator<number, never>} stream
 */
function below(limit, stream) {
  for (;;) {
    const byte = stream.next().value;
    if (byte < 256 - (256 % limit)) return byte % limit;
  }
}
