/** The winning chances, as a slider over the replay. The team at the bottom of the board rises from the bottom. */

/** @import { Review } from "./types" */
import { html, svg, write } from "../../site/dom.js";
import { t } from "../../site/i18n.js";
import { recorded, roundStarts } from "../replay/moments.js";
import { replay } from "../replay/replay.js";
import { closeSheets } from "../table/page.js";
import { pairOf } from "../table/parts.js";
import { teamWords } from "../table/words.js";
import { percent } from "./grades.js";

const SNAP_PX = 10; // A finger covers a dozen moves, so a tap near a mark means the mark.
const DRAG_PX = 6;
export const OURS = recorded.bottom % 2;

/**
 * @param {Review} review
 * @param {HTMLElement} holder
 */
export function addGraph(review, holder) {
  const chances = review.chances.map((chance) => (OURS ? 100 - chance : chance));
  const last = Math.max(1, chances.length - 1);
  /** @type {(element: HTMLElement, version: number) => HTMLElement} */
  const place = (element, version) => {
    element.style.setProperty("--x", String((version - 1) / last));
    element.style.setProperty("--y", String(chances[version - 1] / 100));
    return element;
  };
  const cursor = html("i", { class: "cursor" });
  const plot = html(
    "div",
    { class: "plot", role: "slider", tabindex: 0, "aria-label": t("Winning chances") },
    curve(chances, last),
    ...roundStarts.slice(1).map(({ version }) => place(html("i", { class: "round" }), version)),
    ...review.errors.map(({ version, grade }) => place(html("i", { class: "dot", "data-grade": grade }), version)),
    cursor,
  );
  Object.assign(plot, { ariaValueMin: "1", ariaValueMax: String(chances.length) });
  const [theirs, ours] = [html("b"), html("b")];
  const key = html("div", { class: "key", "aria-hidden": "true" });
  key.append(html("span", {}, pairOf(1 - OURS), theirs), html("span", {}, pairOf(OURS), ours));
  holder.append(key, plot);
  holder.hidden = false;

  function follow() {
    const { version } = replay.moment;
    const chance = Math.round(chances[version - 1]);
    place(cursor, version);
    write(ours, percent(chance));
    write(theirs, percent(100 - chance));
    const moment = t("Moment %(number)s of %(total)s", { number: version, total: chances.length });
    plot.ariaValueNow = String(version);
    plot.ariaValueText = `${moment}. ${teamWords(OURS)}: ${percent(chance)}`;
  }
  replay.addEventListener("moment", follow);
  follow();
  listen(plot, review, last);
}

/**
 * @param {number[]} chances
 * @param {number} last
 */
function curve(chances, last) {
  const points = chances.map((chance, index) => `${index},${(100 - chance).toFixed(1)}`).join(" ");
  return svg(
    "svg",
    { viewBox: `0 0 ${last} 100`, preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("polygon", { points: `0,100 ${points} ${last},100` }),
    svg("path", { d: `M0 50H${last}` }),
    svg("polyline", { points }),
  );
}

/**
 * @param {HTMLElement} plot
 * @param {Review} review
 * @param {number} last
 */
function listen(plot, { errors }, last) {
  let pressedAt = 0;
  /** @param {number} version */
  const go = (version) => {
    replay.pause();
    replay.goTo(version);
  };
  /** @param {number} x */
  const versionAt = (x) => {
    const box = plot.getBoundingClientRect();
    return 1 + ((x - box.left) / box.width) * last;
  };
  plot.addEventListener("pointerdown", ({ clientX, pointerId }) => {
    pressedAt = clientX;
    plot.setPointerCapture(pointerId);
  });
  plot.addEventListener("pointermove", ({ clientX, pointerId }) => {
    if (!plot.hasPointerCapture(pointerId) || Math.abs(clientX - pressedAt) < DRAG_PX) return;
    pressedAt = Infinity;
    go(versionAt(clientX));
  });
  plot.addEventListener("click", ({ clientX }) => {
    if (pressedAt === Infinity) return;
    const tapped = versionAt(clientX);
    const away = (/** @type {{version: number}} */ { version }) => Math.abs(version - tapped);
    const near = errors.filter((error) => away(error) <= versionAt(clientX + SNAP_PX) - tapped);
    go(near.sort((one, other) => away(one) - away(other))[0]?.version ?? tapped);
    closeSheets();
  });
  plot.addEventListener("keydown", (event) => {
    const offset = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -last, End: last }[event.key];
    if (!offset || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    go(replay.moment.version + offset);
  });
}
