// A message's own menu: the app's shortcuts, forwarding and editing.

import { $, h } from "./dom.js";
import { decode } from "./mrkdwn.js";
import { menuButton } from "./overlays.js";
import { act, botName, go, me, state, toast } from "./state.js";

export function messageMenu({ channel, message }) {
  const { ts } = message;
  const edit = () =>
    compose("Edit message", "Save", asTyped(message.text), { do: "edit", channel, ts });
  const items = [
    ...state.shortcuts.map((name) => ({ label: name, choose: () => useShortcut(name, ts) })),
    { label: `Forward to ${botName()}`, choose: () => forward(ts) },
    ...(message.user === me().id ? [{ label: "Edit message", choose: edit }] : []),
  ];
  return menuButton("button.more.message-menu", { "aria-label": "Message options" }, items);
}

async function useShortcut(name, ts) {
  const { problem } = await act({ do: "shortcut", name, ts });
  if (problem) toast(problem);
}

async function forward(ts) {
  const action = { do: "forward", channel: me().dm, ts };
  const sent = await compose(`Forward to ${botName()}`, "Forward", "", action);
  go({ dm: "1", thread: sent.ts });
}

/** Ask for some text and act with it. Resolves only if that worked. */
function compose(title, submit, text, action) {
  return new Promise((resolve) => {
    const onsubmit = async (event) => {
      event.preventDefault();
      const answer = await act({ ...action, text: $("textarea", dialog).value });
      $(".problem", dialog).textContent = answer.problem ?? "";
      if (answer.problem) return;
      dialog.close();
      resolve(answer);
    };
    const dialog = h(
      "dialog",
      { "aria-label": title, onclose: () => dialog.remove() },
      h(
        "form",
        { onsubmit },
        h("header", h("h2", title)),
        h("div.blocks", h("textarea.field", { "aria-label": "Your message", dir: "auto" }, text)),
        h(
          "footer",
          h("p.error.problem", { role: "alert" }),
          h("button.button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
          h("button.button.primary", submit),
        ),
      ),
    );
    document.body.appendChild(dialog).showModal();
  });
}

function asTyped(text) {
  const typed = text.replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_, target, label) => {
    if (target.startsWith("@")) return `@${state.names[target.slice(1)]}`;
    if (target.startsWith("#")) return `#${label}`;
    if (target.startsWith("!")) return `@${target.slice(1)}`;
    return label ? `[${label}](${target})` : target;
  });
  return decode(typed);
}
