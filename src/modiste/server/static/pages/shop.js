// Browse what is recommended, or search by words or a photo.

import { itemAddress, replaceAddress } from "../addresses.js";
import { form, iconButton, removableChip, select } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { acceptFiles, choosePhoto, preview } from "../lib/files.js";
import { icon } from "../lib/icons.js";
import { nameOf, photoOf } from "../parts/card.js";
import { Picks } from "../parts/picks.js";
import { forYou, remember, see, visit } from "../visit.js";
import { opening } from "./layout.js";

const PAGE_SIZE = 30;
const TRAIL_SHOWN = 5;
const SHELVES = {
  "": "Everything",
  outer: "Outerwear",
  top: "Tops",
  bottom: "Bottoms",
  "one-piece": "One-pieces",
  shoes: "Shoes",
  bag: "Bags",
  accessory: "Accessories",
};

export default function shopPage(api, query) {
  const asked = {
    text: query.get("text"),
    slot: query.get("slot") ?? "",
    category: query.get("category"),
    photo: null,
  };
  const searching = () => Boolean(asked.text || asked.photo);
  let past = [],
    shownFor;

  const like = (pick) =>
    !searching() &&
    iconButton("heart", `More like ${nameOf(pick)}`, () => {
      see(pick);
      update();
    });
  const picks = new Picks(api, { link: itemAddress, extra: like, paged: true, placeholders: 12 });
  const words = h("input", {
    type: "search",
    name: "text",
    value: asked.text,
    maxlength: 2000,
    placeholder: "Search by words, or drop a photo",
    "aria-label": "Search",
  });
  const search = form(
    "form.search",
    ({ text }) => update({ text }),
    icon("search"),
    words,
    iconButton("camera", "Search by photo", () => choosePhoto((photo) => update({ photo }))),
  );
  search.role = "search";
  const head = opening("For you", " ", search),
    shelves = h("div.tabs"),
    trail = h("div.trail");
  const categories = select([["", "Any category"]], "", {
    "aria-label": "Category",
    onchange: () => update({ category: categories.value, slot: "" }),
  });

  function update(changes) {
    const { text, photo, slot, category } = Object.assign(asked, changes);
    replaceAddress("shop", { text, slot, category });
    fill(head.querySelector("h1"), searching() ? "Search" : "For you");
    fill(head.querySelector("h1 + p"), subtitle());
    fill(
      shelves,
      Object.entries(SHELVES).map(([value, label]) =>
        h(
          "button",
          {
            type: "button",
            "aria-current": (value === slot && !category) || null,
            "data-key": label,
            onclick: () => update({ slot: value, category: null }),
          },
          label,
        ),
      ),
    );
    categories.value = category ?? "";
    drawTrail();
    shownFor = visit.trail;
    const question = searching() ? { text, photo } : { ...forYou(), reasons: true };
    const ask = searching() ? api.similar : recommend;
    picks.show((cursor) => ask({ ...question, slot, category, k: PAGE_SIZE, cursor }));
  }

  /** For a stranger, the note only repeats the subtitle. */
  async function recommend(question) {
    const answer = await api.recommend(question);
    return answer.items.length && !question.user && !question.seen.length ? { ...answer, note: null } : answer;
  }

  function subtitle() {
    if (searching())
      return asked.photo ? "The pieces that look most like your photo." : "The pieces that best answer your words.";
    if (visit.user) return `From what ${visit.user} has bought and looked at.`;
    return visit.trail.length
      ? "From what you have looked at."
      : "Open a piece, or tap its heart, and watch this page change.";
  }

  function drawTrail() {
    const { text, photo } = asked;
    const thumbnails = (items) =>
      items.map((item) =>
        h(
          "a",
          { href: itemAddress(item), title: nameOf(item), "aria-label": nameOf(item) },
          photoOf(api, item, { size: 160 }),
        ),
      );
    if (searching()) {
      fill(
        trail,
        text && removableChip(text, () => update({ text: (words.value = "") })),
        photo && [h("span.photo", {}, preview(photo)), removableChip(photo.name, () => update({ photo: null }))],
      );
    } else if (visit.trail.length) {
      const forget = h(
        "button.link",
        {
          type: "button",
          onclick: () => {
            remember({ trail: [] });
            update();
          },
        },
        "Forget",
      );
      fill(trail, h("span.eyebrow", {}, "Seen"), thumbnails(visit.trail.slice(-TRAIL_SHOWN)), forget);
    } else {
      fill(trail, past.length > 0 && [h("span.eyebrow", {}, "Lately"), thumbnails(past)]);
    }
  }

  // The page works without these two, and whatever stops them stops the list as well, which then says why.
  api.categories().then(
    (answer) => {
      const names = answer.categories.map(({ name }) => name).sort((a, b) => a.localeCompare(b));
      categories.append(...names.map((name) => h("option", { value: name, selected: name === asked.category }, name)));
    },
    () => categories.remove(),
  );
  if (visit.user) {
    api.history({ user: visit.user, k: 4 * TRAIL_SHOWN }).then(({ events }) => {
      past = [...new Map(events.map(({ product }) => [product.item_id, product])).values()].slice(0, TRAIL_SHOWN);
      drawTrail();
    }, drawTrail);
  }

  function onreturn() {
    if (searching() || shownFor === visit.trail) return;
    update();
    scrollTo(0, 0);
  }

  update();
  const page = h(
    "div.page",
    { onreturn },
    head,
    h("div.shelf", {}, h("div.filters", {}, shelves, categories), trail),
    picks,
  );
  return acceptFiles(page, ([photo]) => update({ photo }));
}
