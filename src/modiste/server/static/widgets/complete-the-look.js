import { h } from "../lib/dom.js";
import { api } from "./api.js";
import { lookForSale } from "./buying.js";
import { Widget } from "./widget.js";

export class CompleteTheLook extends Widget {
  heading = "Complete the look";

  async content() {
    const answer = await api.looks(this.product);
    const looks = answer.outfits.map((outfit, place) => lookForSale(outfit, `Look ${place + 1}`, answer));
    return looks.length > 0 && h("div.looks", {}, looks);
  }
}
