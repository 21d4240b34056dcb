/** "Verify this deal": for the match in the page's address, or for a file that the reader chooses. */

import "../../site/page.js";
import { find } from "../../site/dom.js";
import { receiptFor } from "../table/seed.js";
import { verify } from "./checking.js";
import { showFindings } from "./findings.js";
import { judge } from "./judging.js";
import { LARGEST, read, Unreadable } from "./reading.js";

const { code, record: address } = find("#verifier").dataset;
const verdict = find("#verdict");
const chooser = /** @type {HTMLInputElement} */ (find("#file"));
let latest = 0;

/**
 * @param {string} attribute
 * @param {string} value
 */
function showOnly(attribute, value) {
  for (const part of verdict.querySelectorAll(`[${attribute}]`)) {
    part.toggleAttribute("hidden", part.getAttribute(attribute) !== value);
  }
}

/**
 * @param {string} outcome
 * @param {string} tone
 */
function announce(outcome, tone) {
  showOnly("data-outcome", outcome);
  Object.assign(verdict.dataset, { tone, result: outcome });
  verdict.hidden = false;
}

/**
 * @param {Uint8Array} data
 * @param {string | undefined} expectedCode So that another match's record cannot stand in for this one's.
 */
function check(data, expectedCode) {
  try {
    const record = read(data);
    const report = verify(record);
    const receipt = receiptFor(expectedCode ?? record.code);
    const { outcome, tone, checks } = judge(record, report, receipt);
    showFindings(record, report, receipt, checks);
    find("#findings").hidden = false;
    announce(outcome, tone);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    showOnly("data-why", error.code);
    find("#field").textContent = error.field;
    announce("unreadable", "doubt");
  }
}

/** @param {File} [file] Without one, the record of this page's match. */
async function load(file) {
  const turn = ++latest;
  find("#findings").hidden = true;
  Object.assign(find("#source"), { hidden: !file, textContent: file?.name });
  announce("busy", "busy");
  if (file) {
    verdict.focus({ preventScroll: true });
    verdict.scrollIntoView({ block: "center" });
  }
  const data = await (file ? file.slice(0, LARGEST + 1).arrayBuffer() : fetchRecord()).catch(() => null);
  if (turn !== latest) return;
  // What cannot be opened, such as a folder, is answered as an empty file is.
  if (data || file) check(new Uint8Array(data ?? new ArrayBuffer(0)), file ? undefined : code);
  else announce("unreachable", "doubt");
}

async function fetchRecord() {
  const answer = await fetch(String(address));
  return answer.ok ? answer.arrayBuffer() : null;
}

chooser.addEventListener("change", async () => {
  if (chooser.files?.length) await load(chooser.files[0]);
  chooser.value = ""; // So that the same file can be chosen again, once it has been mended.
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const file = event.dataTransfer?.files[0];
  if (file) load(file);
});
find("#again").addEventListener("click", () => load());
if (address) load();
