// The view that the app has opened for the current member.

import { blocks, textOf } from "./blocks.js";
import { typedIn } from "./controls.js";
import { $, h, patch } from "./dom.js";
import { encode } from "./files.js";
import { act, me } from "./state.js";

let dialog;
let drawn;

export function renderModal() {
  const view = me().modal;
  if (view?.id !== drawn?.id) dismiss();
  if (view && view.hash !== drawn?.hash) draw(view);
  drawn = view;
}

function draw(view) {
  const isNew = !dialog;
  // A file input's `cancel` bubbles up to here when its chooser is dismissed.
  const oncancel = ({ target }) => target === dialog && close();
  dialog ??= h("dialog", { "aria-labelledby": "modal-title", oncancel });
  patch(
    dialog,
    h(
      "form",
      { novalidate: true, onsubmit: submit, onkeydown: submitOnControlEnter },
      h("header", h("h2", { id: "modal-title" }, textOf(view.title))),
      h("div.blocks", blocks(view)),
      h(
        "footer",
        h("p.error.problem", { role: "alert" }),
        h(
          "button.button",
          { type: "button", onclick: close },
          view.close ? textOf(view.close) : "Cancel",
        ),
        view.submit && h("button.button.primary", textOf(view.submit)),
      ),
    ),
  );
  if (isNew) document.body.appendChild(dialog).showModal();
}

function dismiss() {
  dialog?.close();
  dialog?.remove();
  dialog = undefined;
}

function close() {
  dismiss();
  act({ do: "close" });
}

function submitOnControlEnter(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
    event.currentTarget.requestSubmit();
}

async function answersIn(form) {
  const answers = typedIn(form);
  for (const field of form.querySelectorAll("[type=file]")) {
    answers[field.dataset.block] = await encode(field.files);
  }
  return answers;
}

async function submit(event) {
  event.preventDefault();
  const form = event.currentTarget;
  const button = $("footer .primary", form);
  if (!button || button.hasAttribute("aria-busy")) return;
  const fields = [...form.querySelectorAll("[data-block]")];
  button.setAttribute("aria-busy", "true");
  const { errors = {}, problem = "" } = await answersIn(form).then(
    (values) => act({ do: "submit", values }),
    (error) => ({ problem: error.message }),
  );
  button.removeAttribute("aria-busy");
  $(".problem", form).textContent = problem;
  for (const field of fields.filter((field) => field.isConnected)) {
    const error = errors[field.dataset.block] ?? "";
    field.setAttribute("aria-invalid", Boolean(error));
    $(".error", field.parentElement).textContent = error;
  }
  $("[aria-invalid=true]", form)?.focus();
}
