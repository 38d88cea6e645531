// The client of /v1/storefront, in the shape that the studio's parts expect.

import { ApiError, json, send } from "../lib/http.js";
import { catalogPhoto, settings } from "./settings.js";
import { visitor } from "./visitor.js";

const PATIENCE_MS = 3_000;
const PATIENCE_WITH_THE_STYLIST_MS = 30_000;

const withKey = (path, query) => `${settings.server}${path}?${new URLSearchParams({ ...query, key: settings.key })}`;

/** A Shopify export names no currency, so the page may. */
const withCurrency = (name, value) => (name === "currency" ? (value ?? settings.currency ?? null) : value);

async function call(method, path, body, { patience = PATIENCE_MS, keepalive = false } = {}) {
  const init = body ? json(body) : {};
  const request = {
    ...init,
    method,
    keepalive,
    headers: { ...init.headers, ...visitor.headers },
    credentials: "omit",
    signal: AbortSignal.timeout(patience),
  };
  try {
    return await send(withKey(`/v1/storefront/${path}`), request, withCurrency);
  } catch (error) {
    if (error.code !== "bad-token") throw error;
    // A cached page, or a tab left open, holds an old token. Its shopper goes on as a visitor.
    console.warn(`modiste: ${error.message}`);
    visitor.token = null;
    return call(method, path, body, { patience, keepalive });
  }
}

/** The server's own words are for the shop's engineer, and these are for its shoppers. */
function apologise({ field }) {
  throw new ApiError({ field, detail: "The stylist could not answer just now. Please send that again." });
}

const inChat = (path, body) => call("POST", path, body, { patience: PATIENCE_WITH_THE_STYLIST_MS }).catch(apologise);
const arrive = () => call("POST", "visit");
let arrival;

/** What a visitor saw before signing in must have passed to the shopper, or their first answer would lack it. */
const afterSigningIn =
  (ask) =>
  async (...given) => {
    if (visitor.signedIn) await (arrival ??= arrive().catch(() => {}));
    return ask(...given);
  };

export const api = {
  arrive,
  forYou: afterSigningIn((body) => call("POST", "for-you", body)),
  looks: afterSigningIn((body) => call("POST", "looks", body)),

  /** Events are sent only with consent, and outlive the page that a click leaves. */
  report(events) {
    if (visitor.consents) call("POST", "events", { events }, { keepalive: true }).catch(() => {});
  },

  startConversation: () => inChat("conversations"),
  conversation: (id) => call("GET", `conversations/${encodeURIComponent(id)}`),
  say: (id, { text, drop }) => inChat(`conversations/${encodeURIComponent(id)}/messages`, { text, drop }),

  photoAddress: (piece, size) => (piece.photo ? withKey(piece.photo, { size }) : catalogPhoto(piece)),
  cutOutAddress: (piece) => (piece.photo ? withKey(`${piece.photo}/cut-out`) : catalogPhoto(piece)),
};
