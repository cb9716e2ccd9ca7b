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

/** Leaves alone what has not changed, so that a refresh spares the reader's selection and focus. */
export function show(id, ...children) {
  const holder = byId(id);
  const fresh = filled(holder.cloneNode(), {}, children);
  if (!fresh.isEqualNode(holder)) holder.replaceChildren(...fresh.childNodes);
}

export const nothing = (text) => h("p.nothing", text);

/** A heading that starts with ">" is of a column of numbers. */
export function table(headings, rows) {
  const kind = (column) => (headings[column].startsWith(">") ? ".number" : "");
  return h(
    "table",
    h("thead", h("tr", headings.map((text, column) => h(`th${kind(column)}`, text.replace(">", ""))))),
    h("tbody", rows.map((cells) => h("tr", cells.map((cell, column) => h(`td${kind(column)}`, cell))))),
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

export function whenTyped(id, listener) {
  let timer;
  byId(id).addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(listener, 200);
  });
}
