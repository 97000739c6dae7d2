// Where to talk, whom to play, and which model answers.

import { cityOf } from "./dates.js";
import { $, h, patch } from "./dom.js";
import { avatar } from "./message.js";
import { botName, go, inDm, me, state } from "./state.js";

const roomy = matchMedia("(min-width: 761px)");
roomy.onchange = () => ($("#about").open = roomy.matches);
roomy.onchange();

export function renderSidebar() {
  const presence = state.bot.online ? "online" : "offline";
  patch(
    $("#conversations"),
    h("p.caption", "Channel"),
    conversation(false, `#${state.channel.name}`),
    h("p.caption", "Direct message"),
    conversation(
      true,
      botName(),
      h(`span.presence.${presence}`, { title: presence, "aria-hidden": "true" }),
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

function conversation(isDm, ...label) {
  const onclick = () => go({ dm: isDm && "1", thread: null });
  return h("button", { type: "button", "aria-current": isDm === inDm() && "page", onclick }, label);
}

function member({ id, tz }) {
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
    h("span.quiet", cityOf(tz)),
  );
}
