// What went wrong, and how complete the stored data is.

import { bar, h, nothing, show } from "./dom.js";
import { fieldName } from "./offers.js";
import { linkTo } from "./place.js";
import { counted, number, percent } from "./words.js";

const URLS_SHOWN = 2;

function causes(grouped, outcome) {
  return Object.entries(grouped).map(([reason, { pages, urls }]) =>
    h(
      "div.cause",
      h(`span.count.${outcome === "failed" ? "bad" : "dim"}`, `${number(pages)} ${outcome}`),
      h("div", h("b", reason), urls.slice(0, URLS_SHOWN).map((url) => h("code", url))),
    ),
  );
}

export function showFailures(status) {
  const grouped = Object.values(status.failure_causes).reduce((sum, cause) => sum + cause.pages, 0);
  const refused = status.store.rejected && { "The database refused them": { pages: status.store.rejected, urls: [] } };
  const rows = [
    ...causes(status.failure_causes, "failed"),
    ...(grouped < status.failed ? [h("p.dim", `These are the first ${number(grouped)} of ${number(status.failed)} failures.`)] : []),
    ...causes(refused || {}, "failed"),
    ...causes(status.skip_reasons, "skipped"),
  ];
  show("failures", rows.length ? rows : nothing("Nothing has failed or been skipped."));
}

export const asksForNoReviews = (stored) => stored.products > 0 && stored.without_reviews === stored.products;

export function showCompleteness({ job, state, stored }, products, condition) {
  if (stored?.pages && !stored.products) {
    return show("completeness", nothing(`${number(stored.broken_pages)} of ${counted(stored.pages, "page")} answered with an error, or not at all.`));
  }
  if (!stored?.products) return show("completeness", nothing("No product has been stored in this run."));
  const short = stored.short.slice(0, 3).map(({ url, stored: have, declared }) =>
    h("a.short", { href: linkTo({ job, view: "products", url }) }, h("code", url), `${number(have)} of ${number(declared)}`),
  );
  const isLimited = asksForNoReviews(stored); // it may have left out fields too, and those are no gap
  show(
    "completeness",
    productShare(products, stored.products, state === "cancelled" || ["incomplete", "cut short"].includes(condition)),
    stored.declared > 0 && [
      h(
        "p",
        h("b", `${number(stored.stored_of_declared)} of ${counted(stored.declared, "review")}`),
        " that these products declare are stored.",
        stored.short_products > 0 && h("span.dim", ` ${counted(stored.short_products, "product")} short${state === "finished" ? "" : " so far"}.`),
      ),
      bar(["comments", stored.stored_of_declared / stored.declared]),
      state === "finished" && short,
    ],
    stored.doubts.length > 0 && [h("h3", "In doubt"), stored.doubts.map((each) => doubt(job, each))],
    fill("Product fields", Object.entries(stored.product_fill).filter(([, share]) => share || !isLimited)),
    stored.comments > 0 && !isLimited && fill("Review fields", Object.entries(stored.comment_fill)),
  );
}

function productShare({ stored, declared, is_rough: isRough }, count, hasGaps) {
  if (!declared) return h("p", h("b", counted(count, "product")), " stored, with no declared total to check against.", hasGaps && h("span.warn", " There may be more."));
  const share = `${number(stored)} of ${isRough ? "about " : ""}${counted(declared, "product")}`;
  return [h("p", h("b", share), " that the results declare are stored."), bar(["product", Math.min(1, stored / declared)])];
}

const doubt = (job, { field, products, url, reason }) =>
  h("p.wraps", h("b.warn", `The ${fieldName(field)} of ${counted(products, "product")}`), ", ", h("a", { href: linkTo({ job, view: "products", url }) }, "such as this one"), `: ${reason}.`);

function fill(heading, shares) {
  const chip = ([field, share]) =>
    h(`span.tag.${share === 1 ? "good" : share ? "calm" : "dim"}`, `${field} ${percent(share, 1)}`);
  return [h("h3", heading), h("div.tags", shares.map(chip))];
}
