/** A night or a tournament on the big screen. Nobody can scroll it, so it is made as large as will fit. */

import "../site/page.js";
import "./times.js";
import { stayAwake } from "../site/awake.js";
import { find } from "../site/dom.js";

function fit() {
  const box = find(".fitted");
  for (let size = 4.2; size > 0.8; size *= 0.93) {
    box.style.fontSize = `${size}vh`;
    if (box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth) return;
  }
}

for (const type of ["resize", "htmx:afterSwap", "load"]) addEventListener(type, fit);
fit();
stayAwake(true);
