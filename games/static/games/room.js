/**
 * A private table's room. The server draws it, and the page shows nothing else: a choice that the server has not taken
 * is marked as unsaved, and put back if it fails. The table's socket says when to draw again.
 */

import "../site/page.js";
import { stayAwake } from "../site/awake.js";
import { embedded, find, whenShown, write } from "../site/dom.js";
import { t } from "../site/i18n.js";
import { patch, remember } from "../site/patch.js";
import { hideIdleSwitches } from "./rules-fields.js";
import { sitting } from "./sitting.js";

const LOOK_AGAIN_MS = 3000; // With no socket to say when.
const REQUEST_MS = 10_000;
const COMPLAINT_MS = 8000;

whenShown("#room", (room, signal) => {
  const { htmx } = /** @type {any} */ (window);
  const live = find("#live");
  const drawn = () => find(".room-head", live).dataset;
  const { frame, status: statusAtFirst } = drawn();
  const choiceForms = [...room.querySelectorAll("form[hx-trigger=change]")];

  let online = false;
  let stale = false; // A redraw has failed.
  let overtaken = false; // A choice was made since the latest redraw was asked for.
  let wantsToStart = false;
  let trouble = "";
  let complaint = "";
  let complaintTimer = 0;

  /** @param {string | undefined} status Says whether it takes this page to the table. */
  function leadsToTheTable(status) {
    const isOver = !(status === "starting" || status === "playing");
    const leads = status !== "waiting" && (statusAtFirst === "waiting" || isOver);
    if (leads) sitting.follow(`/t/${sitting.code}/`, isOver ? "over" : "begun");
    return leads;
  }

  function redraw() {
    if (signal.aborted) return;
    live.dispatchEvent(new Event("changed-table"));
    document.dispatchEvent(new Event("live:friends"));
  }

  function onDrawn() {
    const now = drawn();
    if (!leadsToTheTable(now.status) && now.frame !== frame) sitting.follow(location.href, `${frame} to ${now.frame}`);
    room.toggleAttribute("data-alone", "alone" in now);
    if (!overtaken) showChoices();
  }

  /** Set the host's forms to what the server holds. */
  function showChoices() {
    if (room.querySelector(".unsaved")) return;
    const held = embedded("room-choices") || {}; // Whoever is no longer the host is sent none.
    for (const input of choiceForms.flatMap((form) => [...form.querySelectorAll("input")])) {
      if (!(input.name in held)) continue;
      if (input.type === "hidden") input.value = held[input.name];
      else input.checked = input.type === "radio" ? input.value === held[input.name] : held[input.name];
    }
    hideIdleSwitches(room);
  }

  /** @param {string} text */
  function complain(text) {
    complaint = text;
    clearTimeout(complaintTimer);
    if (text) complaintTimer = setTimeout(complain, COMPLAINT_MS, "");
    showNotice();
  }

  function showNotice() {
    write(find("#room-error", room), complaint || trouble);
    find("#room-error", room).hidden = !(complaint || trouble);
  }

  /** @type {(name: string, handle: (detail: any, event: Event) => void) => void} */
  const onHtmx = (name, handle) =>
    room.addEventListener(`htmx:${name}`, (event) => handle(/** @type {CustomEvent} */ (event).detail, event));

  // A game must not start on rules that are still on their way.
  onHtmx("confirm", ({ elt }, event) => {
    if (!elt.querySelector(":scope > #start") || !room.querySelector(".unsaved")) return;
    event.preventDefault();
    wantsToStart = true;
  });

  onHtmx("beforeRequest", ({ elt, xhr, requestConfig }) => {
    if (elt === live) [stale, overtaken] = [false, false];
    // Not htmx's own event, which is lost if a redraw has replaced the button meanwhile.
    xhr.addEventListener("loadend", () => {
      if (elt === live) stale ||= xhr.status !== 200;
      else if (requestConfig.verb === "post") afterAction(elt, xhr);
    });
  });

  /**
   * @param {Element} source
   * @param {XMLHttpRequest} request
   */
  function afterAction(source, request) {
    if (signal.aborted) return;
    const isDone = request.status >= 200 && request.status < 300;
    const isRefusal = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
    if (!isDone) {
      complain(
        isRefusal ? request.responseText : t("That did not reach the table. Check your connection and try again."),
      );
    }
    overtaken = true;
    wantsToStart &&= isDone;
    if (!source.matches(".htmx-request")) {
      for (const label of source.querySelectorAll(".unsaved")) label.classList.remove("unsaved");
    }
    if (!isDone) showChoices();
    if (wantsToStart && !room.querySelector(".unsaved")) {
      wantsToStart = false;
      find("#start").click();
    }
    redraw();
  }

  onHtmx("beforeSwap", ({ shouldSwap, serverResponse }, event) => {
    if (event.target !== live || !shouldSwap) return;
    event.preventDefault();
    if (signal.aborted) return;
    patch(live, new DOMParser().parseFromString(`<body>${serverResponse}`, "text/html").body);
    htmx.process(live);
    onDrawn();
  });
  onHtmx("afterSwap", () => hideIdleSwitches(room));
  document.addEventListener(
    "click",
    ({ target }) => {
      const menu = live.querySelector("details[open]");
      if (target instanceof Element && !menu?.querySelector("summary")?.contains(target)) menu?.removeAttribute("open");
    },
    { signal },
  );

  /** @param {Element} input */
  function markUnsaved(input) {
    input.closest("label")?.classList.add("unsaved");
    hideIdleSwitches(room);
  }

  remember(live);
  htmx.config.timeout = REQUEST_MS;
  htmx.process(room); // Now, whichever of the two scripts the browser has run first.
  for (const form of choiceForms) {
    form.addEventListener("change", ({ target }) => target instanceof HTMLInputElement && markUnsaved(target), true);
    // A choice that was made before this script came would be on show, but not in force.
    const changed = [...form.querySelectorAll("input")].filter((input) => input.checked !== input.defaultChecked);
    changed.forEach(markUnsaved);
    if (changed.length) form.dispatchEvent(new Event("change"));
  }
  onDrawn();
  const looking = setInterval(() => document.hidden || (online && !stale) || redraw(), LOOK_AGAIN_MS);
  signal.addEventListener("abort", () => clearInterval(looking));
  sitting.listen(
    {
      onMessage: ({ type, status }) => (type === "view" || type === "table") && (leadsToTheTable(status) || redraw()),
      onStatus(isOnline, why) {
        [online, trouble] = [isOnline, why];
        showNotice();
      },
      onTrouble: complain,
    },
    signal,
  );
  stayAwake("viewer" in room.dataset);
  find("#unloaded").remove();
});
