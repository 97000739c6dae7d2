// What an empty conversation shows: what Copydesk does, and briefs to try.

import { h } from "./dom.js";

export const EXAMPLES = [
  {
    title: "Plan a campaign",
    brief:
      "Launch our smart bottle: 4 posts on X and LinkedIn, Tue and Thu at 9am. It keeps drinks cold for 24 hours and costs $49.",
  },
  { title: "Start from a vague idea", brief: "I want to promote my new coffee shop" },
  {
    title: "Schedule exact words",
    brief: "post this on X in 1 minute, word for word: Offline mode has landed!",
  },
  {
    title: "Teach it your brand",
    brief:
      "remember: our smart bottle costs $49 and keeps drinks cold for 24 hours. Never say revolutionary.",
  },
];

export function welcome(send) {
  return h(
    "div.welcome",
    h("h2", "A content team in a thread."),
    h(
      "p",
      "Give Copydesk a brief. It plans, drafts and checks the posts, you approve the words, and it reminds you when each one is due.",
    ),
    h("p.caption", "Click a brief to send it"),
    EXAMPLES.map(({ title, brief }) =>
      h(
        "button.example",
        { type: "button", onclick: () => send(brief) },
        h("strong", title),
        h("span", brief),
      ),
    ),
  );
}
