// How a price, its change and the stock look in every view.

import { h } from "./dom.js";
import { availability, counted, facts, number, price } from "./words.js";

const ON_SALE = ["InStock", "LimitedAvailability", "OnlineOnly", "InStoreOnly", "MadeToOrder"];

export const stock = (offer) =>
  offer.gone ? h("span.tag.bad", "gone") : h(ON_SALE.includes(offer.availability) ? "span.good" : "span.warn", availability(offer.availability));

export const rating = (product) =>
  facts(product.rating != null && `★ ${number(product.rating, 1)}`, product.review_count != null && counted(product.review_count, "review"));

/** There is no percentage where the currency has changed. */
export const percentTag = (percent) =>
  percent != null && h(percent < 0 ? "span.tag.good" : "span.tag.bad", `${percent < 0 ? "−" : "+"}${number(Math.abs(percent), 1)}%`);

export const oldPrice = (change) => price({ price: change.old_price, currency: change.old_currency });

export const priceMove = (product) => product.old_price != null && [product.repriced_variant && "a variant ", "was ", oldPrice(product), " ", percentTag(product.percent)];
