// Slack's mrkdwn as elements.

import { formatDate } from "./dates.js";
import { h } from "./dom.js";
import { withEmoji } from "./emoji.js";
import { followPermalink } from "./permalinks.js";
import { me, state } from "./state.js";

const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };
const TAGS = { "*": "strong", _: "em", "~": "s" };
const CODE_OR_TOKEN = /`([^`\n]+)`|<([^<>\s][^<>\n]*)>/g;
const EMPHASIS = /(?<![\p{L}\p{N}])([*_~])(?!\s|\1)(.+?)(?<!\s)\1(?![\p{L}\p{N}])/u;
const QUOTED_LINES = /((?:^(?:>|&gt;).*\n?)+)/m;

export const decode = (text) => text.replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity]);
export const isWebAddress = (url) => /^https?:\/\//i.test(url);

export function link(url, label) {
  if (!isWebAddress(url)) return label;
  const onclick = (event) => {
    if (followPermalink(url)) event.preventDefault();
  };
  const away = { target: "_blank", rel: "noopener noreferrer" };
  return h("a", { href: url, title: url, onclick, ...away }, label);
}

export function mention(id) {
  const isMine = [me().id, "here", "channel", "everyone"].includes(id);
  const name = Object.hasOwn(state.names, id) ? state.names[id] : id;
  return h(isMine ? "span.mention.mine" : "span.mention", `@${name}`);
}

export const channelMention = (id) =>
  h("span.mention", `#${id === state.channel.id ? state.channel.name : id}`);

export function mrkdwn(text) {
  const parts = text.replaceAll("\0", "").split(/\n?```\n?([^]+?)\n?```\n?/);
  return parts.map((part, index) => (index % 2 ? h("pre", code(part)) : quotes(part)));
}

function quotes(text) {
  return text.split(QUOTED_LINES).map((part, index) => {
    if (index % 2 === 0) return inline(part);
    return h("blockquote", inline(part.replace(/^(?:>|&gt;) ?/gm, "").trimEnd()));
  });
}

// Code and tokens are set aside first, so that a * or _ inside one starts no emphasis.
function inline(text) {
  const aside = [];
  const marked = text.replace(CODE_OR_TOKEN, (_, source, body) => {
    return `\0${aside.push(source ? h("code", code(source)) : token(body)) - 1}\0`;
  });
  const restore = (plain) =>
    plain.split("\0").map((part, i) => (i % 2 ? aside[part] : withEmoji(decode(part))));
  return emphasis(marked, restore);
}

function emphasis(text, restore) {
  const nodes = [];
  for (let found; (found = EMPHASIS.exec(text)); text = text.slice(found.index + found[0].length)) {
    nodes.push(restore(text.slice(0, found.index)), h(TAGS[found[1]], emphasis(found[2], restore)));
  }
  return [nodes, restore(text)];
}

const code = (text) =>
  text.split(/<([^<>\s][^<>\n]*)>/).map((part, i) => (i % 2 ? token : decode)(part));

function token(body) {
  const [target, ...rest] = decode(body).split("|");
  const label = rest.join("|");
  if (target.startsWith("@")) return mention(target.slice(1));
  if (target.startsWith("#")) return channelMention(target.slice(1));
  if (target.startsWith("!date^")) {
    const [, seconds, template, url = ""] = target.split("^");
    return link(url, formatDate(seconds, template) ?? label);
  }
  if (target.startsWith("!")) return mention(label.replace(/^@/, "") || target.slice(1));
  return link(target, label || target);
}
