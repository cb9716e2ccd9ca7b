// Each product's price in every shop, beside the user's own: the table of the `compare` command.

import { byId, h, moreButton, nothing, show, table, webLink } from "./dom.js";
import { controls, place } from "./place.js";
import { liveQuery } from "./server.js";
import { counted, facts, number, price } from "./words.js";

const TONES = { dearer: "bad", cheaper: "good", equal: "calm" };

const readControls = controls("comparison-controls");
const renew = liveQuery("comparison", showTable, (message) => {
  show("comparison-count");
  show("comparison-verdict");
  show("comparison-table", nothing(message));
  showChoices([]);
});

// The choices for `ours` come with the first answer, so until then only the address has it.
export const showComparison = (job) => renew({ job, ...readControls(), ours: place().ours, rows: place().rows });

function showChoices(choices) {
  const chosen = place().ours ?? "";
  const options = [...new Set([...choices, chosen])].filter(Boolean).map((value) => h("option", { value }, `Our price: ${value}`));
  show("comparison-ours", h("option", { value: "" }, "Our price: by its heading"), options);
  byId("comparison-ours").value = chosen;
}

function offerCell(offer, product) {
  const tone = offer.undercuts ? "a.tag.bad" : offer.is_cheapest && !product.position ? "a.tag.good" : "a.plain";
  const rank = offer.is_cheapest && (product.position ? "cheapest rival" : "cheapest");
  return [webLink(tone, offer.url, price(offer)), h("small", facts(rank, ...offer.notes))];
}

const amountCell = (amount) => amount.price != null && [price(amount), h("small", amount.percent != null && `${amount.percent}%`)];

const positionCell = ({ position, gap }) =>
  position && [h(`span.tag.${TONES[position]}`, position), h("small", position !== "equal" && `by ${price(gap)} (${gap.percent}%)`)];

function row(product, shops, hasOurPrices) {
  const offers = shops.map(({ shop }) => product.prices.find((offer) => offer.shop === shop));
  const about = facts(...product.cells, product.matched_by && `matched by ${product.matched_by}`);
  return [
    [h("b.wraps", { dir: "auto" }, product.name ?? "Unnamed product"), h("small", about), h("small.warn", facts(...product.notes))],
    ...(hasOurPrices ? [amountCell(product.ours), positionCell(product)] : []),
    ...offers.map((offer) => offer && offerCell(offer, product)),
    amountCell(product.spread),
  ];
}

function whyEmpty(shopCount) {
  if (place().q) return "No product matches.";
  if (shopCount < 2) return "There is only one shop so far. Crawl another into the same database, and their prices appear here side by side.";
  return "No two shops share a GTIN, or a brand and MPN. The command `match` finds your products by their names.";
}

function showTable({ products, shops, matching, alone, verdict, undecided, may_be_ours: choices, shop_count: shopCount }) {
  showChoices(choices);
  show("comparison-count", `${counted(matching, "product")} in ${counted(shopCount, "shop")} `, alone > 0 && h("small", `and ${number(alone)} that only one shop has`));
  show(
    "comparison-verdict",
    verdict && matching > 0 && h("p", h("b", verdict)),
    undecided.length > 0 && h("p.notice.warn", `Our price could be ${undecided.join(" or ")}. Choose it above.`),
  );
  const headings = ["Product", ...(verdict ? [">Our price", ">We are"] : []), ...shops.map(({ name }) => `>${name}`), ">Spread"];
  show(
    "comparison-table",
    products.length ? table(headings, products.map((product) => row(product, shops, Boolean(verdict)))) : nothing(whyEmpty(shopCount)),
    moreButton("rows", products.length, matching),
  );
}
