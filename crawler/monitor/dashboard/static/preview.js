// A shop's preview: its size, the estimates, and a table in which each cell is a button.

import { byId, h, nothing, show, table } from "./dom.js";
import { doubtMark, fieldName } from "./offers.js";
import { availability, capitalised, counted, duration, facts, price } from "./words.js";

const FIELDS = ["name", "price", "list_price", "currency", "availability", "brand", "sku", "rating", "review_count"];
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

export const heading = (field) => (field === "sku" ? "SKU" : FIELDS.includes(field) ? capitalised(fieldName(field)) : field);

// A column may have any name, even "constructor".
const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : null);

export function cellText(product, field) {
  const value = own(Object.hasOwn(product.extra, field) ? product.extra : product, field);
  if (value == null) return "–";
  if (field === "price" || field === "list_price") return price({ price: value });
  return field === "availability" ? availability(value) : typeof value === "object" ? JSON.stringify(value) : String(value);
}

function estimate({ requests, seconds }, { bound }) {
  return `${bound === "at least" ? "at least" : "about"} ${counted(requests, "request")}, ${seconds < 60 ? "under a minute" : duration(seconds)}`;
}

/** `taught` has the fields that the user has corrected or added. */
export function showPreview({ shop, platform, size, estimates, products, reviews, notes }, taught) {
  const bound = size.bound === "exactly" ? "" : `${size.bound} `;
  show("preview-heading", facts(shop, platform, products.length > 0 && `${bound}${counted(size.products, "product")}`));
  show(
    "preview-facts",
    products.length > 0 && [h("p", h("b", "Everything: "), estimate(estimates.crawl, size)), h("p", h("b", "Prices only: "), estimate(estimates.only_prices, size))],
    notes.map((note) => h("p.warn.wraps", `Note: ${note}.`)),
    !products.length && nothing("No product was found. Try the address of a search or a category."),
  );
  byId("new-start").hidden = byId("preview-sample").hidden = !products.length;
  showProducts(products, taught);
  show(
    "preview-doubts",
    products.map((product) => Object.entries(product.doubts).map(([field, reason]) => h("p.warn.wraps", `The ${fieldName(field)} of “${product.name ?? product.url}” may be wrong: ${reason}.`))),
  );
  byId("preview-reviews").hidden = !reviews.length;
  show("preview-reviews", h("h2", "A few reviews"), reviews.map(review));
}

function showProducts(products, taught) {
  const extra = products.flatMap((product) => Object.keys(product.extra));
  const fields = [...new Set([...FIELDS.slice(0, 2), ...extra, ...FIELDS, ...taught.filter(Boolean)])];
  const cell = (product, row, field, column) =>
    h(
      taught.includes(field) ? "button.cell.taught" : "button.cell",
      { "data-field": field, value: String(row), tabindex: row || column ? -1 : 0, "aria-haspopup": "dialog" },
      h("bdi", cellText(product, field)),
      doubtMark(own(product.doubts, field)),
    );
  // A heading that starts with ">" would be read as that of a column of numbers.
  const headings = fields.map((field) => heading(field).replace(/^>/, " >"));
  show("preview-products", table(headings, products.map((product, row) => fields.map((field, column) => cell(product, row, field, column)))));
}

const review = ({ rating, title, author, published, body }) =>
  h("article.review", h("b", { dir: "auto" }, title), h("small", facts(rating != null && `★ ${rating}`, author, published?.slice(0, 10))), body && h("p.prose", { dir: "auto" }, body));

// The table is one stop for Tab, and the arrow keys move within it.
byId("preview-products").addEventListener("keydown", (event) => {
  const [cell, step] = [event.target.closest("td"), STEPS[event.key]];
  if (!cell || !step) return;
  event.preventDefault();
  cell.closest("tbody").rows[cell.parentNode.sectionRowIndex + step[0]]?.cells[cell.cellIndex + step[1]]?.firstChild.focus();
});

byId("preview-products").addEventListener("focusin", ({ currentTarget, target }) => {
  for (const button of target.matches("button") ? currentTarget.querySelectorAll("button") : []) button.tabIndex = button === target ? 0 : -1;
});
