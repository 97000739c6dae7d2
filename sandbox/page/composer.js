// The box to write in. It keeps one draft for each place.

import { h } from "./dom.js";
import { botName, inDm } from "./state.js";

export class Composer {
  #box;
  #hint;
  #mention;
  #send;
  #onSend;
  #place;
  #prefill = "";
  #drafts = new Map();

  /** `onSend(text)` resolves to whether the text was sent. `tools` join the row of buttons. */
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
    const row = h("div.tools", this.#mention, tools, this.#send);
    const onsubmit = (event) => this.#submit(event);
    pane.append(h("form.composer", { onsubmit }, this.#hint, h("div.well", this.#box, row)));
  }

  show(place, label, { prefill = false } = {}) {
    if (place === this.#place) return;
    this.#drafts.set(this.#place, this.#box.value);
    this.#place = place;
    this.#prefill = prefill ? `${handle()} ` : "";
    this.#box.value = this.#drafts.get(place) ?? this.#prefill;
    this.#box.placeholder = this.#box.ariaLabel = label;
    this.#mention.textContent = handle();
    this.#mention.ariaLabel = `Mention ${botName()}`;
    this.#refresh();
  }

  focus() {
    // On a touch screen, focus would raise the keyboard over the answer.
    if (matchMedia("(pointer: coarse)").matches) return;
    this.#box.focus();
    this.#box.selectionStart = this.#box.value.length;
  }

  #onKey(event) {
    if (event.isComposing || event.shiftKey) return;
    if (event.key === "Enter") this.#submit(event);
    if (event.key === "Tab") this.#completeMention(event);
  }

  #completeMention(event) {
    const end = this.#box.selectionStart;
    const [typed] = this.#box.value.slice(0, end).match(/(?<!\S)@\w*$/) ?? [];
    if (!typed || !handle().toLowerCase().startsWith(typed.toLowerCase())) return;
    event.preventDefault();
    this.#box.setRangeText(`${handle()} `, end - typed.length, end, "end");
    this.#refresh();
  }

  #addMention() {
    this.#box.value = `${handle()} ${this.#box.value}`;
    this.#box.focus();
    this.#refresh();
  }

  #refresh() {
    const text = this.#box.value.trim();
    this.#send.disabled = handle().toLowerCase().startsWith(text.toLowerCase());
    this.#mention.hidden = inDm() || text.toLowerCase().includes(handle().toLowerCase());
    const goesUnheard = !this.#send.disabled && !this.#mention.hidden;
    this.#hint.textContent = goesUnheard
      ? `In a channel, mention ${handle()} to get an answer.`
      : "";
  }

  async #submit(event) {
    event.preventDefault();
    if (this.#send.disabled) return;
    const text = this.#box.value.trim();
    this.#box.value = this.#prefill;
    this.#refresh();
    if (await this.#onSend(text)) return;
    this.#box.value = text;
    this.#refresh();
  }
}

const handle = () => `@${botName()}`;
