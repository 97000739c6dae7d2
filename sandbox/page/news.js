// How much of each member's DM is unread. The browser remembers, so a reload changes nothing.

import { state } from "./state.js";

const fromBot = ({ dm }) =>
  [...state.entries.values()].filter(
    ({ channel, deleted, message }) => channel === dm && !deleted && message.bot_id,
  );

export function unread(member) {
  const read = localStorage.getItem(member.dm) ?? "";
  return fromBot(member).filter(({ message }) => message.ts > read).length;
}

export function markRead(member) {
  if (unread(member)) localStorage.setItem(member.dm, fromBot(member).at(-1).message.ts);
}
