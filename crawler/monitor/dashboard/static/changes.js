// What the job found changed: the list of the `changes` command.

import { byId, h, moreButton, nothing, show, table } from "./dom.js";
import { oldPrice, percentTag, stock } from "./offers.js";
import { controls, linkTo, place } from "./place.js";
import { liveQuery } from "./server.js";
import { date, facts, number, price } from "./words.js";

const SEARCHES_NAMED = 5;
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

function compared({ start_url: url, latest, earlier }, _, searches) {
  const runs = earlier ? `The run of ${date(latest)}, against that of ${date(earlier)}.` : `The run of ${date(latest)} has no earlier one to be compared with.`;
  return h("p.dim.wraps", searches.length > 1 && url && `${url}: `, runs);
}

function section({ kind, label, count, changes }) {
  const hadPrice = HAD_A_PRICE.includes(kind);
  const row = (change) => [productLink(change), ...(hadPrice ? [oldPrice(change), price(change), percentTag(change.percent)] : [price(change), stock({ ...change, gone: kind === "vanished" })])];
  const headings = ["Product", ...(hadPrice ? [">Was", ">Now", ">Change"] : [">Price", ">Stock"])];
  return h("section.card.stacks", { id: `changes-${kind}` }, h("h2", label, h("small", number(count))), table(headings, changes.map(row)), moreButton("rows", changes.length, count));
}

function showList({ searches, troubles, sections, has_evidence: hasEvidence, vanished_unknown: vanishedUnknown }) {
  const found = sections.filter(({ count }) => count);
  const none = !searches.length ? "The job has had no run in that time." : hasEvidence ? "No change was found." : "These runs cannot tell what has changed.";
  show(
    "period",
    searches.slice(-SEARCHES_NAMED).map(compared),
    searches.length > SEARCHES_NAMED && h("p.dim", `And ${number(searches.length - SEARCHES_NAMED)} more searches.`),
    vanishedUnknown && h("p.dim", `Whether products have vanished is unknown, since ${vanishedUnknown}.`),
    troubles.map(({ run, reason }) => h("div.notice.warn", `The run of ${date(run)} may have missed changes: ${reason}.`)),
  );
  show("change-list", found.length ? found.map(section) : h("section.card", nothing(none)));
}

function showReviews({ products, count }) {
  const rows = products.map((product) => [productLink(product), number(product.reviews)]);
  show("new-review-list", count ? [table(["Product", ">New reviews"], rows), moreButton("rows", rows.length, count)] : nothing("No product that was known before has a new review."));
}

byId("new-reviews").addEventListener("toggle", () => showChanges(place().job));
