// A page's address is in the fragment: #/outfits?text=wedding

export function address(path, options = {}) {
  const pairs = Object.entries(options).flatMap(([name, values]) =>
    [values]
      .flat()
      .filter(Boolean)
      .map((value) => [name, value]),
  );
  return `#/${path}${pairs.length ? "?" : ""}${new URLSearchParams(pairs)}`;
}

export const itemAddress = ({ item_id }) => address("shop/item", { id: item_id });

export function currentAddress() {
  const [, path = "", query] = location.hash.match(/^#\/([^?]*)\??(.*)/) ?? [];
  return { path: path || "shop", query: new URLSearchParams(query) };
}

/** Keeps the address in step with a page that redraws itself, unless the user left it while it loaded. */
export function replaceAddress(path, options) {
  if (currentAddress().path === path) history.replaceState(history.state, "", address(path, options));
}
