// Block Kit's layout blocks as elements. `shown` is the message or view that holds them.

import { control, field } from "./controls.js";
import { h } from "./dom.js";
import { picture } from "./files.js";
import { decode, mrkdwn } from "./mrkdwn.js";
import { richText } from "./rich-text.js";

export const textOf = ({ type, text }) => (type === "mrkdwn" ? mrkdwn(text) : decode(text));

const paragraph = (text) => h("div.text", { dir: "auto" }, textOf(text));

const BLOCKS = {
  header: ({ text }) => h("h3", textOf(text)),
  divider: () => h("hr"),
  image: ({ slack_file, alt_text, title }) =>
    h("figure", title && h("figcaption.quiet", textOf(title)), picture(slack_file.id, alt_text)),
  context: ({ elements }) => h("div.context", elements.map(paragraph)),
  rich_text: (block) => h("div.rich", richText(block)),
  actions: (block, shown) =>
    h(
      "div.actions",
      block.elements.map((element) => control(element, block, shown)),
    ),
  section: (block, shown) =>
    h(
      "div.section",
      h(
        "div.section-body",
        block.text && paragraph(block.text),
        block.fields && h("div.fields", block.fields.map(paragraph)),
      ),
      block.accessory && control(block.accessory, block, shown),
    ),
  input: ({ block_id, label, hint, optional, element }) => {
    const [id, notes] = [`input-${block_id}`, `notes-${encodeURIComponent(block_id)}`];
    return h(
      "div.input",
      { "data-key": block_id },
      h("label", { for: id }, textOf(label), optional && h("span.quiet", " (optional)")),
      field(element, { id, "data-block": block_id, "aria-describedby": notes }),
      h("div", { id: notes }, h("p.error", { role: "alert" }), hint && h("p.quiet", textOf(hint))),
    );
  },
};

export const blocks = (shown) => shown.blocks.map((block) => BLOCKS[block.type](block, shown));
