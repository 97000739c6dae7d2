// The panes, drawn from the state after every change.

import { Composer } from "./composer.js";
import { sentAt } from "./dates.js";
import { $, h, patch } from "./dom.js";
import { encode } from "./files.js";
import { renderHome } from "./home.js";
import { MessageList } from "./message-list.js";
import { message } from "./message.js";
import { renderModal } from "./modal.js";
import { markRead } from "./news.js";
import { menuButton } from "./overlays.js";
import { arriveByPermalink } from "./permalinks.js";
import { renderSidebar } from "./sidebar.js";
import {
  act,
  botName,
  channelId,
  follow,
  go,
  inDm,
  inHome,
  linkedTs,
  me,
  openThread,
  state,
  toast,
  visibleEntries,
} from "./state.js";
import { EXAMPLES, welcome } from "./welcome.js";

const examples = EXAMPLES.map(({ brief }) => ({ label: brief, choose: () => sendExample(brief) }));
const channelList = new MessageList($("#channel"));
const threadList = new MessageList($("#thread"));
const channelComposer = new Composer(
  $("#channel"),
  say,
  menuButton("button.tool", {}, examples, "Examples"),
);
const threadComposer = new Composer($("#thread"), (text, files) =>
  say(text, files, openThread().message.ts),
);
// A message just sent may not have come back on the feed yet, so its thread takes focus when drawn.
let threadToFocus;
let announced;

const conversationName = () => (inDm() ? botName() : `#${state.channel.name}`);
const countOf = (replies) => (replies.length === 1 ? "1 reply" : `${replies.length} replies`);

async function say(text, attached = [], thread_ts) {
  const channel = channelId();
  const { ts, problem } = await encode(attached).then(
    (files) => act({ do: "say", channel, text, files, thread_ts }),
    (error) => ({ problem: error.message }),
  );
  if (problem) toast(problem);
  else if (thread_ts) threadList.toEnd();
  else {
    if (ts) enterThread(ts); // a slash command leaves no message
    channelList.toEnd();
  }
  return !problem;
}

function sendExample(brief) {
  say(inDm() ? brief : `@${botName()} ${brief}`);
}

function enterThread(ts) {
  threadToFocus = ts;
  go({ thread: ts });
}

function leaveThread() {
  go({ thread: null });
  channelComposer.focus();
}

function threadLink({ message }, replies) {
  const onclick = () => enterThread(message.thread_ts ?? message.ts);
  const button = (label) => h("button.thread-link", { type: "button", onclick }, label);
  if (message.thread_ts) return button("View thread");
  if (!replies.length) return button("Reply in thread");
  return [
    button(countOf(replies)),
    h("span.quiet", `Latest: ${sentAt(replies.at(-1).message.ts)}`),
  ];
}

function renderChannel(threads, entries, root) {
  const about = inDm() ? "Every message here is a brief" : `Mention @${botName()} with a brief`;
  patch($("#channel .pane-title"), h("h2", conversationName()), h("span.quiet", about));
  const items = entries
    .filter(({ message }) => !message.thread_ts || message.subtype === "thread_broadcast")
    .map((entry) => {
      const replies = (threads.get(entry.message.ts) ?? []).filter((reply) => !reply.only_for);
      const isOpen = entry === root;
      return {
        key: entry.message.ts,
        inputs: [entry, me().id, replies.length, isOpen],
        draw: () =>
          message(entry, { isOpen, footer: !entry.only_for && threadLink(entry, replies) }),
      };
    });
  channelList.show(
    channelId(),
    items.length ? items : [{ key: "welcome", draw: () => welcome(sendExample) }],
  );
  channelComposer.show(channelId(), `Message ${conversationName()}`);
}

function renderThread(root, replies) {
  patch(
    $("#thread .pane-title"),
    h("button.back", { type: "button", "aria-label": "Back", onclick: leaveThread }, "←"),
    h("h2", "Thread"),
    h("span.quiet", `${conversationName()} · as ${state.names[me().id]}`),
    h("button.close", { type: "button", "aria-label": "Close thread", onclick: leaveThread }, "×"),
  );
  const item = (entry) => ({
    key: entry.message.ts,
    inputs: [entry, me().id, linkedTs()],
    draw: () => message(entry, { isOpen: entry !== root && entry.message.ts === linkedTs() }),
  });
  const count = replies.length ? countOf(replies) : "No replies yet";
  const rule = { key: "rule", inputs: [count], draw: () => h("p.rule", count) };
  threadList.show(root.message.ts, [item(root), rule, ...replies.map(item)], linkedTs());
  threadComposer.show(root.message.ts, "Reply", { prefill: !inDm() });
  if (threadToFocus === root.message.ts) {
    threadToFocus = undefined;
    threadComposer.focus();
  }
}

// Slack tells the app each time that someone enters one of its tabs.
function announceTab() {
  const tab = inHome() ? "home" : inDm() && "messages";
  const place = `${me().id} ${tab}`;
  if (tab && place !== announced) act({ do: "open", tab });
  announced = place;
}

follow(() => {
  arriveByPermalink();
  announceTab();
  if (inDm()) markRead(me());
  const [entries, root] = [visibleEntries(), openThread()];
  const threads = Map.groupBy(entries, ({ message }) => message.thread_ts);
  $("#thread").hidden = !root;
  $("#channel").hidden = inHome();
  $("#home").hidden = !inHome();
  renderSidebar();
  if (inHome()) renderHome();
  else renderChannel(threads, entries, root);
  if (root) renderThread(root, threads.get(root.message.ts) ?? []);
  else threadList.show(null, []);
  renderModal();
});
