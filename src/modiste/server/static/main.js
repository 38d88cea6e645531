// Signs in, and starts the studio.

import { createApi } from "./api.js";
import { fill, h } from "./lib/dom.js";
import { icon } from "./lib/icons.js";
import { failure } from "./lib/states.js";
import { chooseShopper } from "./pages/shopper.js";
import { signInPage } from "./pages/sign-in.js";
import { Router } from "./router.js";
import { become, visit } from "./visit.js";

const main = document.querySelector("main");
const who = document.querySelector(".who");
const api = createApi(new URL(".", location).href, { onSignedOut: () => askForKey() });
const router = new Router(api, main);

/** A sign-in link's token leaves the address bar and the history before it is used. */
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) history.replaceState(null, "", "#/shop");
  return token;
}

async function start() {
  const token = takeToken();
  try {
    // A link that was used before does no harm in a browser that is still signed in.
    await (token
      ? api.signIn({ token }).catch((error) => api.session().catch(() => Promise.reject(error)))
      : api.session());
    enter();
  } catch (error) {
    if (error.status === 401) askForKey(token && error);
    else fill(main, h("h1.unseen", {}, "Studio"), failure(error, start));
  }
}

function enter() {
  who.hidden = false;
  fill(who, icon("person"), h("span", {}, h("span.unseen", {}, "Browsing as "), visit.user ?? "Visitor"));
  router.forget();
  router.show();
}

function askForKey(error) {
  who.hidden = true;
  router.forget();
  document.querySelector("dialog")?.close();
  document.title = "Sign in · modiste";
  fill(main, signInPage(api, enter, error));
}

async function signOut() {
  await api.signOut();
  become(null);
  askForKey();
}

who.addEventListener("click", () =>
  chooseShopper(api, {
    choose: (user) => {
      become(user);
      enter();
    },
    signOut,
  }),
);
document.querySelector(".skip").addEventListener("click", () => main.focus());
addEventListener("hashchange", () => {
  document.querySelector("dialog")?.close();
  if (location.hash.startsWith("#token=")) start();
  else if (!who.hidden) router.show({ focus: true });
});
start();
