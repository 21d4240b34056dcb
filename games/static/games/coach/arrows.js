/** Moves drawn over the board as arrows. */

/** @import { Leg, Play } from "../table/types" */
import { find, svg } from "../../site/dom.js";
import { distance, pointOf } from "../table/geometry.js";
import { pieceAt, placeOf } from "../table/marbles.js";

const CLEAR_OF_THE_MARBLE = 22;
const layer = find("#over").appendChild(svg("g", { id: "arrows", "aria-hidden": "true" }));

/** @param {...[move: Play, grade: string]} moves The last lies on top. With none, the arrows are cleared. */
export function showArrows(...moves) {
  const arrows = moves.flatMap(([{ legs, kind }, grade]) =>
    (kind === "swap" ? legs.slice(0, 1) : legs).map((leg) => arrow(leg, grade)),
  );
  layer.replaceChildren(...arrows);
}

/**
 * @param {Leg} leg
 * @param {string} grade
 */
function arrow({ colour, from, to, path, kills }, grade) {
  const piece = pieceAt(colour, from);
  const start = piece ? placeOf(piece) : pointOf(colour, from);
  const ahead = (path.length ? path : [to]).map((cell) => pointOf(colour, cell));
  const [[x, y], [lastX, lastY] = start] = [...ahead].reverse();
  const clear = CLEAR_OF_THE_MARBLE / distance(start, ahead[0]);
  const edge = start.map((at, axis) => at + (ahead[0][axis] - at) * clear);
  const points = [edge, ...ahead].join(" ");
  const heading = (Math.atan2(y - lastY, x - lastX) * 180) / Math.PI;
  return svg(
    "g",
    { class: "arrow", "data-grade": grade, "data-from": from, "data-to": to },
    svg("polyline", { class: "edge", points }),
    svg("circle", { class: "edge", cx: start[0], cy: start[1], r: 25 }),
    svg("circle", { cx: start[0], cy: start[1], r: 25 }),
    svg("path", { d: "M-20-24 22 0-20 24Z", transform: `translate(${x} ${y}) rotate(${heading})` }),
    svg("polyline", { points }),
    ...kills.map(({ cell }) => {
      const [atX, atY] = pointOf(0, cell);
      return svg("use", { href: "#cross", x: atX, y: atY });
    }),
  );
}
