/**
 * The board: where the marbles are, and the marks round them. Motion and input are in board/. It knows no rules, no
 * words and no page, and a page may hold several. Its element is `games/board.html`, and positions are docs/engine.md's.
 */

/** @import { BoardOptions, Cell, Kind, Leg, Marble, Marks, Play, Point, Spot } from "./table/types" */
import { html, svg } from "../site/dom.js";
import { distance, Input, ON_A_CELL, PITCH, SIZE } from "./board/input.js";
import { at, Motion, Mover } from "./board/motion.js";
import { isSafe, readBoard, spotOf } from "./notation.js";

/** @typedef {Marble & {slot: number, element: HTMLElement}} Piece */

const SLOTS = [0, 1, 2, 3];

/** @param {number} colour */
export const marbleIcon = (colour) =>
  svg("svg", { viewBox: "-24 -24 48 48", "aria-hidden": "true" }, svg("use", { href: `#marble-${colour}` }));

export class Board {
  motion = new Motion();
  /** The seat at the bottom. */
  bottom = 0;
  /** @type {Piece[]} */
  pieces;
  #options;
  marbles = html("div", { class: "marbles" });
  #layers = Object.fromEntries(
    ["walls", "moves", "trails", "counts", "shields", "arrows", "offers"].map((name) => [
      name,
      svg("g", { "data-layer": name, "aria-hidden": name === "offers" ? undefined : "true" }),
    ]),
  );
  #mover;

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
      this.marbles,
      svg("svg", { class: "board-art over", viewBox }, shields, arrows, offers),
    );
    this.turn(options.bottom ?? 0);
    /** @type {Mover} */
    this.#mover = new Mover(this, options);
    /** @type {Input} */
    this.input = new Input(this, options);
  }

  // Where things are

  /** @param {number} bottom The seat to have at the bottom. Marks are not turned: draw them again. */
  turn(bottom) {
    this.bottom = bottom;
    for (const seat of this.seats) {
      this.element.querySelector(`[data-side="${this.sideOf(seat)}"]`)?.setAttribute("data-seat", String(seat));
    }
    for (const piece of this.pieces) this.put(piece, piece.cell);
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
      for (const piece of astray) if (free.length || piece.cell !== "home") this.put(piece, free.pop() ?? "home");
    }
    if (!this.marbles.childElementCount) this.marbles.append(...this.pieces.map((piece) => piece.element));
  }

  /** @param {Piece} piece */
  placeOf(piece) {
    return this.pointOf(piece.colour, piece.cell, piece.slot);
  }

  /** @param {Leg} leg Gives where it starts, and each hole on its way. */
  wayOf({ colour, from, to, path }) {
    const start = this.pointOf(colour, from, this.pieceAt(colour, from)?.slot);
    return [start, ...(path.length ? path : [to]).map((cell) => this.pointOf(colour, cell))];
  }

  /**
   * @param {Piece} piece
   * @param {Cell} cell
   */
  put(piece, cell) {
    piece.cell = piece.element.dataset.cell = cell;
    piece.element.style.transform = at(this.placeOf(piece)).transform;
  }

  /** @param {number} colour */
  isAllSafe(colour) {
    return this.pieces.every((piece) => piece.colour !== colour || isSafe(piece.cell));
  }

  /** @param {Pick<Play, "kind" | "legs">} move */
  move(move) {
    return this.#mover.move(move);
  }

  /** @param {number[]} colours Their marbles jump one after another. */
  cheer(colours) {
    return this.#mover.cheer(colours);
  }

  /**
   * Let any marble be dragged, or tapped and then placed, on any free hole that its colour can stand on.
   * @param {((position: string) => void) | null} onEdit Null ends the editing.
   */
  edit(onEdit) {
    this.input.edit(onEdit);
  }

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
    /** @type {Point} Where the number before stands. */
    let last = [SIZE, SIZE];
    const marks = cells.map(([cell, steps], index) => {
      let point = this.pointOf(colour, cell);
      // A number steps off the track for a marble, which is the very thing being counted to.
      if (marble && this.pieceOn(spotOf(colour, cell))) {
        const [x, y] = point;
        const [fromX, fromY] = this.pointOf(colour, steps > 1 ? cells[index - 1][0] : marble.cell);
        const aside = PITCH / distance(point, [fromX, fromY]);
        const sides = [aside, -aside].map((by) => /** @type {Point} */ ([x + (y - fromY) * by, y - (x - fromX) * by]));
        const isFree = (/** @type {Point} */ side) =>
          Math.max(...side.map(Math.abs)) < SIZE / 2 - 15 &&
          !this.input.nearest(side, ON_A_CELL) &&
          distance(side, last) > ON_A_CELL;
        point = sides.find(isFree) ?? sides[0];
      }
      last = point;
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
        this.wayOf(leg)[0],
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
      const [start, ...ahead] = this.wayOf(leg);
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
    return svg("polyline", { class: `${style} ${leap}`, points: this.wayOf(leg).join(" ") });
  }

  /** @param {Leg[]} legs */
  #crosses(legs) {
    const cells = new Set(legs.flatMap((leg) => leg.kills.map(({ cell }) => cell)));
    return [...cells].map((cell) => stamp("cross", this.pointOf(0, cell)));
  }
}

/** @type {(name: string, point: Point) => SVGElement} */
const stamp = (name, [x, y]) => svg("use", { href: `#${name}`, x, y, "pointer-events": "none" });
