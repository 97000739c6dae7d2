// Block Kit's interactive elements.

import { h } from "./dom.js";
import { decode, isWebAddress } from "./mrkdwn.js";
import { ask, menuButton } from "./overlays.js";
import { followPermalink } from "./permalinks.js";
import { act, state, toast } from "./state.js";

const INPUT_TYPES = { datepicker: "date", timepicker: "time", url_text_input: "url" };

/** A button, menu or picker that tells the app when it is used. */
export function control(element, { block_id }, shown) {
  async function use(source, value, url) {
    if (element.confirm && !(await ask(element.confirm))) return;
    if (url && isWebAddress(url) && !followPermalink(url)) {
      open(url, "_blank", "noopener,noreferrer");
    }
    source.setAttribute("aria-busy", "true");
    const { problem } = await act({
      do: "use",
      shown,
      block_id,
      action_id: element.action_id,
      value,
      typed: typedIn(source.closest("dialog, #home")),
    });
    source.removeAttribute("aria-busy");
    if (problem) toast(problem);
  }

  if (element.type === "button") {
    const label = decode(element.text.text);
    return h(
      `button.button.${element.style ?? "plain"}`,
      {
        type: "button",
        // Keyed by label, so that focus never passes to a button that does something else.
        "data-key": label,
        "data-url": element.url,
        "aria-label": element.accessibility_label,
        onclick: (event) => use(event.currentTarget, "", element.url),
      },
      label,
      element.url && h("span", { "aria-hidden": "true" }, "↗"),
    );
  }
  if (element.type === "overflow") {
    const items = element.options.map(({ text, value, url }) => ({
      label: decode(text.text),
      choose: (source) => use(source, value, url),
    }));
    return menuButton("button.button.more", { "aria-label": "More actions" }, items);
  }
  const picker = field(element, {
    "aria-label": element.placeholder?.text ?? "Choose",
    onchange: ({ currentTarget }) => use(currentTarget, currentTarget.value),
  });
  // As in Slack, what was picked is forgotten when its block gets a new id.
  for (const option of picker.children) option.dataset.key = block_id + option.value;
  return picker;
}

/** What a view's inputs hold, by block id, apart from files. */
export function typedIn(view) {
  const fields = view?.querySelectorAll("[data-block]:not([type=file])") ?? [];
  const valueOf = (field) =>
    field.multiple ? [...field.selectedOptions].map(({ value }) => value).join(" ") : field.value;
  return Object.fromEntries([...fields].map((field) => [field.dataset.block, valueOf(field)]));
}

function choicesOf({ options, initial_user, initial_users = [] }) {
  if (options) return options.map(({ text, value }) => [value, decode(text.text)]);
  const users = new Set([...state.pickable, initial_user, ...initial_users].filter(Boolean));
  return [...users].map((id) => [id, state.names[id] ?? id]);
}

/** The form field for a text input, a file input or a picker. */
export function field(element, attributes) {
  const placeholder = element.placeholder && decode(element.placeholder.text);
  const common = { ...attributes, placeholder, autofocus: element.focus_on_load };
  if (element.type === "multi_users_select") {
    const options = choicesOf(element).map(([value, label]) =>
      h("option", { value, selected: element.initial_users?.includes(value) }, label),
    );
    return h("select.field", { ...common, multiple: true }, options);
  }
  if (element.type.endsWith("_select")) {
    const chosen = element.initial_option?.value ?? element.initial_user;
    const options = choicesOf(element).map(([value, label]) =>
      h("option", { value, selected: value === chosen }, label),
    );
    return h(
      "select.field",
      common,
      !chosen && h("option", { value: "" }, placeholder ?? "Choose"),
      options,
    );
  }
  if (element.type === "file_input") {
    const accept = element.filetypes?.map((type) => `.${type}`).join(",");
    return h("input.field", { ...common, type: "file", accept, multiple: element.max_files !== 1 });
  }
  if (element.multiline)
    return h("textarea.field", { ...common, dir: "auto" }, element.initial_value);
  const type = INPUT_TYPES[element.type] ?? "text";
  const value = element.initial_value ?? element.initial_date ?? element.initial_time;
  return h("input.field", { ...common, type, value });
}
