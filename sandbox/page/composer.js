// The box to write in. It keeps one draft for each place.

import { h } from "./dom.js";
import { botName, inDm, state } from "./state.js";
import { Tray } from "./tray.js";

export class Composer {
  #box;
  #hint;
  #mention;
  #send;
  #tray;
  #onSend;
  #place;
  #prefill = "";
  #drafts = new Map();

  /** `onSend(text, files)` resolves to whether they were sent. `tools` join the row of buttons. */
  constructor(pane, onSend, ...tools) {
    this.#onSend = onSend;
    this.#box = h("textarea", {
      rows: 1,
      dir: "auto",
      oninput: () => this.#refresh(),
      onkeydown: (event) => this.#onKey(event),
    });
    this.#mention = h("button.tool", { type: "button", onclick: () => this.#addMention() });
    this.#hint = h("p.hint", { "aria-live": "polite" });
    this.#send = h("button.button.primary", "Send");
    this.#tray = new Tray(pane, () => this.#refresh());
    const row = h("div.tools", this.#tray.button, this.#mention, tools, this.#send);
    const well = h("div.well", this.#box, this.#tray.chips, row);
    const onsubmit = (event) => this.#submit(event);
    pane.append(h("form.composer", { onsubmit }, this.#hint, well));
  }

  show(place, label, { prefill = false } = {}) {
    if (place === this.#place) return;
    this.#drafts.set(this.#place, { text: this.#box.value, files: this.#tray.files });
    this.#place = place;
    this.#prefill = prefill ? `${handle()} ` : "";
    this.#fill(this.#drafts.get(place) ?? { text: this.#prefill, files: [] });
    this.#box.placeholder = this.#box.ariaLabel = label;
    this.#mention.textContent = handle();
    this.#mention.ariaLabel = `Mention ${botName()}`;
  }

  focus() {
    // On a touch screen, focus would raise the keyboard over the answer.
    if (matchMedia("(pointer: coarse)").matches) return;
    this.#box.focus();
    this.#box.selectionStart = this.#box.value.length;
  }

  #fill({ text, files }) {
    this.#box.value = text;
    this.#tray.files = files;
  }

  #onKey(event) {
    if (event.isComposing || event.shiftKey) return;
    if (event.key === "Enter") this.#submit(event);
    if (event.key === "Tab") this.#complete(event);
  }

  #complete(event) {
    const end = this.#box.selectionStart;
    const [typed] = this.#box.value.slice(0, end).match(/(?<!\S)@\w*$|^\/[\w-]*$/) ?? [];
    const names = [handle(), ...state.commands.map(({ command }) => command)];
    const name = typed && names.find((name) => name.toLowerCase().startsWith(typed.toLowerCase()));
    if (!name) return;
    event.preventDefault();
    this.#box.setRangeText(`${name} `, end - typed.length, end, "end");
    this.#refresh();
  }

  #addMention() {
    this.#box.value = `${handle()} ${this.#box.value}`;
    this.#box.focus();
    this.#refresh();
  }

  #refresh() {
    const text = this.#box.value.trim();
    const saysNothing = handle().toLowerCase().startsWith(text.toLowerCase());
    this.#send.disabled = saysNothing && !this.#tray.files.length;
    const commands = commandsFor(text);
    const mentions = text.toLowerCase().includes(handle().toLowerCase());
    this.#mention.hidden = inDm() || mentions || commands.length > 0;
    const goesUnheard = !this.#send.disabled && !this.#mention.hidden;
    this.#hint.textContent = goesUnheard
      ? `In a channel, mention ${handle()} to get an answer.`
      : commands.map(usage).join("\n");
  }

  async #submit(event) {
    event.preventDefault();
    if (this.#send.disabled) return;
    const [text, files] = [this.#box.value.trim(), this.#tray.files];
    this.#fill({ text: this.#prefill, files: [] });
    if (!(await this.#onSend(text, files))) this.#fill({ text, files });
  }
}

const handle = () => `@${botName()}`;

function commandsFor(text) {
  const [typed] = text.toLowerCase().split(/\s/);
  return typed ? state.commands.filter(({ command }) => command.startsWith(typed)) : [];
}

const usage = ({ command, usage_hint, description }) =>
  [command, usage_hint, description && `· ${description}`].filter(Boolean).join(" ");
