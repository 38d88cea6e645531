// Files from the user's own disk, by dialog, drop or paste.

import { h } from "./dom.js";

export function chooseFiles(attributes, take) {
  h("input", { type: "file", ...attributes, onchange: ({ target }) => take([...target.files]) }).click();
}

export const choosePhoto = (take) => chooseFiles({ accept: "image/*" }, ([photo]) => take(photo));

export function acceptFiles(element, take) {
  const receive = (event, { files }) => {
    element.classList.remove("dropping");
    if (!files.length) return;
    event.preventDefault();
    take([...files]);
  };
  element.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    element.classList.add("dropping");
  });
  element.addEventListener("dragleave", () => element.classList.remove("dropping"));
  element.addEventListener("drop", (event) => receive(event, event.dataTransfer));
  element.addEventListener("paste", (event) => receive(event, event.clipboardData));
  return element;
}

export function preview(photo) {
  const src = URL.createObjectURL(photo);
  return h("img", {
    src,
    alt: "Your photo",
    onload: () => URL.revokeObjectURL(src),
    onerror: ({ target }) => target.remove(),
  });
}
