// Each product's price in every shop: the table of the `compare` command.

import { h, moreButton, nothing, show, table, webLink } from "./dom.js";
import { controls, place } from "./place.js";
import { liveQuery } from "./server.js";
import { counted, facts, number, price } from "./words.js";

const CELLS_SHOWN = 3; // of a watch list's row

const readControls = controls("comparison-controls");
const renew = liveQuery("comparison", showTable, (message) => {
  show("comparison-count");
  show("comparison-table", nothing(message));
});

export const showComparison = (job) => renew({ job, ...readControls(), rows: place().rows });

function row(product, shops) {
  const cell = (offer) =>
    offer && [webLink(offer.is_cheapest ? "a.tag.good" : "a.plain", offer.url, price(offer)), h("small", facts(offer.is_cheapest && "cheapest", ...offer.notes))];
  const { spread } = product;
  return [
    [h("b.wraps", { dir: "auto" }, product.name ?? "Unnamed product"), h("small", facts(...product.cells.slice(0, CELLS_SHOWN), product.matched_by && `matched by ${product.matched_by}`))],
    ...shops.map((shop) => cell(product.prices.find((offer) => offer.shop === shop))),
    spread.price != null && [price(spread), h("small", spread.percent != null && `${spread.percent}%`)],
  ];
}

function whyEmpty(shopCount) {
  if (place().q) return "No product matches.";
  if (shopCount < 2) return "There is only one shop so far. Crawl another into the same database, and their prices appear here side by side.";
  return "No two shops share a GTIN, or a brand and MPN. A watch list can match products by its rows.";
}

function showTable({ products, shops, matching, alone, shop_count: shopCount }) {
  show("comparison-count", `${counted(matching, "product")} in ${counted(shopCount, "shop")} `, alone > 0 && h("small", `and ${number(alone)} that only one shop has`));
  const headings = ["Product", ...shops.map((shop) => `>${shop}`), ">Spread"];
  show(
    "comparison-table",
    products.length ? table(headings, products.map((product) => row(product, shops))) : nothing(whyEmpty(shopCount)),
    moreButton("rows", products.length, matching),
  );
}
