/** The review in the replay's page. */

import { find } from "../../site/dom.js";
import { closeSheets } from "../table/page.js";
import { obtain } from "./asking.js";
import { addGraph } from "./graph.js";
import { addNote } from "./note.js";
import { showReport } from "./report.js";

export async function start() {
  const sheet = find("#review");
  const wasOpen = sheet.hasAttribute("open");
  find("#table").dataset.reviewing = "waiting";
  // Where there is room, the review stands beside the board and covers nothing.
  const dock = () => getComputedStyle(sheet).getPropertyValue("--docks") && closeSheets();
  if (wasOpen) dock();
  sheet.addEventListener("opening", () => queueMicrotask(dock));

  const review = await obtain();
  find("#review-asking").hidden = true;
  find("#review-report").hidden = false;
  find("#table").dataset.reviewing = "done";
  showReport(review);
  addGraph(review, find("#review-graph"));
  addGraph(review, find("#timeline-graph"));
  find(".timeline").hidden = true;
  addNote(review);
}
