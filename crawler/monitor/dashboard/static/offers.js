// How a price, its change and the stock look in every view.

import { h } from "./dom.js";
import { availability, counted, facts, number, price } from "./words.js";

const ON_SALE = ["InStock", "LimitedAvailability", "OnlineOnly", "InStoreOnly", "MadeToOrder"];

/** The mark of a value that may be wrong. A product's page gives the reason in full. */
export const doubtMark = (reason) => (reason ? h("span.tag.warn.doubt", { title: reason }, "doubtful") : null);

/** A price that may be wrong never stands without its mark. */
export const statedPrice = (offer) => [price(offer), offer.price != null && doubtMark(offer.price_doubt)];

export const fieldName = (field) => (field === "offers" ? "variants" : field.replaceAll("_", " "));

/** The names and values of a product's own fields, such as a taught delivery time. */
export const extraFields = ({ extra }) =>
  Object.entries(extra)
    .filter(([, value]) => value != null)
    .map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);

export const stock = (offer) =>
  offer.gone ? h("span.tag.bad", "gone") : h(ON_SALE.includes(offer.availability) ? "span.good" : "span.warn", availability(offer.availability));

export const rating = (product) =>
  facts(product.rating != null && `★ ${number(product.rating, 1)}`, product.review_count != null && counted(product.review_count, "review"));

/** There is no percentage where the currency has changed. One below a tenth shows its first digit. */
export const percentTag = (percent, doubt) =>
  percent != null && h(`span.tag.${doubt ? "dim" : percent < 0 ? "good" : "bad"}`, `${percent < 0 ? "−" : "+"}${Math.abs(percent).toLocaleString("en", { minimumFractionDigits: 1, maximumFractionDigits: 20 })}%`);

export const oldPrice = (change) => price({ price: change.old_price, currency: change.old_currency });

/** A variant's move names both its prices, since neither need be the product's. */
export function priceMove(product) {
  if (product.old_price == null) return null;
  const { repriced_variant: variant, new_price: amount, new_currency: currency, move_doubt: doubt } = product;
  const prices = variant ? [h("bdi", variant), `: ${oldPrice(product)} → ${price({ price: amount, currency })}`] : `was ${oldPrice(product)}`;
  return [prices, " ", percentTag(product.percent, doubt), doubtMark(doubt)];
}
