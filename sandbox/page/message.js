// One message: who, when, what, and the way into its thread.

import { blocks } from "./blocks.js";
import { sentAt } from "./dates.js";
import { h } from "./dom.js";
import { attachments } from "./files.js";
import { messageMenu } from "./message-menu.js";
import { mrkdwn } from "./mrkdwn.js";
import { state } from "./state.js";

export function avatar(user) {
  if (user === state.bot.id) return h("img.avatar", { src: "/page/mark.svg", alt: "" });
  const name = state.names[user];
  return h("span.avatar", { "data-name": name, "aria-hidden": "true" }, name[0]);
}

const forwarded = ({ author_name, text }) =>
  h("blockquote.text", { dir: "auto" }, h("div.quiet", `From ${author_name}`), mrkdwn(text));

export function message(entry, { footer, isOpen = false } = {}) {
  const { message, model_label, only_for } = entry;
  const name = state.names[message.user];
  const isCard = message.bot_id && message.blocks;
  return h(
    "article",
    { "aria-label": `${name}, ${sentAt(message.ts)}`, "data-open": isOpen },
    avatar(message.user),
    h(
      "header",
      h("strong", name),
      model_label &&
        h("span.badge", { title: `The model at the time: ${model_label}` }, model_label),
      h("time", sentAt(message.ts)),
      only_for && h("span.private", "Only visible to you"),
      message.edited && !message.bot_id && h("span.quiet", "edited"),
      !only_for && messageMenu(entry),
    ),
    isCard
      ? h("div.blocks", { "data-private": Boolean(only_for) }, blocks(message))
      : h("div.text", { dir: "auto" }, mrkdwn(message.text)),
    message.attachments?.filter(({ is_share }) => is_share).map(forwarded),
    message.files && attachments(message.files),
    footer && h("footer", footer),
  );
}
