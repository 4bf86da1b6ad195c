// Reads the data inside the page, and shows it.
import { showShell } from "./common/shell.js";
import { diffPage } from "./diff/page.js";
import { historyPage } from "./history/page.js";
import { profilePage } from "./profile/page.js";

/** @type {Profile | Comparison | BuildHistory} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
if (data.kind === "history") showShell(historyPage(data));
else showShell(data.kind === "diff" ? diffPage(data) : profilePage(data));
