// Every element is made here. Strings become text nodes, so no data is ever parsed as HTML.

const present = (child) => child != null && child !== false && child !== "";
const nodes = (children) => children.flat(Infinity).filter(present);

function dress(element, classes, attributes, children) {
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

/** h("a.button", { href, onclick }, "Text"). Children may be nested in arrays, and absent ones are skipped. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElement(tag), classes, attributes, children);
}

export function svg(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, attributes, children);
}

/** Replaces an element's children. If the focus was among them, it goes to the newcomer with the same `data-key`. */
export function fill(element, ...children) {
  const focused = element.getRootNode().activeElement;
  const hadFocus = focused !== element && element.contains(focused);
  element.replaceChildren(...nodes(children));
  if (hadFocus) {
    const heir = [...element.querySelectorAll("[data-key]")].find((child) => child.dataset.key === focused.dataset.key);
    if (!heir) element.tabIndex = -1;
    (heir ?? element).focus({ preventScroll: true });
  }
  return element;
}
