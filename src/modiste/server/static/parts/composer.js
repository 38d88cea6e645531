// Where a message is written.

import { form, iconButton, removableChip } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { choosePhoto } from "../lib/files.js";
import { icon } from "../lib/icons.js";

const KEY_OF_AN_INPUT_METHOD = 229;

export class Composer {
  #photo;
  #attached = h("div.chips");
  #words = h("textarea", {
    rows: 1,
    maxlength: 2000,
    enterkeyhint: "send",
    placeholder: "Tell the stylist what you need",
    "aria-label": "Message",
    onkeydown: (event) => this.#key(event),
  });

  /** `send` is given the message, and returns whether it took it. */
  constructor(send, { photos }) {
    const submit = () => {
      const message = { text: this.#words.value.trim(), photo: this.#photo };
      if ((message.text || message.photo) && send(message)) this.#write({});
    };
    this.elements = [
      this.#attached,
      form(
        "form",
        submit,
        this.#words,
        photos && iconButton("camera", "Add a photo", () => choosePhoto((photo) => this.attach(photo))),
        h("button.icon-button.solid", { "aria-label": "Send" }, icon("send")),
      ),
    ];
  }

  attach(photo) {
    this.#photo = photo;
    fill(this.#attached, photo && removableChip(photo.name, () => this.attach(undefined)));
    this.focus();
  }

  focus() {
    this.#words.focus({ preventScroll: true });
  }

  /** Gives back a message that could not be sent, ahead of anything typed since. */
  restore({ text, photo }) {
    this.#write({ text: [text, this.#words.value].filter(Boolean).join(" "), photo: this.#photo ?? photo });
  }

  #write({ text = "", photo }) {
    this.#words.value = text;
    this.attach(photo);
  }

  /** In Korean, Enter first ends the syllable being composed. Safari says so only by the key's code. */
  #key(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === KEY_OF_AN_INPUT_METHOD)
      return;
    event.preventDefault();
    this.#words.form.requestSubmit();
  }
}
