/** A night's or a tournament's page. The server draws it; this asks for it again when it changes, and leads a player to their table. */

import "../site/patch.js";
import { stayAwake } from "../site/awake.js";
import { leaveFor, reloadPage } from "../site/connection.js";
import { find } from "../site/dom.js";
import { follow } from "./following.js";

const page = find("[data-follows]");
const status = () => find("[data-status]", page).dataset.status;
const spread = () => Number(find("[data-spread]", page).dataset.spread);
const step = () => find("#next-step").dataset.step ?? "";
const statusAtFirst = status();
// Somebody who has come here from their own table, as an organiser may, is not sent straight back.
let wantedAt = find("#next-step").dataset.table || null;
let timer = 0;
let scrolled = 0;

follow(
  page.dataset.follows ?? "",
  (table) => {
    if (table && table !== wantedAt && table !== page.dataset.follows) leaveFor(table);
    wantedAt = table;
  },
  () => {
    // Each page waits its own time, or a whole room would ask in the same instant.
    if (!timer) timer = setTimeout(refresh, 200 + Math.random() * 1000 * spread());
  },
);

function refresh() {
  timer = 0;
  if (!document.hidden) page.dispatchEvent(new Event("refresh"));
}

// Nothing that is being filled in is taken from under a finger.
page.addEventListener("htmx:beforeSwap", (event) => {
  const isTyped = (/** @type {HTMLInputElement} */ field) => field.value !== field.defaultValue;
  const isBusy =
    page.querySelector("details[open], input:focus, select:focus, option:checked:not(:first-child)") ||
    [...page.querySelectorAll("input")].some(isTyped);
  if (isBusy) event.preventDefault();
  scrolled = page.querySelector(".bracket")?.scrollLeft ?? 0;
});

page.addEventListener("htmx:afterSwap", () => {
  if (status() !== statusAtFirst) return reloadPage();
  page.querySelector(".bracket")?.scrollTo(scrolled, 0);
  stayAwake(["wait", "reserve"].includes(step()));
});

stayAwake(["wait", "reserve"].includes(step()));

// On a phone the bracket opens at the matches that are being played.
const bracket = page.querySelector(".bracket");
const live = bracket?.querySelector(".live");
if (bracket && live && bracket.scrollWidth > bracket.clientWidth) {
  const { left, width } = live.getBoundingClientRect();
  bracket.scrollBy(left + width / 2 - document.documentElement.clientWidth / 2, 0);
}
