// The files that wait in a composer: picked, pasted or dropped anywhere on its pane.

import { h, patch } from "./dom.js";
import { caption } from "./files.js";

// A file dropped beside a pane would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (carriesFiles(event) && event.target.type !== "file") event.preventDefault();
  });
}

const carriesFiles = (event) => event.dataTransfer.types.includes("Files");

export class Tray {
  chips = h("div.files.waiting");
  button;
  #files = [];
  #onChange;

  constructor(pane, onChange) {
    this.#onChange = onChange;
    const picker = h("input", { type: "file", multiple: true, hidden: true });
    picker.onchange = () => {
      this.#add(picker.files);
      picker.value = "";
    };
    this.button = [
      h("button.tool", { type: "button", onclick: () => picker.click() }, "Attach"),
      picker,
    ];
    pane.ondragover = (event) => pane.toggleAttribute("data-dropping", carriesFiles(event));
    pane.ondragleave = () => pane.removeAttribute("data-dropping");
    pane.ondrop = (event) => {
      pane.removeAttribute("data-dropping");
      this.#add(event.dataTransfer.files);
    };
    pane.onpaste = ({ clipboardData }) => {
      // Word processors put a picture of the copied text beside the text itself.
      if (!clipboardData.types.includes("text/plain")) this.#add(clipboardData.files);
    };
  }

  get files() {
    return this.#files;
  }

  set files(files) {
    this.#files = files;
    patch(this.chips, files.map(this.#chip, this));
    this.#onChange();
  }

  #add(files) {
    this.files = [...this.#files, ...files];
  }

  #chip(file) {
    const onclick = () => (this.files = this.#files.filter((other) => other !== file));
    const remove = { type: "button", "aria-label": `Remove ${file.name}`, onclick };
    return h("span.chip", caption(file), h("button", remove, "×"));
  }
}
