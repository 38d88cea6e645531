// What a shop's pages load as /widgets.js. The server joins these modules into one script.

import { CompleteTheLook } from "./complete-the-look.js";
import { ForYou } from "./for-you.js";
import { Stylist } from "./stylist.js";

customElements.define("modiste-for-you", ForYou);
customElements.define("modiste-complete-the-look", CompleteTheLook);
customElements.define("modiste-stylist", Stylist);
