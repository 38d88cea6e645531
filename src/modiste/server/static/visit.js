// What this tab remembers. Clicks in the studio stay here, so browsing as a shopper never adds to their history.

const STORED_AS = "modiste-visit";
const TRAIL_LENGTH = 20;
const FRESH = { user: null, trail: [], chat: null };

export const visit = { ...FRESH, ...JSON.parse(sessionStorage.getItem(STORED_AS)) };

export function remember(changes) {
  sessionStorage.setItem(STORED_AS, JSON.stringify(Object.assign(visit, changes)));
}

export const become = (user) => remember({ ...FRESH, user });

export function see({ item_id, name, photo }) {
  const earlier = visit.trail.filter((item) => item.item_id !== item_id);
  remember({ trail: [...earlier, { item_id, name, photo }].slice(-TRAIL_LENGTH) });
}

export const forYou = () => ({ user: visit.user, seen: visit.trail.map((item) => item.item_id) });
