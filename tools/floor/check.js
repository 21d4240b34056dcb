/** Holds the site's scripts and style sheets, or the files that are named, against the oldest browsers. */

import { readdirSync, readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { checkScripts } from "./scripts.js";
import { checkStyles } from "./styles.js";

function staticFiles(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
    if (!entry.isDirectory()) return path.includes("/static/") ? [path] : [];
    // At the top, only a Python package can be an app. A data folder holds built copies.
    return folder !== "." || readdirSync(path).includes("__init__.py") ? staticFiles(path) : [];
  });
}

const named = process.argv.slice(2);
const paths = (named.length ? named : staticFiles(".")).map((path) => resolve(path));
const found = checkScripts(paths.filter((path) => path.endsWith(".js")));
for (const path of paths.filter((path) => path.endsWith(".css"))) {
  found.set(path, checkStyles(readFileSync(path, "utf8")));
}

for (const [path, findings] of found) {
  for (const { line, feature, lacking } of findings) {
    console.log(`${relative(".", path)}:${line}: ${feature} is not in ${lacking.join(", ")}`);
    process.exitCode = 1;
  }
}
if (process.exitCode) console.log("Guard each, or give it a fallback: see CONTRIBUTING.md.");
