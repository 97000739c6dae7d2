// The view that the app has opened for the current member.

import { blocks, textOf } from "./blocks.js";
import { $, h, patch } from "./dom.js";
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
  dialog ??= h("dialog", { "aria-labelledby": "modal-title", oncancel: close });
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

async function submit(event) {
  event.preventDefault();
  const form = event.currentTarget;
  const button = $("footer .primary", form);
  if (!button || button.hasAttribute("aria-busy")) return;
  const fields = [...form.querySelectorAll("[data-block]")];
  const values = Object.fromEntries(fields.map((field) => [field.dataset.block, field.value]));
  button.setAttribute("aria-busy", "true");
  const { errors = {}, problem = "" } = await act({ do: "submit", values });
  button.removeAttribute("aria-busy");
  $(".problem", form).textContent = problem;
  for (const field of fields.filter((field) => field.isConnected)) {
    const error = errors[field.dataset.block] ?? "";
    field.setAttribute("aria-invalid", Boolean(error));
    $(".error", field.parentElement).textContent = error;
  }
  $("[aria-invalid=true]", form)?.focus();
}
