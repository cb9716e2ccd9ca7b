// What the job found changed: the list of the `changes` command.

import { byId, h, moreButton, nothing, show, table } from "./dom.js";
import { doubtMark, oldPrice, percentTag, stock } from "./offers.js";
import { aboutPeriod, whyUnknown } from "./period.js";
import { controls, linkTo, place } from "./place.js";
import { liveQuery } from "./server.js";
import { facts, number, price } from "./words.js";

const HAD_A_PRICE = ["repriced", "unpriced"];

const readControls = controls("change-controls");
const renew = liveQuery("changes", showList, (message) => {
  show("period");
  show("change-list", h("section.card", nothing(message)));
});
const renewReviews = liveQuery("new-reviews", showReviews, (message) => show("new-review-list", nothing(message)));

export function showChanges(job) {
  const { since, min_drop: minDrop } = readControls();
  renew({ job, since, min_drop: minDrop, rows: place().rows });
  renewReviews(byId("new-reviews").open && { job, since, rows: place().rows });
}

const productLink = ({ url, name, shop, variant, variant_name: variantName }) => [
  h("a.wraps", { href: linkTo({ job: place().job, view: "products", since: place().since, url }), dir: "auto" }, name ?? url),
  h("small", facts(variantName ?? variant, shop)),
];

function section({ kind, label, count, changes }) {
  const hadPrice = HAD_A_PRICE.includes(kind);
  const row = (change) => {
    const mark = doubtMark(change.doubt); // of a move, it may concern either price
    const terms = hadPrice
      ? [oldPrice(change), price(change), [percentTag(change.percent, change.doubt), mark]]
      : [[price(change), mark], stock({ ...change, gone: kind === "vanished" })];
    return [[productLink(change), change.doubt && h("small.warn", `Doubtful: ${change.doubt}.`)], ...terms];
  };
  const headings = ["Product", ...(hadPrice ? [">Was", ">Now", ">Change"] : kind === "new" ? [">First price", ">Stock then"] : [">Price", ">Stock"])];
  return h("section.card.stacks", { id: `changes-${kind}` }, h("h2", label, h("small", number(count))), table(headings, changes.map(row)), moreButton("rows", changes.length, count));
}

function showList({ period, sections }) {
  const found = sections.filter(({ count }) => count);
  show("period", aboutPeriod(period));
  show("change-list", found.length ? found.map(section) : h("section.card", nothing(whyUnknown(period) ?? "No change was found.")));
}

function showReviews({ products, count }) {
  const rows = products.map((product) => [productLink(product), number(product.reviews)]);
  show("new-review-list", count ? [table(["Product", ">New reviews"], rows), moreButton("rows", rows.length, count)] : nothing("No product that was known before has a new review."));
}

byId("new-reviews").addEventListener("toggle", () => showChanges(place().job));
