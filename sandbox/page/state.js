// What the server has told us, where the visitor is, and the way to act as them.

import { $ } from "./dom.js";

export const state = { entries: new Map() };
let render;
let toastTimer;

/** Follow the server's feed for good, calling `onChange` after every change. */
export function follow(onChange) {
  render = onChange;
  addEventListener("popstate", () => state.members && render());
  connect();
}

function connect() {
  const feed = new WebSocket(`ws://${location.host}/feed`);
  let first = true;
  feed.onmessage = ({ data }) => {
    const { entries, ...status } = JSON.parse(data);
    if (first) state.entries.clear();
    first = false;
    for (const entry of entries) state.entries.set(entry.message.ts, entry);
    Object.assign(state, status);
    $("#offline").hidden = true;
    render();
  };
  feed.onclose = () => {
    $("#offline").hidden = false;
    setTimeout(connect, 700);
  };
}

// The address holds the place, so that reloading and the browser's back button both work.
const address = () => new URLSearchParams(location.hash.slice(1));

export const me = () =>
  state.members.find(({ id }) => id === address().get("as")) ?? state.members[0];
export const inHome = () => state.has_home && address().has("home");
export const linkedTs = () => address().get("at");
export const inDm = () => address().has("dm");
export const channelId = () => (inDm() ? me().dm : state.channel.id);
export const botName = () => state.names[state.bot.id];

export function openThread() {
  const root = state.entries.get(address().get("thread"));
  return root?.channel === channelId() && !root.deleted ? root : undefined;
}

export function addressWith(changes) {
  const next = address();
  next.delete("at");
  for (const [name, value] of Object.entries(changes)) {
    if (value) next.set(name, value);
    else next.delete(name);
  }
  return `#${next}`;
}

export function go(changes) {
  history.pushState(null, "", addressWith(changes));
  render();
}

/** Everything in the open conversation that this member may see, oldest first. */
export function visibleEntries() {
  const [channel, { id }] = [channelId(), me()];
  return [...state.entries.values()].filter(
    (entry) => entry.channel === channel && !entry.deleted && (entry.only_for ?? id) === id,
  );
}

/** Do something as the current member. The answer has `problem` if it did not work. */
export async function act(action) {
  try {
    const response = await fetch("/act", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ user: me().id, ...action }),
    });
    if (response.status === 413) return { problem: "That is too large for the sandbox." };
    return response.ok ? await response.json() : { problem: "The sandbox refused that." };
  } catch {
    return { problem: "The sandbox is not running." };
  }
}

export function toast(text) {
  Object.assign($("#toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").hidden = true), 4000);
}
