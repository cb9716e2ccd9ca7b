// The list of a job's products. It loads nothing from a shop, not even a picture.

import { byId, h, moreButton, nothing, show, showOptions } from "./dom.js";
import { priceMove, rating, stock } from "./offers.js";
import { controls, linkTo, place } from "./place.js";
import { showProduct } from "./product.js";
import { liveQuery } from "./server.js";
import { counted, facts, number, price } from "./words.js";

const readControls = controls("product-controls");
const renew = liveQuery("products", showList, (message) => {
  show("product-count");
  show("product-list", nothing(message));
});

export function showProducts(job) {
  readControls();
  const { q, sort, only, shop, lowest, highest, since, rows } = place();
  renew({ job, q, sort, only, shop, lowest, highest, since, rows });
  showProduct(job);
}

function showList({ products, matching, total, shops }) {
  showOptions("product-shop", "Every shop", shops);
  readControls();
  byId("product-shop").hidden = shops.length < 2 && !place().shop;
  const row = (product) =>
    h(
      "a.listed",
      { href: linkTo({ ...place(), url: product.url, reviews: "" }), "aria-current": product.url === place().url },
      h("div", h("b", { dir: "auto" }, product.name ?? product.url), h("small", facts(shops.length > 1 && product.shop, product.brand, rating(product)))),
      h(product.gone ? "div.number.dim" : "div.number", price(product), h("small", priceMove(product)), h("small", stock(product))),
    );
  show("product-count", matching === total ? counted(total, "product") : `${number(matching)} of ${counted(total, "product")}`);
  show(
    "product-list",
    products.length ? products.map(row) : nothing(total ? "No product matches." : "This job has stored no product yet."),
    moreButton("rows", products.length, matching),
  );
}
