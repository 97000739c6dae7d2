// Where to talk, whom to play, and which model answers.

import { cityOf } from "./dates.js";
import { $, h, patch } from "./dom.js";
import { avatar } from "./message.js";
import { unread } from "./news.js";
import { botName, go, inDm, inHome, me, state } from "./state.js";

const roomy = matchMedia("(min-width: 761px)");
roomy.onchange = () => ($("#about").open = roomy.matches);
roomy.onchange();

export function renderSidebar() {
  const presence = state.bot.online ? "online" : "offline";
  patch(
    $("#conversations"),
    h("p.caption", "Channel"),
    destination(null, `#${state.channel.name}`),
    h("p.caption", "App"),
    state.has_home && destination("home", "Home"),
    destination(
      "dm",
      botName(),
      h(`span.presence.${presence}`, { title: presence, "aria-hidden": "true" }),
      news(me()),
    ),
  );
  patch($("#members"), state.members.map(member));
  patch(
    $("#about"),
    h("summary", h("strong", "Sandbox"), state.model.label && h("span.badge", state.model.label)),
    h("p", "The real bot, in a local imitation of Slack."),
    state.model.note && h("p", state.model.note),
  );
}

function destination(name, ...label) {
  const onclick = () =>
    go({ dm: name === "dm" && "1", home: name === "home" && "1", thread: null });
  const isOpen = name === (inHome() ? "home" : inDm() ? "dm" : null);
  return h("button", { type: "button", "aria-current": isOpen && "page", onclick }, label);
}

function news(whose) {
  const count = unread(whose);
  return count > 0 && h("span.news", { role: "img", "aria-label": `${count} unread` }, count);
}

function member({ id, tz, dm }) {
  return h(
    "button",
    {
      type: "button",
      "aria-label": state.names[id],
      "aria-pressed": String(id === me().id),
      onclick: () => go({ as: id }),
    },
    avatar(id),
    h("strong", state.names[id]),
    id !== me().id && news({ dm }),
    h("span.quiet", cityOf(tz)),
  );
}
