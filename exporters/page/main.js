// Reads the data inside the page, and shows it.
import { showShell } from "./common/shell.js";
import { diffPage } from "./diff/page.js";
import { profilePage } from "./profile/page.js";

/** @type {Profile | Comparison} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
showShell(data.kind === "diff" ? diffPage(data) : profilePage(data));
