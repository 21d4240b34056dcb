/**
 * The board: marbles, the marks round them, and what a finger means. It knows no rules, no words and no page, and a page
 * may hold several. Its element is `games/board.html`, and a position is written as in docs/engine.md.
 */

/** @import { BoardOptions, Cell, Kind, Leg, Marble, Marks, Play, Point, Spot } from "./table/types" */
import { html, svg } from "../site/dom.js";
import { isSafe, readBoard, spotOf } from "./notation.js";

/** @typedef {Marble & {slot: number, element: HTMLElement}} Piece */

const SIZE = 920; // Of the picture, whose centre is (0, 0).
const PITCH = 40; // From one hole to the next.
// Holes are smaller than fingers, so a tap goes to the nearest marble or target within reach.
const REACH = 2.4 * PITCH;
const NEAR_A_MARBLE = 1.3 * PITCH;
const ON_A_CELL = 0.75 * PITCH;
const HOLD_MS = 500;
const HOP_MS = 85;
const LONGEST_WALK_MS = 480;
const SLOTS = [0, 1, 2, 3];

/** @param {number} colour */
export const marbleIcon = (colour) =>
  svg("svg", { viewBox: "-24 -24 48 48", "aria-hidden": "true" }, svg("use", { href: `#marble-${colour}` }));

/** Every animation goes through here, so that a backlog can be hurried or skipped as one. */
class Motion {
  /** @type {Set<Animation>} */
  #running = new Set();
  #reduced = matchMedia("(prefers-reduced-motion: reduce)");
  #speed = 1;

  get isSkipping() {
    return this.#speed === Infinity || document.hidden;
  }

  get isStill() {
    return this.isSkipping || this.#reduced.matches;
  }

  /** @param {number} speed 1 is normal, and Infinity skips to the end. */
  setSpeed(speed) {
    if (speed === this.#speed) return;
    this.#speed = speed;
    for (const animation of this.#running) {
      if (speed === Infinity) animation.finish();
      else animation.playbackRate = speed;
    }
  }

  /**
   * The caller sets the final state itself: an animation only shows the way there.
   * @param {Element} element
   * @param {Keyframe[]} frames
   * @param {number} duration
   * @param {KeyframeAnimationOptions} [options]
   */
  async animate(element, frames, duration, options = {}) {
    if (!this.isStill) await this.#run(element.animate(frames, { duration, fill: "backwards", ...options }));
  }

  /**
   * @param {number} duration
   * @param {boolean} [evenIfStill] With reduced motion, a pause may be all the time that there is to see something.
   */
  async pause(duration, evenIfStill = false) {
    if (!(evenIfStill ? this.isSkipping : this.isStill)) await this.#run(document.head.animate([], duration));
  }

  /** @param {Animation} animation */
  async #run(animation) {
    const finish = () => animation.finish(); // A hidden tab draws no frames, so it would never end.
    document.addEventListener("visibilitychange", finish);
    animation.playbackRate = this.#speed;
    this.#running.add(animation);
    await animation.finished.catch(() => {});
    this.#running.delete(animation);
    document.removeEventListener("visibilitychange", finish);
  }
}

