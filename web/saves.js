// The dialog in which saves and options are downloaded and uploaded. They are the files that a
// desktop keeps.

import { canvas } from "./canvas.js";
import { readStored, storedNames } from "./storage.js";

/** As the engine has it. */
const LARGEST_SAVE = 32 << 20;

const dialog = document.querySelector("dialog");
const [list, message, picker] = ["ul", "p", "input"].map((kind) => dialog.querySelector(kind));

function savedAt(text) {
  try {
    const time = new Date(JSON.parse(text).saved_at);
    return isNaN(time) ? "" : time.toLocaleString();
  } catch {
    return "";
  }
}

function showList() {
  for (const link of list.querySelectorAll("a")) URL.revokeObjectURL(link.href);
  const rows = storedNames().sort().map((path) => {
    const [row, label, time, link] = ["li", "span", "small", "a"].map((kind) => document.createElement(kind));
    const text = readStored(path);
    label.textContent = link.download = path.split("/").at(-1);
    time.textContent = savedAt(text);
    link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    link.className = "button";
    link.textContent = footlight.say("Download");
    label.append(time);
    row.append(label, link);
    return row;
  });
  list.replaceChildren(...rows);
  message.textContent = rows.length > 0 ? "" : footlight.say("Nothing is saved yet.");
}

/** `upload` takes a file's name and text, and says whether it was of use. */
export function offerSaves(upload) {
  document.getElementById("open-saves").onclick = () => {
    showList();
    dialog.showModal();
  };
  document.getElementById("close-saves").onclick = () => dialog.close();
  document.getElementById("upload").onclick = () => picker.click();
  dialog.onclose = () => canvas().focus();
  picker.onchange = async () => {
    const refused = [];
    for (const file of [...picker.files]) {
      if (file.size > LARGEST_SAVE || !upload(file.name, await file.text())) refused.push(file.name);
    }
    picker.value = "";
    showList();
    if (refused.length > 0) {
      message.textContent = `${refused.join(", ")}: ${footlight.say("This file is no save of this game.")}`;
    }
  };
}
