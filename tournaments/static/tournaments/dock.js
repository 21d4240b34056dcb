/** On any page: the call to a tournament's or a club night's table. */

import { follow } from "../clubs/following.js";
import { playNotes, soundIsOn } from "../site/audio.js";
import { find } from "../site/dom.js";

const dock = find("#cup-dock");
/** @type {Map<string, string | null>} */
const tables = new Map();

for (const page of dock.dataset.pages?.split(" ") ?? []) {
  follow(page, (table) => {
    tables.set(page, table);
    const wanted = [...tables.values()].find((path) => path && path !== location.pathname);
    if (wanted && dock.hidden && soundIsOn()) playNotes([[660, 990, 0, 0.4]]);
    dock.hidden = !wanted;
    dock.setAttribute("href", wanted ?? "");
  });
}

// While a sheet is open, such as a result, nothing outside it can be tapped.
setInterval(() => {
  const place = document.querySelector("dialog[open]:not([data-beside])") ?? document.body;
  if (!dock.hidden && dock.parentElement !== place) place.append(dock);
}, 300);
