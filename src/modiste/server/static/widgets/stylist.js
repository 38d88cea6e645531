import { Chat } from "../parts/chat.js";
import { api } from "./api.js";
import { lookForSale } from "./buying.js";
import { visitor } from "./visitor.js";
import { Widget } from "./widget.js";

const GREETING = "Tell me where you are going, and I will put a few looks together.";
const OPENERS = "My first day at work|A summer wedding|Something for a rainy weekend";

/** The thread alone scrolls, and never the shop's page. */
const reveal = (turn) => turn.parentNode.scrollTo({ top: turn.offsetTop });

export class Stylist extends Widget {
  heading = "Ask the stylist";

  async content() {
    const chat = new Chat(api, {
      greeting: this.getAttribute("greeting") ?? GREETING,
      openers: (this.getAttribute("openers") ?? OPENERS).split("|").filter(Boolean),
      look: lookForSale,
      photos: false,
      reveal,
    });
    chat.addEventListener("conversation", ({ detail }) => visitor.remember(detail));
    await api.arrive();
    await chat.open({ ...visitor.conversation });
    return chat;
  }
}
