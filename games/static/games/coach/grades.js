/** Grades and points, in words and as marks. */

/** @import { Grade } from "./types" */
import { html } from "../../site/dom.js";
import { t, tn } from "../../site/i18n.js";
import { moveWords } from "../table/words.js";

/** @type {Grade[]} */
export const GRADES = ["inaccuracy", "mistake", "blunder"];
const SIGNS = { best: "★", good: "✓", inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @param {keyof typeof SIGNS} grade */
export const gradeName = (grade) =>
  ({
    best: t("The best move"),
    good: t("A good move"),
    inaccuracy: t("Inaccuracy"),
    mistake: t("Mistake"),
    blunder: t("Blunder"),
  })[grade];

/**
 * The sign that chess players know, so that a grade is not told by its colour alone.
 * @param {keyof typeof SIGNS} grade
 */
export const gradeMark = (grade) =>
  html("span", { class: "grade", "data-grade": grade, dir: "ltr", "aria-hidden": "true" }, SIGNS[grade]);

/**
 * Rounded down, so that 9.6 points do not read as a mistake's 10.
 * @param {number} lost
 */
export const costWords = (lost) =>
  tn("%(count)s point of winning chance lost", "%(count)s points of winning chance lost", Math.floor(lost));

/** @param {number} number */
export const percent = (number) => `${Math.round(number)}%`;

/**
 * @param {import("../table/types").Play} move
 * @param {string} marbles As the server names them. Empty for a move that needs none.
 */
export const moveWithMarbles = (move, marbles) => [moveWords(move), marbles].filter(Boolean).join(" · ");
