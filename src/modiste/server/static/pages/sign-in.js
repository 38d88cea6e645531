import { field, form } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { problem } from "../lib/states.js";

export function signInPage(api, enter, error) {
  const trouble = h("div", {}, error && problem(error));
  return form(
    "form.sign-in.stack",
    (values) => api.signIn({ key: values.key }).then(enter, (refusal) => fill(trouble, problem(refusal))),
    h("h1", {}, "Sign in"),
    h("p.faint", {}, "Open the link that ", h("code", {}, "modiste serve"), " printed, or paste an admin key."),
    field("Key", h("input", { type: "password", name: "key", required: true, autocomplete: "current-password" })),
    trouble,
    h("button.button.solid", {}, "Sign in"),
  );
}
