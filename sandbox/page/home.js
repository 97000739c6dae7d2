// The app's Home tab, as last published for the current member.

import { blocks } from "./blocks.js";
import { $, h, patch } from "./dom.js";
import { botName, me, state } from "./state.js";

export function renderHome() {
  const { id, home } = me();
  patch($("#home .pane-title"), h("h2", botName()), h("span.quiet", `${state.names[id]}’s Home`));
  patch(
    $("#home .scroller"),
    home
      ? h("div.blocks", { "data-key": home.id }, blocks(home))
      : h("p.quiet", `${botName()} has put nothing here yet.`),
  );
}
