// The outfit board: lock, swap, save and reject.

import { itemAddress, replaceAddress } from "../addresses.js";
import { button, iconButton, removableChip } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { empty, load, note, skeletons } from "../lib/states.js";
import { nameOf } from "../parts/card.js";
import { Look } from "../parts/look.js";
import { visit } from "../visit.js";
import { opening, toast } from "./layout.js";
import { briefForm, briefFrom, optionsOf } from "./outfit-brief.js";

const LOOKS = 3;
const MOST_PASSED = 200;
const MAIN_SLOTS = ["top", "bottom", "one-piece"];

const idsOf = (items) => items.map((item) => item.item_id);

export default (api, query) => new Board(api, query).page;

class Board {
  #api;
  #brief;
  #locked;
  #names = new Map();
  #passed = []; // main pieces that have had their turn, so that each new outfit is new
  #judged = { saved: 0, rejected: 0 };
  #looks = h("div");
  #locks = h("div.chips");
  #tally = h("p.tally");

  constructor(api, query) {
    this.#api = api;
    this.#brief = briefFrom(query);
    this.#locked = query.getAll("lock");
    const form = briefForm(this.#brief, (brief) => {
      this.#brief = brief;
      this.#restyle();
    });
    form.append(this.#locks);
    this.page = h(
      "div.page",
      {},
      opening(
        "Outfit board",
        "Lock what you like and swap the rest. What you save or reject teaches the next model.",
        this.#tally,
      ),
      form,
      this.#looks,
    );
    this.#restyle();
  }

  #options(exclude) {
    return { ...optionsOf(this.#brief), user: visit.user, exclude };
  }

  /** When nothing is left that has not been shown, it starts again. */
  async #fresh(k) {
    const ask = () => this.#api.outfits({ ...this.#options(this.#passed), items: this.#locked, k });
    let answer = await ask();
    if (!answer.outfits.length && this.#passed.length) {
      this.#passed = [];
      answer = await ask();
    }
    answer.outfits.forEach((outfit) => this.#pass(outfit));
    return answer;
  }

  #pass({ items }) {
    const main = items.filter((item) => MAIN_SLOTS.includes(item.slot));
    const free = (some) => idsOf(some).filter((id) => !this.#locked.includes(id));
    this.#passed = [...this.#passed, ...(free(main).length ? free(main) : free(items))].slice(-MOST_PASSED);
    for (const item of items) this.#names.set(item.item_id, nameOf(item));
  }

  /** `staying` is an outfit to leave in its place while the others change. */
  #restyle(staying) {
    this.#passed = [];
    if (staying) this.#pass(staying.outfit);
    replaceAddress("outfits", { ...this.#brief, lock: this.#locked });
    this.#deal(staying);
  }

  async #deal(staying) {
    await load(
      this.#looks,
      async () => {
        const answer = await this.#fresh(staying ? LOOKS - 1 : LOOKS);
        const outfits = staying ? answer.outfits.toSpliced(staying.place, 0, staying.outfit) : answer.outfits;
        if (!outfits.length) return empty("No outfit fits", answer.note);
        const looks = outfits.map((outfit, place) =>
          this.#hang(new Look(this.#api, { link: itemAddress }), outfit, place),
        );
        return [
          note(answer.note),
          h("div.looks", {}, looks),
          h(
            "div.more",
            {},
            button("Show me others", () => this.#others(), { "data-key": "others" }),
          ),
        ];
      },
      skeletons("div.looks", LOOKS),
    );
    const chips = this.#locked.map((id) => removableChip(this.#names.get(id) ?? id, () => this.#toggle(id)));
    fill(this.#locks, chips.length > 0 && h("span.eyebrow", {}, "Locked"), chips);
  }

  async #others() {
    await this.#deal();
    this.#looks.scrollIntoView({ block: "start" });
  }

  /** `swapped` are the pieces that were taken out of this outfit, and do not come back. */
  #hang(look, outfit, place, swapped = []) {
    const key = (name) => ({ "data-key": `${place} ${name}` });
    const controls = (item) => {
      const locked = this.#locked.includes(item.item_id);
      const swap = () => this.#busy(look, () => this.#swap(look, outfit, place, item, swapped));
      return [
        iconButton("lock", `Lock ${nameOf(item)}`, () => this.#toggle(item.item_id, { outfit, place }), {
          "aria-pressed": locked,
          ...key(`lock ${item.item_id}`),
        }),
        iconButton("swap", `Swap ${nameOf(item)}`, swap, { disabled: locked, ...key(`swap ${item.slot}`) }),
      ];
    };
    const verdict = (label, good) =>
      button(label, () => this.#busy(look, () => this.#judge(look, outfit, place, good)), key(label));
    return look.show(outfit, {
      title: `Look ${place + 1}`,
      locked: this.#locked,
      controls,
      actions: [verdict("Save", true), verdict("Reject", false)],
    });
  }

  #toggle(id, staying) {
    this.#locked = this.#locked.includes(id) ? this.#locked.filter((other) => other !== id) : [...this.#locked, id];
    this.#restyle(staying);
  }

  async #swap(look, outfit, place, item, swapped) {
    const answer = await this.#api.swap({
      ...this.#options(swapped),
      items: idsOf(outfit.items),
      item: item.item_id,
      k: 1,
    });
    if (!answer.outfits.length) return toast(answer.note);
    this.#pass(answer.outfits[0]);
    this.#hang(look, answer.outfits[0], place, [...swapped, item.item_id]);
  }

  async #judge(look, outfit, place, good) {
    await this.#api.judge({ items: idsOf(outfit.items), good });
    this.#judged[good ? "saved" : "rejected"] += 1;
    fill(this.#tally, `${this.#judged.saved} saved, ${this.#judged.rejected} rejected`);
    toast(`${good ? "Saved" : "Rejected"}. The next training learns from it.`);
    const [next] = (await this.#fresh(1)).outfits;
    if (next) this.#hang(look, next, place);
  }

  /** One change at a time to a look, so that a double click cannot judge its successor unseen. */
  async #busy(look, work) {
    if (look.ariaBusy) return;
    look.ariaBusy = true;
    await work().catch((error) => toast(error.message));
    look.ariaBusy = null;
  }
}
