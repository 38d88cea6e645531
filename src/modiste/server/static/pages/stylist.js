import { itemAddress } from "../addresses.js";
import { button } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { failure } from "../lib/states.js";
import { Chat } from "../parts/chat.js";
import { Look } from "../parts/look.js";
import { remember, visit } from "../visit.js";
import { opening } from "./layout.js";

const OPENERS = [
  "Something for a rainy date",
  "My first day at work, no heels",
  "A summer wedding, nothing black",
  "주말 나들이에 입을 편한 옷",
];

export default function stylistPage(api) {
  const head = opening(
    "Stylist",
    "Say where you are going, in English or Korean, or show a photo.",
    button("Start again", () => open(null), { "data-key": "again" }),
  );
  const page = h("div.page.stylist");

  function open(earlier) {
    const chat = new Chat(api, {
      look: (outfit, title) => new Look(api, { link: itemAddress }).show(outfit, { title }),
      reveal: (turn, how) => turn.scrollIntoView(how),
      openers: OPENERS,
    });
    chat.addEventListener("conversation", ({ detail }) => page.contains(chat) && remember({ chat: detail }));
    chat.open({ user: visit.user, ...earlier }).catch((error) => chat.replaceWith(failure(error, () => open(earlier))));
    return fill(page, head, chat);
  }

  return open(visit.chat);
}