export class Board {
  motion = new Motion();
  /** The seat at the bottom. */
  bottom = 0;
  /** @type {Piece[]} */
  pieces;
  #options;
  #marbles = html("div", { class: "marbles" });
  #layers = Object.fromEntries(
    ["walls", "moves", "trails", "counts", "shields", "arrows", "offers"].map((name) => [
      name,
      svg("g", { "data-layer": name, "aria-hidden": name === "offers" ? undefined : "true" }),
    ]),
  );
  /** @type {{at: number, spot?: Spot, marble?: Piece, unsure?: boolean} | null} */
  #press = null;
  /** @type {((position: string) => void) | null} */
  #onEdit = null;
  /** @type {Piece | undefined} In the editor's hand. */
  #held;

  /**
   * @param {HTMLElement} element
   * @param {BoardOptions} options
   */
  constructor(element, options) {
    this.element = element;
    this.#options = options;
    this.seats = options.layout.sides.map((_, seat) => seat);
    this.pieces = this.seats.flatMap((colour) =>
      SLOTS.map((slot) => {
        const made = html("div", { class: "marble", "data-colour": colour }, marbleIcon(colour));
        return { colour, slot, cell: "home", element: made };
      }),
    );
    const { walls, moves, trails, counts, shields, arrows, offers } = this.#layers;
    const viewBox = `${-SIZE / 2} ${-SIZE / 2} ${SIZE} ${SIZE}`;
    element.append(
      svg("svg", { class: "board-art under", viewBox }, walls, moves, trails, counts),
      this.#marbles,
      svg("svg", { class: "board-art over", viewBox }, shields, arrows, offers),
    );
    this.turn(options.bottom ?? 0);
    this.#listen();
  }

  // Where things are

  /** @param {number} bottom The seat to have at the bottom. Marks are not turned: draw them again. */
  turn(bottom) {
    this.bottom = bottom;
    for (const seat of this.seats) {
      this.element.querySelector(`[data-side="${this.sideOf(seat)}"]`)?.setAttribute("data-seat", String(seat));
    }
    for (const piece of this.pieces) this.#put(piece, piece.cell);
  }

  /** @param {number} seat Gives one of the four sides, clockwise from the bottom. */
  sideOf(seat) {
    return (((seat - this.bottom + this.seats.length) % this.seats.length) * 4) / this.seats.length;
  }

  /**
   * @param {number} colour
   * @param {Cell} cell
   * @param {number} [slot] Which of the four holes at home.
   * @returns {Point}
   */
  pointOf(colour, cell, slot = 0) {
    const { track, sides } = this.#options.layout;
    const side = sides[(colour - this.bottom + sides.length) % sides.length];
    if (cell === "home") return side.home[slot];
    if (isSafe(cell)) return side.safe[Number(cell[1]) - 1];
    return track[(Number(cell) - (track.length / sides.length) * this.bottom + track.length) % track.length];
  }

  /**
   * @param {number} colour
   * @param {Cell} cell
   */
  pieceAt(colour, cell) {
    return this.pieces.find((piece) => piece.colour === colour && piece.cell === cell);
  }

  /** @param {Spot} spot */
  pieceOn(spot) {
    return this.pieces.find((piece) => spotOf(piece.colour, piece.cell) === spot);
  }

  get position() {
    const order = (/** @type {Cell} */ cell) => (isSafe(cell) ? 1000 + Number(cell[1]) : Number(cell));
    const out = this.pieces.filter(({ cell }) => cell !== "home").sort((a, b) => order(a.cell) - order(b.cell));
    return SLOTS.map((colour) => out.flatMap((each) => (each.colour === colour ? each.cell : [])).join() || "-").join(
      "/",
    );
  }

  /**
   * Put every marble in its place, leaving alone those that are already there.
   * @param {string} position
   * @param {Leg[]} [legs] To show as made.
   */
  show(position, legs = []) {
    const wanted = readBoard(position, legs);
    for (const colour of this.seats) {
      const free = wanted[colour].filter((cell) => !this.pieceAt(colour, cell));
      const astray = this.pieces.filter((piece) => piece.colour === colour && !wanted[colour].includes(piece.cell));
      astray.sort((a, b) => Number(a.cell === "home") - Number(b.cell === "home"));
      for (const piece of astray) if (free.length || piece.cell !== "home") this.#put(piece, free.pop() ?? "home");
    }
    if (!this.#marbles.childElementCount) this.#marbles.append(...this.pieces.map((piece) => piece.element));
  }

  /** @param {Piece} piece */
  #placeOf(piece) {
    return this.pointOf(piece.colour, piece.cell, piece.slot);
  }

  /** @param {Leg} leg Gives where it starts, and each hole on its way. */
  #wayOf({ colour, from, to, path }) {
    const start = this.pointOf(colour, from, this.pieceAt(colour, from)?.slot);
    return [start, ...(path.length ? path : [to]).map((cell) => this.pointOf(colour, cell))];
  }

  /**
   * @param {Piece} piece
   * @param {Cell} cell
   */
  #put(piece, cell) {
    piece.cell = piece.element.dataset.cell = cell;
    piece.element.style.transform = at(this.#placeOf(piece)).transform;
  }

  // Moving

  /** @param {Pick<Play, "kind" | "legs">} move */
  async move({ kind, legs }) {
    if (kind !== "swap") {
      for (const leg of legs) await this.#travel(leg, kind);
      return;
    }
    this.#sound("swap");
    const movers = legs.map((leg) => this.pieceAt(leg.colour, leg.from));
    await Promise.all(movers.map((piece, index) => piece && this.#leap(piece, legs[index].to, 480, 0.22)));
  }

  /** @param {number[]} colours Their marbles jump one after another. */
  async cheer(colours) {
    const jumps = this.pieces
      .filter(({ colour }) => colours.includes(colour))
      .map((piece, place) => {
        const frames = [1, 1.7, 1].map((scale) => at(this.#placeOf(piece), scale));
        return this.motion.animate(piece.element, frames, 320, { delay: 70 * place, easing: "ease-in-out" });
      });
    await Promise.all(jumps);
  }

  /** @param {number} colour */
  isAllSafe(colour) {
    return this.pieces.every((piece) => piece.colour !== colour || isSafe(piece.cell));
  }

  /**
   * @param {Leg} leg
   * @param {Kind} kind
   */
  async #travel(leg, kind) {
    const piece = this.pieceAt(leg.colour, leg.from);
    if (!piece) return;
    const duration = kind === "field" ? 340 : Math.min(HOP_MS * leg.path.length + 40, LONGEST_WALK_MS);
    const step = duration / leg.path.length;
    // Each victim leaves as the marble reaches it, which in a sweep is along the way.
    const kills = leg.kills.map(({ colour, cell }) =>
      this.#kill(this.pieceAt(colour, cell), step * (leg.path.indexOf(cell) + 1)),
    );
    if (kind === "field") {
      this.#sound("field");
      await this.#leap(piece, leg.to, duration, 0.15);
      this.#ripple(piece, "field");
    } else {
      // A sweep rolls, large and without a hop.
      const frames = this.#wayOf(leg).flatMap((point, index, way) => {
        const next = way[index + 1];
        if (!next) return [at(point)];
        if (kind === "sweep") return [at(point, index ? 1.55 : 1)];
        return [at(point), at([(point[0] + next[0]) / 2, (point[1] + next[1]) / 2 - 13], 1.22)];
      });
      if (kind === "sweep") this.#sound("sweep");
      else for (const index of leg.path.keys()) this.#sound("hop", step * (index + 1));
      await this.#carry(piece, leg.to, frames, duration);
    }
    if (isSafe(leg.to) && !isSafe(leg.from)) {
      this.#sound(this.isAllSafe(leg.colour) ? "finish" : "safe");
      this.#ripple(piece, "safe");
      if (this.isAllSafe(leg.colour)) await this.cheer([leg.colour]);
    }
    await Promise.all(kills);
  }

  /**
   * @param {Piece} piece
   * @param {Cell} cell
   * @param {number} duration
   * @param {number} bend How far the arc strays from a straight line, as a share of its length.
   */
  #leap(piece, cell, duration, bend) {
    const [[x, y], [toX, toY]] = [this.#placeOf(piece), this.pointOf(piece.colour, cell, piece.slot)];
    const [across, down] = [toX - x, toY - y];
    const frames = [0, 0.2, 0.4, 0.6, 0.8, 1].map((part) => {
      const height = Math.sin(part * Math.PI);
      return at([x + across * part + down * bend * height, y + down * part - across * bend * height], 1 + 0.6 * height);
    });
    return this.#carry(piece, cell, frames, duration, "ease-in-out");
  }

  /**
   * @param {Piece | undefined} victim
   * @param {number} delay
   */
  async #kill(victim, delay) {
    if (!victim) return;
    await this.motion.pause(delay - 20);
    this.#sound("kill");
    this.#ripple(victim, "kill");
    // As a wooden board jumps when a marble is slammed down.
    const jolt = [0, 4, -3, 1, 0].map((down) => ({ transform: `translate(0, ${down}px)` }));
    this.motion.animate(this.#marbles, jolt, 220);
    await this.#leap(victim, "home", 320, 0.12);
  }

  /**
   * @param {Piece} piece
   * @param {Cell} cell
   * @param {Keyframe[]} frames
   * @param {number} duration
   */
  async #carry(piece, cell, frames, duration, easing = "linear") {
    this.#put(piece, cell);
    piece.element.classList.add("moving");
    await this.motion.animate(piece.element, frames, duration, { easing });
    piece.element.classList.remove("moving");
  }

  /**
   * @param {Piece} piece
   * @param {"field" | "kill" | "safe"} kind
   */
  async #ripple(piece, kind) {
    if (this.motion.isStill) return;
    const ring = html("div", { class: `ripple ${kind}`, "data-seat": piece.colour });
    const frames = [0.7, 3].map((scale, index) => ({ ...at(this.#placeOf(piece), scale), opacity: 1 - index }));
    this.#marbles.prepend(ring);
    await this.motion.animate(ring, frames, 450, { easing: "ease-out" });
    ring.remove();
  }

  /** @type {NonNullable<BoardOptions["onSound"]>} */
  #sound = (name, delay) => this.motion.isSkipping || this.#options.onSound?.(name, delay);

  // Marks. Each call replaces the marks of its kind.

  /** @param {{walls: Cell[][], protected: Cell[]} | null} [facts] */
  markWalls(facts) {
    const line = (/** @type {Cell[]} */ wall) => wall.map((cell) => this.pointOf(0, cell)).join(" ");
    const walls = (facts?.walls ?? []).map((wall) => svg("polyline", { class: "wall", points: line(wall) }));
    this.#draw("walls", walls);
    this.#draw("shields", facts?.protected.map((cell) => stamp("shield", this.pointOf(0, cell))) ?? []);
  }

  /** @param {Play[]} moves That have been made: their trails, and a burst in the colour of each marble killed. */
  markMoves(moves) {
    const marks = moves.flatMap(({ kind, legs }) =>
      legs.map((leg) => {
        const isFielded = leg.from === "home";
        const [cx, cy] = this.pointOf(leg.colour, isFielded ? leg.to : leg.from);
        const ring = svg("circle", { class: "last-start", cx, cy, r: isFielded ? 26 : 15 });
        return svg("g", { "data-seat": leg.colour }, isFielded ? "" : this.#trail(leg, kind, "last"), ring);
      }),
    );
    const bursts = moves
      .flatMap(({ legs }) => legs.flatMap((leg) => leg.kills))
      .map(({ colour, cell }) =>
        svg("g", { class: "killed", "data-seat": colour }, stamp("burst", this.pointOf(0, cell))),
      );
    this.#draw("moves", [...marks, ...bursts]);
  }

  /**
   * @param {Marble | null} marble
   * @param {[cell: Cell, steps: number][]} [cells] To number from it.
   */
  markCounts(marble, cells = []) {
    const { colour = 0 } = marble ?? {};
    const marks = cells.map(([cell, steps], index) => {
      let point = this.pointOf(colour, cell);
      // A number steps off the track for a marble, which is the very thing being counted to.
      if (marble && this.pieceOn(spotOf(colour, cell))) {
        const [x, y] = point;
        const [fromX, fromY] = this.pointOf(colour, steps > 1 ? cells[index - 1][0] : marble.cell);
        const aside = PITCH / distance(point, [fromX, fromY]);
        const sides = [aside, -aside].map((by) => /** @type {Point} */ ([x + (y - fromY) * by, y - (x - fromX) * by]));
        const isFree = (/** @type {Point} */ side) =>
          Math.max(...side.map(Math.abs)) < SIZE / 2 - 15 && !this.#nearest(side, ON_A_CELL);
        point = sides.find(isFree) ?? sides[0];
      }
      const marks = { class: `count ${steps < 0 ? "behind" : ""}`, transform: `translate(${point})` };
      return svg("g", marks, svg("circle", { r: 19 }), svg("text", {}, String(steps)));
    });
    this.#draw("counts", marks);
  }

  /** @param {Partial<Marks>} [marks] What may be tapped, and where it leads. */
  markOffer({ trails = [], made = [], sources = [], targets = [], placed = false } = {}) {
    /** @type {(spot: Spot, point: Point, style: string, label: string) => SVGElement} */
    const tappable = (spot, point, style, label) =>
      svg(
        "g",
        { class: `offer ${style}`, transform: `translate(${point})`, role: "button", tabindex: 0, "data-spot": spot },
        svg("title", {}, label),
        svg("circle", { class: "halo", r: 31 }),
        svg("circle", { class: "ring", r: 23 }),
      );
    const starts = sources.map(({ leg, label, chosen }) => {
      const mark = tappable(
        spotOf(leg.colour, leg.from),
        this.#wayOf(leg)[0],
        `source ${chosen ? "chosen" : ""}`,
        label,
      );
      mark.setAttribute("aria-pressed", String(chosen));
      return mark;
    });
    const ends = targets.map(({ leg, label, style, text }) => {
      const spot = spotOf(leg.colour, leg.to);
      const mark = tappable(spot, this.pointOf(leg.colour, leg.to), `target ${style}`, label);
      if (!this.pieceOn(spot)) mark.append(svg("circle", { class: "spot", r: 19.5 }), svg("text", {}, text));
      return mark;
    });
    const rings = (placed ? trails : []).map(([leg]) => {
      const [cx, cy] = this.pointOf(leg.colour, leg.to);
      return svg("circle", { class: "ring placed", cx, cy, r: 23 });
    });
    const lines = new Map(trails.map(([leg, kind]) => [`${leg.colour} ${leg.from} ${leg.path}`, { leg, kind }]));
    this.#draw("trails", [
      ...made.map((leg) => this.#trail(leg, "split", "trail")),
      ...[...lines.values()].map(({ leg, kind }) => this.#trail(leg, kind, "trail")),
    ]);
    this.#draw("offers", [...starts, ...ends, ...rings, ...this.#crosses(trails.map(([leg]) => leg))]);
  }

  /** @param {...[move: Pick<Play, "kind" | "legs">, grade: string]} moves The last lies on top. */
  markArrows(...moves) {
    /** @type {(leg: Leg, grade: string) => SVGElement} */
    const arrow = (leg, grade) => {
      const [start, ...ahead] = this.#wayOf(leg);
      const [[x, y], [lastX, lastY] = start] = [...ahead].reverse();
      const clear = 22 / distance(start, ahead[0]); // Of the marble.
      const points = [start.map((each, axis) => each + (ahead[0][axis] - each) * clear), ...ahead].join(" ");
      const heading = (Math.atan2(y - lastY, x - lastX) * 180) / Math.PI;
      return svg(
        "g",
        { class: "arrow", "data-grade": grade, "data-from": leg.from, "data-to": leg.to },
        svg("polyline", { class: "edge", points }),
        svg("circle", { class: "edge", cx: start[0], cy: start[1], r: 25 }),
        svg("circle", { cx: start[0], cy: start[1], r: 25 }),
        svg("path", { d: "M-20-24 22 0-20 24Z", transform: `translate(${x} ${y}) rotate(${heading})` }),
        svg("polyline", { points }),
        ...this.#crosses([leg]),
      );
    };
    const arrows = moves.flatMap(([{ legs, kind }, grade]) =>
      (kind === "swap" ? legs.slice(0, 1) : legs).map((leg) => arrow(leg, grade)),
    );
    this.#draw("arrows", arrows);
  }

  /**
   * Marks that have not changed are left alone: painting is dear, and one of them may have the focus.
   * @param {string} name
   * @param {SVGElement[]} marks
   */
  #draw(name, marks) {
    const { children } = this.#layers[name];
    if (marks.length === children.length && marks.every((mark, index) => mark.isEqualNode(children[index]))) return;
    this.#layers[name].replaceChildren(...marks);
  }

  /**
   * @param {Leg} leg
   * @param {Kind} kind
   * @param {string} style
   */
  #trail(leg, kind, style) {
    const leap = kind === "field" || kind === "swap" ? `leap ${kind}` : "";
    return svg("polyline", { class: `${style} ${leap}`, points: this.#wayOf(leg).join(" ") });
  }

  /** @param {Leg[]} legs */
  #crosses(legs) {
    const cells = new Set(legs.flatMap((leg) => leg.kills.map(({ cell }) => cell)));
    return [...cells].map((cell) => stamp("cross", this.pointOf(0, cell)));
  }

  // Fingers

  /** What is on offer has changed, and a finger that is already down did not see it. */
  cancelPress() {
    this.#press = null;
  }

  /**
   * Let any marble be dragged, or tapped and then placed, on any free hole that its colour can stand on.
   * @param {((position: string) => void) | null} onEdit Null ends the editing.
   */
  edit(onEdit) {
    this.#onEdit = onEdit;
    this.#hold(undefined);
    this.element.classList.toggle("editing", Boolean(onEdit));
  }

  #listen() {
    const { element } = this;
    const { onTap, onTouch } = this.#options;
    const named = (/** @type {Event} */ { target }) =>
      target instanceof Element && target.closest(".offer")?.getAttribute("data-spot");
    element.addEventListener("contextmenu", (event) => event.preventDefault());
    // Where the finger came down is what counts: iOS moves a click's point to whatever it takes for a button nearby.
    element.addEventListener("pointerdown", (event) => {
      const point = this.#pointAt(event);
      if (this.#onEdit) {
        element.setPointerCapture(event.pointerId);
        return this.#hold(this.#nearest(point, this.#held ? PITCH / 2 : NEAR_A_MARBLE) ?? this.#held);
      }
      this.#press = { at: event.timeStamp, ...this.#aimAt(point) };
      onTouch?.(this.#press.marble ?? null);
    });
    element.addEventListener("pointermove", (event) => {
      if (!(this.#held && element.hasPointerCapture(event.pointerId))) return;
      this.#held.element.style.transform = at(this.#pointAt(event), 1.5).transform;
    });
    element.addEventListener("pointerup", (event) => this.#held && this.#drop(this.#held, this.#pointAt(event)));
    element.addEventListener("pointercancel", () => {
      this.cancelPress();
      this.#hold(undefined);
    });
    element.addEventListener("click", (event) => {
      const press = this.#press;
      this.cancelPress();
      // A screen reader clicks an element with no finger on it.
      const spot = press ? press.spot : named(event);
      // Holding a marble only counts from it, so that looking at a victim does not take it.
      if (spot && !(press?.marble && event.timeStamp - press.at > HOLD_MS)) onTap?.({ spot, unsure: press?.unsure });
    });
    element.addEventListener("keydown", (event) => {
      const spot = named(event);
      if (spot && !event.repeat && (event.key === "Enter" || event.key === " ")) onTap?.({ spot });
    });
  }

  /** @param {Point} point Means the nearest marble, on offer or not, unless something on offer is nearer. */
  #aimAt(point) {
    const away = (/** @type {Spot} */ spot) => {
      const [cell, colour = 0] = spot.split("@");
      return Math.min(...SLOTS.map((slot) => distance(point, this.pointOf(Number(colour), cell, slot))));
    };
    const offered = [...this.element.querySelectorAll(".offer")].map((mark) => mark.getAttribute("data-spot") ?? "");
    const [spot] = offered.filter((each) => away(each) <= REACH).sort((a, b) => away(a) - away(b));
    const marble = this.#nearest(point, NEAR_A_MARBLE);
    if (marble && !(spot && away(spot) < distance(point, this.#placeOf(marble)))) {
      return { spot: spotOf(marble.colour, marble.cell), marble };
    }
    return spot ? { spot, unsure: Boolean(marble) || away(spot) > ON_A_CELL } : {};
  }

  /** @param {Piece | undefined} piece */
  #hold(piece) {
    if (this.#held) this.#put(this.#held, this.#held.cell);
    this.#held = piece;
    for (const each of this.pieces) each.element.classList.toggle("held", each === piece);
  }

  /**
   * Off the holes, it goes home. Put back where it was, it stays in the hand for a second tap.
   * @param {Piece} piece
   * @param {Point} point
   */
  #drop(piece, point) {
    const away = (/** @type {Cell} */ cell) => distance(point, this.pointOf(piece.colour, cell, piece.slot));
    const holes = [...this.#options.layout.track.keys(), "S1", "S2", "S3", "S4"].map(String);
    const free = holes.filter((cell) => [piece, undefined].includes(this.pieceOn(spotOf(piece.colour, cell))));
    const [cell = "home"] = free.filter((each) => away(each) <= NEAR_A_MARBLE).sort((a, b) => away(a) - away(b));
    if (cell === piece.cell) return this.#hold(piece);
    this.#put(piece, cell);
    this.#hold(undefined);
    this.#onEdit?.(this.position);
  }

  /**
   * @param {Point} point
   * @param {number} within
   * @returns {Piece | undefined}
   */
  #nearest(point, within) {
    const away = (/** @type {Piece} */ piece) => distance(point, this.#placeOf(piece));
    return this.pieces.filter((piece) => away(piece) <= within).sort((a, b) => away(a) - away(b))[0];
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #pointAt({ clientX, clientY }) {
    const box = this.element.getBoundingClientRect();
    return [((clientX - box.x) / box.width - 0.5) * SIZE, ((clientY - box.y) / box.height - 0.5) * SIZE];
  }
}

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(name: string, point: Point) => SVGElement} */
const stamp = (name, [x, y]) => svg("use", { href: `#${name}`, x, y, "pointer-events": "none" });

/**
 * A marble's box is 48 units across, so translating it by 100% moves it 48.
 * @param {Point} point
 */
const at = ([x, y], scale = 1) => ({ transform: `translate(${x / 0.48}%, ${y / 0.48}%) scale(${scale})` });
