/** The replay's page. Its address follows the replay, so that a reload or a copied link opens the same moment. */

import "./controls.js";
import "./story.js";
import { find } from "../../site/dom.js";
import { isReviewing } from "../coach/opening.js";
import { replay } from "./replay.js";

const SETTLE_MS = 400; // Safari refuses more than 100 changes of address in 30 seconds.
const [share, analyse] = [find("#share-moment"), find("#analyse")];
let timer = 0;

function followInAddress() {
  const query = new URLSearchParams({ at: String(replay.moment.version) });
  if (replay.seat !== null) query.set("seat", String(replay.seat));
  if (isReviewing()) query.set("review", "1");
  share.dataset.share = new URL(`?${query}`, share.dataset.share).href;
  find("#menu .language [name=next]").setAttribute("value", `${location.pathname}?${query}`);
  analyse.setAttribute("href", `${analyse.dataset.address}?at=${replay.moment.version}`);
  clearTimeout(timer);
  timer = setTimeout(() => history.replaceState(null, "", `?${query}`), SETTLE_MS);
}

replay.addEventListener("moment", followInAddress);
replay.addEventListener("settings", followInAddress);
find("#review").addEventListener("opening", followInAddress);
replay.goTo(replay.moment.version);
