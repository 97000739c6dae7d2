// Slack's rich_text block as elements.

import { formatDate } from "./dates.js";
import { h } from "./dom.js";
import { withEmoji } from "./emoji.js";
import { channelMention, link, mention } from "./mrkdwn.js";

const STYLE_TAGS = { code: "code", bold: "strong", italic: "em", strike: "s" };

const SPANS = {
  text: ({ text }) => text,
  link: ({ url, text }) => link(url, text ?? url),
  user: ({ user_id }) => mention(user_id),
  broadcast: ({ range }) => mention(range),
  channel: ({ channel_id }) => channelMention(channel_id),
  date: ({ timestamp, format, fallback }) => formatDate(timestamp, format) ?? fallback,
  emoji: ({ name, unicode }) =>
    unicode
      ? String.fromCodePoint(...unicode.split("-").map((hex) => parseInt(hex, 16)))
      : withEmoji(`:${name}:`),
};

const PARTS = {
  rich_text_section: (part) => h("div.text", spans(part)),
  rich_text_quote: (part) => h("blockquote.text", spans(part)),
  rich_text_preformatted: (part) => h("div.sheet", h("pre", { dir: "auto" }, spans(part))),
  rich_text_list: ({ style, elements, indent = 0, offset = 0 }) =>
    h(
      style === "ordered" ? "ol" : "ul",
      { start: offset + 1, "data-indent": Math.min(indent, 2) },
      elements.map((item) => h("li.text", spans(item))),
    ),
};

export const richText = ({ elements }) => elements.map((part) => PARTS[part.type](part));

function spans({ elements }) {
  return elements.map((span) =>
    Object.keys(STYLE_TAGS)
      .filter((style) => span.style?.[style])
      .reduce((inner, style) => h(STYLE_TAGS[style], inner), SPANS[span.type](span)),
  );
}
