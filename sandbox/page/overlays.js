// Menus and confirmations. They live outside the messages, so an update cannot close them.

import { $, h } from "./dom.js";
import { decode, mrkdwn } from "./mrkdwn.js";

const GAP = 6;

export const isMenuOpen = () => Boolean($(".menu"));

/** A button that opens a menu of `{label, choose}` items. */
export function menuButton(tag, attributes, items, ...children) {
  const onclick = (event) => openMenu(event.currentTarget, items);
  return h(tag, { type: "button", "aria-haspopup": "menu", onclick, ...attributes }, children);
}

function openMenu(button, items) {
  const entries = items.map(({ label, choose }) => {
    const onclick = () => {
      menu.hidePopover();
      choose(button);
    };
    return h("button", { type: "button", role: "menuitem", tabindex: -1, onclick }, label);
  });
  const onkeydown = (event) => {
    const at = entries.indexOf(document.activeElement);
    const to = { ArrowDown: (at + 1) % entries.length, ArrowUp: at - 1, Home: 0, End: -1 }[
      event.key
    ];
    if (to !== undefined) entries.at(to).focus();
    else if (event.key === "Tab" || event.key === "Escape") menu.hidePopover();
    else return;
    event.preventDefault();
  };
  const menu = h("div.menu", { role: "menu", popover: "auto", onkeydown }, entries);
  menu.addEventListener("toggle", ({ newState }) => newState === "closed" && menu.remove());
  // Inside a modal dialog, everything outside it is inert.
  (button.closest("dialog") ?? document.body).append(menu);
  menu.showPopover();
  place(menu, button.getBoundingClientRect());
  entries[0].focus({ preventScroll: true });
}

function place(menu, anchor) {
  const { offsetWidth: width, offsetHeight: height } = menu;
  const fitsBelow = anchor.bottom + GAP + height < innerHeight;
  menu.style.top = `${Math.max(GAP, fitsBelow ? anchor.bottom + GAP : anchor.top - GAP - height)}px`;
  menu.style.left = `${Math.max(GAP, Math.min(anchor.left, innerWidth - width - GAP))}px`;
}

/** Show a Block Kit confirmation, and resolve to whether the person agreed. */
export function ask({ title, text, confirm, deny, style = "primary" }) {
  const answer = (tag, label, value) =>
    h(tag, { type: "button", onclick: () => dialog.close(value) }, decode(label.text));
  const dialog = h(
    "dialog.small",
    { "aria-label": decode(title.text) },
    h("header", h("h2", decode(title.text))),
    h("div.blocks", h("div.text", (text.type === "mrkdwn" ? mrkdwn : decode)(text.text))),
    h(
      "footer",
      answer("button.button", deny, ""),
      answer(`button.button.${style}`, confirm, "yes"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
