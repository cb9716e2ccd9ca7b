// The product browser. It loads nothing from a shop, not even a picture.

import { priceChart } from "./charts.js";
import { byId, h, nothing, show, whenTyped } from "./dom.js";
import { latestOnly, linkTo } from "./server.js";
import * as words from "./words.js";

const askList = latestOnly();
const askProduct = latestOnly();
let job, url, after;
let listed = [];
let reviews = [];

export function showProducts(ofJob, ofUrl) {
  const [isNewJob, isNewUrl] = [ofJob !== job, ofUrl !== url];
  [job, url] = [ofJob, ofUrl];
  if (isNewJob || !(listed.length || byId("product-search").value)) search();
  else if (listed.length) showList();
  if (isNewJob || isNewUrl) open();
}

/** The next visit reads the database anew. */
export function leaveProducts() {
  job = undefined;
}

async function search(from = "") {
  try {
    const found = await askList("products", { job, q: byId("product-search").value, after: from });
    if (!found) return;
    listed = [...(from ? listed : []), ...found.products];
    after = found.after;
    showList();
  } catch (error) {
    [listed, after] = [[], null];
    showList(words.capitalised(error.message));
  }
}

function showList(trouble) {
  const row = (product) =>
    h(
      "a.listed",
      { href: linkTo({ job, view: "products", url: product.url }), "aria-current": product.url === url },
      h("div", h("b", product.name ?? product.url), h("small", facts(product.brand, rating(product)))),
      h("div.number", words.price(product), h("small", stock(product))),
    );
  const none = byId("product-search").value ? `No product matches${after ? " so far" : ""}.` : "This job has stored no product yet.";
  show("product-list", listed.length ? listed.map(row) : nothing(trouble ?? none));
  byId("more-products").hidden = !after;
}

async function open(skip = 0) {
  const blank = (text) => {
    show("product", nothing(text));
    show("reviews");
    byId("more-reviews").hidden = true;
  };
  if (!url) return blank("Choose a product to see its prices and reviews.");
  try {
    const details = await askProduct("product", { job, url, skip });
    if (!details || !url) return;
    reviews = [...(skip ? reviews : []), ...details.reviews];
    show("product", described(details));
    show("reviews", h("h3", `${words.counted(details.reviews_stored, "review")} stored`), reviews.map(review));
    byId("more-reviews").hidden = reviews.length >= details.reviews_stored;
    if (!skip) byId("product").firstChild.scrollIntoView({ block: "nearest" });
  } catch (error) {
    blank(words.capitalised(error.message));
  }
}

function described({ product, prices }) {
  const priced = prices.filter((row) => row.price != null && row.currency === product.currency);
  const link = { href: /^https?:\/\//i.test(product.url) && product.url, rel: "noreferrer", target: "_blank" };
  return [
    h("h1", product.name ?? "Unnamed product"),
    h("a.wraps", link, product.url),
    h("p.offer", h("strong", words.price(product)), stock(product)),
    h("p.dim", facts(product.brand, product.sku, product.seller && `sold by ${product.seller}`, rating(product))),
    product.description && h("p.prose", product.description),
    h("h3", "Price"),
    priced.length === 1 && h("p.dim", `Unchanged since ${words.moment(priced[0].seen_at)}.`),
    priced.length ? priceChart(priced, product.fetched_at, byId("product").clientWidth) : h("p.dim", "No price has been seen."),
  ];
}

function review({ rating: stars, title, author, published, verified, body, reply }) {
  const full = Math.max(0, Math.min(5, Math.round(stars)));
  return h(
    "article.review",
    stars != null && h("span.stars", { title: `${stars} of 5` }, "★".repeat(full) + "☆".repeat(5 - full)),
    h("b", title),
    h("small", facts(author, published?.slice(0, 10), verified && "verified")),
    body && h("p.prose", body),
    reply && h("blockquote.prose", reply),
  );
}

const facts = (...parts) => parts.filter(Boolean).join(" · ");

const rating = (product) =>
  facts(product.rating != null && `★ ${words.number(product.rating, 1)}`, product.review_count != null && words.counted(product.review_count, "review"));

const stock = (product) => h(product.availability === "InStock" ? "span.good" : "span.warn", words.availability(product.availability));

whenTyped("product-search", search);
byId("more-products").addEventListener("click", () => search(after));
byId("more-reviews").addEventListener("click", () => open(reviews.length));
