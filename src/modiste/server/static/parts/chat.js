import { removableChip } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { acceptFiles, preview } from "../lib/files.js";
import { icon } from "../lib/icons.js";
import { problem, waiting } from "../lib/states.js";
import { Composer } from "./composer.js";

const NOTHING_YET = { outfits: [], suggestions: [], brief: { chips: [] } };

const languageOf = (text) => (/\p{Script=Hangul}/u.test(text) ? "ko" : "en");
const words = (text) => text && h("p", { lang: languageOf(text) }, text);
const thinking = () => waiting("The stylist is looking");

/** A stored turn has only ids, so its outfits are put together from the items as they are now. */
function outfitOf(ids, products) {
  const items = ids.map((id) => products[id]);
  const prices = items.map(({ item }) => item.price);
  return { items, price: prices.includes(null) ? null : prices.reduce((sum, price) => sum + price) };
}

/** A conversation with the stylist. After each reply it raises `conversation`, whose detail `open` can resume from. */
export class Chat extends HTMLElement {
  #api;
  #options;
  #id;
  #user;
  #openers;
  #composer;
  #waiting = false;
  #thread = h("div.thread", { role: "log", "aria-label": "Conversation" });
  #brief = h("div.chips", { role: "group", "aria-label": "Your brief" });
  #suggestions = h("div.chips", { role: "group", "aria-label": "Suggested answers" });
  #trouble = h("div");

  /**
   * `look` makes an outfit's element, `reveal` scrolls to a turn, and `openers` are first messages to choose from.
   * With a `greeting` of the page's own, no conversation is stored until the shopper speaks.
   */
  constructor(api, { look, reveal, greeting, openers = [], photos = true }) {
    super();
    this.#api = api;
    this.#options = { look, reveal, greeting };
    this.#composer = new Composer((message) => this.#send(message), { photos });
    this.#openers = h(
      "div.openers",
      {},
      openers.map((text) =>
        h(
          "button",
          { type: "button", lang: languageOf(text), onclick: () => this.#send({ text }) },
          text,
          icon("send"),
        ),
      ),
    );
    if (photos) acceptFiles(this, ([photo]) => this.#composer.attach(photo));
  }

  /** Resumes the conversation `id`, or starts one if there is none. */
  async open({ user, id, suggestions = [] }) {
    const { greeting, reveal } = this.#options;
    fill(this, fill(this.#thread, thinking()));
    const stored =
      id && (await this.#api.conversation(id).catch((error) => (error.status === 404 ? null : Promise.reject(error))));
    this.#user = user;
    this.#id = stored?.id;
    const opening = !stored && (greeting ? { ...NOTHING_YET, text: greeting } : await this.#say({}));
    const turns = stored
      ? stored.turns.map((turn) => ({ ...turn, outfits: turn.outfits.map((ids) => outfitOf(ids, stored.items)) }))
      : [opening];
    fill(
      this.#thread,
      turns.map((turn) => (turn.speaker === "shopper" ? this.#asked(turn) : this.#replied(turn))),
    );
    this.append(h("div.composer", {}, this.#brief, this.#suggestions, this.#trouble, this.#composer.elements));
    this.#offer(opening || { ...stored, suggestions });
    if (turns.length > 1) requestAnimationFrame(() => reveal(this.#thread.lastChild));
    else this.#thread.append(this.#openers);
  }

  /** A conversation may be full or erased, or its shopper signed out. The next message then starts another. */
  async #say(message) {
    this.#id ??= (await this.#api.startConversation({ user: this.#user })).id;
    return this.#api.say(this.#id, message).catch((error) => {
      if (error.field === "id") this.#id = undefined;
      throw error;
    });
  }

  #send(message) {
    if (this.#waiting) return false;
    this.#waiting = true;
    this.#exchange(message).finally(() => {
      this.#waiting = false;
    });
    return true;
  }

  async #exchange(message) {
    const asked = (message.text || message.photo) && this.#thread.appendChild(this.#asked(message));
    const pending = this.#thread.appendChild(thinking());
    fill(this.#trouble);
    if (this.#openers.matches(":focus-within")) this.#composer.focus();
    this.#openers.remove();
    this.#options.reveal(pending, { block: "center" });
    try {
      const reply = await this.#say(message);
      const turn = this.#replied(reply);
      pending.replaceWith(turn);
      this.#offer(reply);
      this.#options.reveal(turn, { behavior: "smooth" });
    } catch (error) {
      pending.remove();
      if (asked) asked.remove();
      this.#composer.restore(message);
      fill(this.#trouble, problem(error));
    }
  }

  #asked({ text, photo }) {
    return h("div.turn.shopper", {}, h("span.unseen", {}, "You:"), photo && preview(photo), words(text));
  }

  #replied(reply) {
    const { text, outfits } = reply;
    const look = (outfit, place) => this.#options.look(outfit, `Look ${place + 1}`, reply);
    return h(
      "div.turn.stylist",
      {},
      h("span.unseen", {}, "Stylist:"),
      words(text),
      outfits.length > 0 && h("div.looks", {}, outfits.map(look)),
    );
  }

  #offer({ brief, suggestions }) {
    fill(
      this.#brief,
      h("span.eyebrow", {}, "Brief"),
      brief.chips.map(({ key, label }) => removableChip(label, () => this.#send({ drop: [key] }))),
    );
    fill(
      this.#suggestions,
      suggestions.map((text, place) =>
        h(
          "button.chip",
          { type: "button", lang: languageOf(text), "data-key": place, onclick: () => this.#send({ text }) },
          text,
        ),
      ),
    );
    this.dispatchEvent(new CustomEvent("conversation", { detail: { id: this.#id, suggestions } }));
  }
}

customElements.define("modiste-chat", Chat);
