// Builds elements. Strings only ever become text nodes, which is how crawled text stays text.

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

/** `h("td.number", ...)`; a plain object after the name holds attributes. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  return filled(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Changes only what differs, so that a refresh spares the reader's selection, scrolling and focus. */
export function show(id, ...children) {
  const holder = byId(id);
  const focused = holder.contains(document.activeElement) && document.activeElement;
  const target = focused && focused.getAttribute("href");
  patchChildren(holder, filled(holder.cloneNode(), {}, children));
  // Rows may have moved, and the focus belongs to the link rather than to its place.
  if (target && document.activeElement.getAttribute("href") !== target) {
    [...holder.querySelectorAll("a")].find((link) => link.getAttribute("href") === target)?.focus({ preventScroll: true });
  }
}

function patchChildren(old, fresh) {
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  for (const extra of olds.slice(freshes.length)) extra.remove();
  freshes.forEach((child, at) => (olds[at] ? patch(olds[at], child) : old.append(child)));
}

function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName || old.nodeType === Node.TEXT_NODE) return old.replaceWith(fresh);
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (name === "style") old.style.cssText = value; // the Content-Security-Policy forbids it as an attribute
    else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patchChildren(old, fresh);
}

/** A crawled URL is a link only if it is one of the web's. */
export const webLink = (name, url, text) => h(name, { href: /^https?:\/\//i.test(url) && url, rel: "noreferrer", target: "_blank" }, text);

export const nothing = (text) => h("p.nothing", text);

/** A heading that starts with ">" is of a column of numbers. */
export function table(headings, rows) {
  const kind = (column) => (headings[column].startsWith(">") ? ".number" : "");
  const name = (column) => headings[column].replace(/^>/, "");
  return h(
    "table",
    h("thead", h("tr", headings.map((_, column) => h(`th${kind(column)}`, name(column))))),
    h("tbody", rows.map((cells) => h("tr", cells.map((cell, column) => h(`td${kind(column)}`, { "data-heading": name(column) }, cell))))),
  );
}

/** Each part is a class and its share of the whole. */
export function bar(...parts) {
  const pieces = parts.map(([kind, share]) => {
    const piece = h(`span.${kind}`);
    piece.style.width = `${(100 * (share || 0)).toFixed(1)}%`;
    return piece;
  });
  return h("span.bar", pieces);
}

const MOST_ROWS = 2000; // as in parameters.py

/** Doubles the count that the address has under `name`; see place.js. */
export function moreButton(name, shown, total) {
  if (shown >= total) return null;
  if (shown >= MOST_ROWS) return nothing("Only the first ones are listed. A download or an export has them all.");
  return h("button.more", { "data-more": name, value: Math.min(2 * shown, MOST_ROWS) }, "Show more");
}

export const showOptions = (id, all, values) => show(id, h("option", { value: "" }, all), values.map((value) => h("option", { value }, value)));
