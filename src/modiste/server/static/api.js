// The client of modiste's public API. The studio's parts are handed one, and know nothing else about the server.

import { given, json, send } from "./lib/http.js";

const MAX_PHOTO_BYTES = 10_000_000;

async function encoded(photo) {
  if (photo.size > MAX_PHOTO_BYTES)
    throw new Error(`${photo.name} is over ${MAX_PHOTO_BYTES / 1e6} MB. Choose a smaller copy.`);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Error(`${photo.name} cannot be read. Choose it again.`));
    reader.readAsDataURL(photo);
  });
}

/** `base` is the server's address. `onSignedOut` is called when the server no longer knows the caller. */
export function createApi(base, { onSignedOut } = {}) {
  const root = base.replace(/\/$/, "");

  const call = (method, path, init) =>
    send(`${root}/v1/${path}`, { method, ...init }).catch((error) => {
      if (error.status === 401 && path !== "session") onSignedOut?.();
      throw error;
    });

  const get =
    (path) =>
    (query = {}) =>
      call("GET", given(query).length ? `${path}?${new URLSearchParams(given(query))}` : path);
  const post =
    (path) =>
    async ({ photo, ...body } = {}) =>
      call("POST", path, json({ ...body, photo: photo && (await encoded(photo)) }));

  return {
    session: get("session"),
    signIn: post("session"),
    signOut: () => call("DELETE", "session"),

    recommend: post("recommend"),
    similar: post("similar"),
    categories: get("categories"),
    item: (id) => call("GET", `items/${encodeURIComponent(id)}`),
    outfits: post("outfits"),
    swap: post("swap"),
    capsule: post("capsule"),
    styles: post("styles"),
    photoAddress: ({ photo }, size) => photo && `${root}${photo}?size=${size}`,
    cutOutAddress: ({ photo }) => photo && `${root}${photo}/cut-out`,

    startConversation: post("conversations"),
    conversation: (id) => call("GET", `conversations/${encodeURIComponent(id)}`),
    say: (id, message) => post(`conversations/${encodeURIComponent(id)}/messages`)(message),

    shoppers: get("shoppers"),
    history: get("history"),
    judge: post("judgements"),
    slots: get("slots"),
    correct: post("corrections"),
    importFiles: (form) => call("POST", "imports", { body: form }),
    status: get("status"),
    training: get("training"),
    train: post("training"),
    evaluation: get("evaluation"),
    evaluate: post("evaluation"),
    outcomes: get("outcomes"),
    models: get("models"),
    rollBack: post("rollback"),
  };
}
