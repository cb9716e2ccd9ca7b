// One product: its facts, variants, past prices and reviews.

import { priceChart } from "./charts.js";
import { byId, h, moreButton, nothing, show, table, webLink } from "./dom.js";
import { extraFields, fieldName, rating, statedPrice, stock } from "./offers.js";
import { place } from "./place.js";
import { liveQuery } from "./server.js";
import { counted, date, facts, number } from "./words.js";

const renew = liveQuery("product", showDetails, blank);
let shownUrl;

export function showProduct(job) {
  const { url, reviews } = place();
  renew(url && { job, url, reviews });
  if (!url) blank("Choose a product to see its prices and reviews.");
}

function blank(text) {
  shownUrl = undefined;
  show("product", nothing(text));
  show("reviews");
}

function showDetails({ product, prices, variant_prices: variantPrices, reviews, reviews_stored: stored }) {
  const variants = product.offers.map((offer) => [offer.name ?? offer.sku, statedPrice(offer), stock(offer)]);
  show(
    "product",
    h("h1", { dir: "auto" }, product.name ?? "Unnamed product"),
    webLink("a.wraps", product.url, product.url),
    h("p.offer", h("strong", product.price == null ? "No price" : statedPrice(product)), stock(product)),
    Object.entries(product.doubts).map(([field, reason]) => h("div.notice.warn", `The ${fieldName(field)} may be wrong: ${reason}.`)),
    h("p.dim", facts(product.brand, product.sku, product.seller && `sold by ${product.seller}`, rating(product), `read ${date(product.fetched_at)}`)),
    extraFields(product).length > 0 && h("div.scroll.wraps", table(["Your field", "Value"], extraFields(product))),
    product.description && h("p.prose", { dir: "auto" }, product.description),
    variants.length > 1 && h("div.scroll.stacks", table(["Variant", ">Price", ">Stock"], variants)),
    h("h3", "Price"),
    history(product, prices, variantPrices.length > 0),
    variantPrices.length > 0 && variantHistory(variantPrices),
  );
  show("reviews", h("h3", `${counted(stored, "review")} stored`), reviews.map(review), moreButton("reviews", reviews.length, stored));
  if (product.url !== shownUrl) byId("product").firstChild.scrollIntoView({ block: "nearest" });
  shownUrl = product.url;
}

const pastPrice = (row) => [
  [date(row.seen_at), row.reread.length > 0 && h("small", "read by other rules; the shop may not have changed it"), h("small.warn", row.price_doubt)],
  row.price == null ? "no price" : statedPrice(row),
  stock(row),
];

function variantHistory(prices) {
  const rows = prices.toReversed().map((row) => [row.name ?? row.variant, ...pastPrice(row)]);
  return h("div.scroll.stacks", { id: "variant-prices" }, table(["Variant", "Since", ">Price", ">Stock"], rows));
}

/** A chart for each currency, the latest first, and then every row. */
function history(product, prices, haveVariantsMoved) {
  const priced = prices.filter((row) => row.price != null).reverse();
  if (!priced.length) return h("p.dim", "No price has been seen.");
  if (prices.length === 1) {
    const since = date(prices[0].seen_at);
    return h("p.dim", haveVariantsMoved ? `The price above has stood since ${since}, but these variants have been repriced.` : `Unchanged since ${since}.`);
  }
  const currencies = [...new Set(priced.map((row) => row.currency))];
  const rows = prices.toReversed().map(pastPrice);
  return [
    product.price == null && h("p", "The price was withdrawn. The last one was ", statedPrice(priced[0]), "."),
    currencies.map((currency) => [
      currencies.length > 1 && h("small", currency ? `In ${currency}` : "With no currency"),
      priceChart(prices, currency, product.fetched_at, byId("product").clientWidth),
    ]),
    h("div.scroll.stacks", { id: "past-prices" }, table(["Since", ">Price", ">Stock"], rows)),
  ];
}

function review({ rating: stars, title, author, published, verified, variant, helpful, body, reply }) {
  const full = Math.max(0, Math.min(5, Math.round(stars)));
  return h(
    "article.review",
    stars != null && h("span.stars", { title: `${stars} of 5` }, "★".repeat(full) + "☆".repeat(5 - full)),
    h("b", { dir: "auto" }, title),
    h("small", facts(author, published?.slice(0, 10), verified && "verified", variant, helpful > 0 && `${number(helpful)} found it helpful`)),
    body && h("p.prose", { dir: "auto" }, body),
    reply && h("blockquote.prose", { dir: "auto" }, reply),
  );
}
