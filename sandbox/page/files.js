// Files: as a message shows them, and on their way from the visitor to the server.

import { h } from "./dom.js";

const PICTURES = ["png", "jpg", "gif"];
const addressOf = (id) => `/page/files/${encodeURIComponent(id)}`;

export function picture(id, alt) {
  const src = addressOf(id);
  return h("a.picture", { href: src, target: "_blank", title: alt }, h("img", { src, alt }));
}

export const attachments = (files) => h("div.files", files.map(attachment));

function attachment(file) {
  if (PICTURES.includes(file.filetype)) return picture(file.id, file.title);
  return h("a.chip", { href: addressOf(file.id), download: file.name }, caption(file));
}

export function caption({ name, size }) {
  const kind = name.match(/\.(\w{1,4})$/)?.[1] ?? "file";
  return [
    h("span.badge", { "aria-hidden": "true" }, kind.toUpperCase()),
    h("span.name", name),
    h("span.quiet", sizeOf(size)),
  ];
}

function sizeOf(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** The browser's files in the form that `act` sends. Rejects if one cannot be read. */
export const encode = (files) => Promise.all([...files].map(encodeOne));

function encodeOne(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}
