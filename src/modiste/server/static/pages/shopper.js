// The dialog for choosing whose eyes to see the shop through.

import { button, field, iconButton } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { load, problem, waiting } from "../lib/states.js";

const LISTED = 6;

export function chooseShopper(api, { choose, signOut }) {
  const found = h("div"),
    trouble = h("div");
  const pick = (user) => {
    dialog.close();
    choose(user);
  };
  const row = ({ user, events }) =>
    h(
      "li",
      {},
      h(
        "button",
        { type: "button", onclick: () => pick(user) },
        h("span", {}, user),
        h("span.faint", {}, counted(events, "event")),
      ),
    );
  const search = (words) =>
    load(
      found,
      async () => {
        const { shoppers } = await api.shoppers({ search: words, k: LISTED });
        if (shoppers.length) return h("ul.shoppers", {}, shoppers.map(row));
        return h(
          "p.faint",
          {},
          words ? "No shopper has that id or email." : "The shop has no shoppers yet. Import its orders.",
        );
      },
      waiting(),
    );

  const dialog = h(
    "dialog",
    { "aria-label": "Browse as", onclose: () => dialog.remove() },
    h(
      "div.stack",
      {},
      h(
        "header",
        {},
        h("h2", {}, "Browse as"),
        iconButton("close", "Close", () => dialog.close()),
      ),
      field(
        "A shopper's id or email",
        h("input", { type: "search", autofocus: true, maxlength: 500, oninput: ({ target }) => search(target.value) }),
      ),
      found,
      trouble,
      h(
        "footer",
        {},
        button("A new visitor", () => pick(null)),
        h(
          "button.link",
          { type: "button", onclick: () => signOut().catch((error) => fill(trouble, problem(error))) },
          "Sign out",
        ),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  search("");
}
