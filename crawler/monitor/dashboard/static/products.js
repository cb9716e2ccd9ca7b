// The list of a job's products. It loads nothing from a shop, not even a picture.

import { byId, h, moreButton, nothing, show, showOptions } from "./dom.js";
import { extraFields, fieldName, priceMove, rating, statedPrice, stock } from "./offers.js";
import { aboutPeriod, whyUnknown } from "./period.js";
import { controls, linkTo, place } from "./place.js";
import { showProduct } from "./product.js";
import { liveQuery } from "./server.js";
import { counted, facts, number } from "./words.js";

const BY_CHANGE = ["cheaper", "dearer", "gone"]; // the filters that compare runs

const readControls = controls("product-controls");
const renew = liveQuery("products", showList, (message) => {
  show("product-period");
  show("product-count");
  show("product-list", nothing(message));
});

export function showProducts(job) {
  readControls();
  const { q, sort, only, shop, lowest, highest, since, rows } = place();
  renew({ job, q, sort, only, shop, lowest, highest, since, rows });
  showProduct(job);
}

function doubted({ doubts }) {
  const fields = Object.keys(doubts).map(fieldName);
  return fields.length > 0 && h("small.warn", `In doubt: ${fields.join(", ")}`);
}

const ownFields = (product) => h("small.clipped", facts(...extraFields(product).map(([name, value]) => `${name}: ${value}`)));

function showList({ products, matching, total, shops, period }) {
  showOptions("product-shop", "Every shop", shops);
  readControls();
  byId("product-shop").hidden = shops.length < 2 && !place().shop;
  const row = (product) =>
    h(
      "a.listed",
      { href: linkTo({ ...place(), url: product.url, reviews: "" }), "aria-current": product.url === place().url },
      h("div", h("b", { dir: "auto" }, product.name ?? product.url), h("small", facts(shops.length > 1 && product.shop, product.brand, rating(product))), ownFields(product), doubted(product)),
      h(product.gone ? "div.number.dim" : "div.number", statedPrice(product), h("small", stock(product))),
      h("small.move", priceMove(product)),
    );
  const comparesRuns = BY_CHANGE.includes(place().only);
  const whyEmpty = !total ? "This job has stored no product yet." : (comparesRuns && whyUnknown(period)) || "No product matches.";
  show("product-period", comparesRuns && aboutPeriod(period));
  show("product-count", matching === total ? counted(total, "product") : `${number(matching)} of ${counted(total, "product")}`);
  show(
    "product-list",
    products.length ? products.map(row) : nothing(whyEmpty),
    moreButton("rows", products.length, matching),
  );
}

// The rest of the list lies between a product and its details, so the focus jumps there and back.
byId("product-list").addEventListener("click", ({ target }) => target.closest(".listed") && byId("details").focus({ preventScroll: true }));
byId("details").addEventListener("keydown", ({ key }) => key === "Escape" && byId("product-list").querySelector("[aria-current]")?.focus());
