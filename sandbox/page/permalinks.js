// Slack's links to a message, which open its thread here.

import { addressWith, go, me, state, toast } from "./state.js";

function placeOf(url) {
  if (!URL.canParse(url)) return undefined;
  const { hostname, pathname } = new URL(url);
  const [, channel, seconds, micros] = pathname.match(/^\/archives\/(\w+)\/p(\d+)(\d{6})$/) ?? [];
  // Any port will do: the link may have been written before a restart.
  if (!channel || !["127.0.0.1", "localhost"].includes(hostname)) return undefined;
  const ts = `${seconds}.${micros}`;
  const entry = state.entries.get(ts);
  if (entry?.channel !== channel || entry.deleted) return {};
  const owner = state.members.find(({ dm }) => dm === channel);
  const thread = entry.message.thread_ts ?? ts;
  return { as: owner?.id ?? me().id, dm: owner && "1", home: null, thread, at: ts };
}

/** Go where a permalink points. Returns false for any other address. */
export function followPermalink(url) {
  const place = placeOf(url);
  if (place?.as === me().id) go(place);
  else if (place) toast("That message is gone, or is in someone else’s conversation.");
  return Boolean(place);
}

/** If the page was loaded from a permalink, turn that into an ordinary address. */
export function arriveByPermalink() {
  const place = placeOf(location.href);
  if (!place) return;
  history.replaceState(null, "", `/${addressWith(place)}`);
  if (!place.thread) toast("That message is gone.");
}
