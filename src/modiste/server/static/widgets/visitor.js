// Who is looking. Until <html data-modiste-consent="yes">, all of it lasts only as long as the page.

import { settings } from "./settings.js";

const SECRET = "modiste-visitor";
const CONVERSATION = "modiste-conversation";

const newSecret = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** A browser may refuse storage, and the widgets then work as they do before consent. */
function stored(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** Raises `consent` when that is given, and `change` when answers would now be another person's. */
class Visitor extends EventTarget {
  consents = false;
  token = settings.shopper;
  conversation = null;
  #secret = newSecret();

  constructor() {
    super();
    this.#listen();
    const watched = { attributeFilter: ["data-modiste-consent"] };
    new MutationObserver(() => this.#listen()).observe(document.documentElement, watched);
  }

  get headers() {
    return {
      "Modiste-Visitor": this.#secret,
      ...(this.consents && { "Modiste-Consent": "yes" }),
      ...(this.signedIn && { "Modiste-Shopper": encodeURIComponent(this.token) }),
    };
  }

  get signedIn() {
    return this.consents && Boolean(this.token);
  }

  remember(conversation) {
    this.conversation = conversation;
    if (this.consents) stored(() => sessionStorage.setItem(CONVERSATION, JSON.stringify(conversation)));
  }

  #listen() {
    const said = document.documentElement.dataset.modisteConsent;
    // A page that has not said yet may be waiting for its consent manager, so what is stored stays, unread.
    if (said === "no") stored(() => [localStorage.removeItem(SECRET), sessionStorage.removeItem(CONVERSATION)]);
    if (this.consents === (said === "yes")) return;
    this.consents = !this.consents;
    const before = this.#secret;
    this.#secret = this.consents ? (stored(() => localStorage.getItem(SECRET)) ?? before) : newSecret();
    const another = this.#secret !== before;
    if (another) this.conversation = null;
    if (this.consents) {
      stored(() => localStorage.setItem(SECRET, this.#secret));
      this.remember(this.conversation ?? stored(() => JSON.parse(sessionStorage.getItem(CONVERSATION))));
      this.dispatchEvent(new Event("consent"));
    }
    if (another || this.token) this.dispatchEvent(new Event("change"));
  }
}

export const visitor = new Visitor();
