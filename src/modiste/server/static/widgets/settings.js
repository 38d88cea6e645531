// What the page says on the script's own tag.

const script = document.currentScript;
const isWeb = (address) => /^https?:\/\//i.test(address);

export const settings = { ...script.dataset, server: new URL(".", script.src).href.replace(/\/$/, "") };

/** A piece's page in the shop. */
export function link({ item_id, item }) {
  if (!settings.link && isWeb(item.link)) return item.link;
  const names = { item_id, handle: item.handle ?? item_id };
  return (settings.link ?? "/products/{handle}").replace(/\{(handle|item_id)\}/g, (_, name) =>
    encodeURIComponent(names[name]),
  );
}

/** Where the catalog said that a piece's photo is. */
export const catalogPhoto = ({ item }) => (isWeb(item.image) ? item.image : null);
