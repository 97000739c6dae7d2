// A scrolling list that follows new messages only while its reader is at the end and not busy.

import { $, arrange, h, morph } from "./dom.js";
import { isMenuOpen } from "./overlays.js";

const NEAR_END = 48;

export class MessageList {
  #scroller;
  #list;
  #newer;
  #place;
  #linked;
  #wasAtEnd = true;
  #drawn = new Map();

  constructor(pane) {
    this.#scroller = $(".scroller", pane);
    this.#list = $(".messages", pane);
    const onclick = () => this.toEnd();
    this.#newer = h("button.newer", { type: "button", hidden: true, onclick }, "New messages ↓");
    this.#scroller.after(h("div.newer-anchor", this.#newer));
    this.#scroller.onscroll = () => {
      this.#wasAtEnd = this.#isAtEnd();
      this.#newer.hidden ||= this.#wasAtEnd;
    };
    new ResizeObserver(() => this.#wasAtEnd && this.toEnd()).observe(this.#scroller);
  }

  /**
   * Show `{key, inputs, draw}` items. One is drawn again only when its inputs have changed.
   * `linked` is the key of one to scroll to.
   */
  show(place, items, linked) {
    const moved = place !== this.#place;
    const follows = moved || (this.#isAtEnd() && !this.#isInUse());
    const before = moved ? new Map() : this.#drawn;
    this.#place = place;
    this.#drawn = new Map(items.map((item) => [item.key, redraw(before.get(item.key), item)]));
    arrange(
      this.#list,
      [...this.#drawn.values()].map(({ element }) => element),
    );
    const target = linked !== this.#linked && this.#drawn.get(linked);
    this.#linked = linked;
    if (target) {
      target.element.scrollIntoView();
      this.#wasAtEnd = false;
    } else if (follows) this.toEnd();
    else if (this.#drawn.size > before.size) this.#newer.hidden = this.#isAtEnd();
  }

  toEnd() {
    this.#scroller.scrollTop = $("article", this.#list) ? this.#scroller.scrollHeight : 0;
    this.#newer.hidden = true;
  }

  #isAtEnd() {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
    return scrollHeight - scrollTop - clientHeight < NEAR_END;
  }

  #isInUse() {
    const selection = getSelection();
    return isMenuOpen() || (!selection.isCollapsed && this.#list.contains(selection.anchorNode));
  }
}

function redraw(old, { inputs = [], draw }) {
  if (old && inputs.every((input, index) => input === old.inputs[index])) return old;
  return { inputs, element: old ? morph(old.element, draw()) : draw() };
}
