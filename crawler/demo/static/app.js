// Draws the shop's "app" style from its JSON. The server defines SITE in front of this file.

class Markup extends String {}

/** A template whose values are escaped, unless they are markup already. Arrays are joined. */
function html(strings, ...values) {
  const text = (value) => {
    if (value instanceof Markup) return value;
    if (Array.isArray(value)) return value.map(text).join("");
    if (value === null || value === false) return "";
    return String(value).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  };
  return new Markup(strings.reduce((all, string, index) => all + text(values[index - 1]) + string));
}

async function load(path) {
  const response = await fetch(`/api${path}`);
  if (!response.ok) throw new Error(response.status === 404 ? "Page not found" : "Something went wrong");
  return response.json();
}

const money = (amount, currency) => Number(amount).toLocaleString("en-US", { style: "currency", currency });
const day = (iso) => new Date(iso).toLocaleDateString("en-US", { dateStyle: "long", timeZone: "UTC" });
const counted = (count, noun) => `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;

const stars = (rating) => html`<span class="stars" role="img" aria-label="${rating} out of 5 stars"
  >${"★".repeat(Math.round(rating)).padEnd(5, "☆")}</span>`;

const ratingSummary = (item, href) => html`<div class="rating">
  ${item.rating && html`${stars(item.rating)} <span class="rating__value">${item.rating.toFixed(1)}</span>`}
  <a class="rating__count" href="${href}">${counted(item.reviewCount, "review")}</a></div>`;

const price = (item) => html`<div class="price">
  ${item.oldPrice && html`<del class="price__old">${money(item.oldPrice, item.currency)}</del>`}
  <span class="price__current">${money(item.price, item.currency)}</span></div>`;

function card(item) {
  const href = item.id % 3 ? item.path : `${item.path}?utm_source=app&utm_medium=grid`;
  return html`<li class="card">
    <a class="card__image" href="${href}"><img src="${item.images[0]}" alt="${item.name}" loading="lazy"></a>
    <h3 class="card__title"><a href="${href}">${item.name}</a></h3>
    ${ratingSummary(item, `${item.path}#reviews`)} ${price(item)}</li>`;
}

const review = (item) => html`<article class="review">
  <div class="review__head">${stars(item.rating)}
    ${item.title && html`<h3 class="review__title">${item.title}</h3>`}</div>
  <div class="review__meta"><span class="review__author">${item.author}</span>
    <span class="review__date">${day(item.published)}</span>
    ${item.verified && html`<span class="review__badge">Verified purchase</span>`}</div>
  <p class="review__body">${item.body}</p>
  ${item.reply &&
  html`<div class="review__reply"><strong>Reply from the shop</strong><p>${item.reply}</p></div>`}
</article>`;

const chosenSku = new URLSearchParams(location.search).get("variant");
const variant = (item) => html`<option value="${item.sku}" ${item.sku === chosenSku && "selected"}
  >${item.name} – ${money(item.price, item.currency)} – ${SITE.availability[item.availability]}</option>`;

function show(title, content) {
  document.title = `${title} | ${document.querySelector(".logo").textContent}`;
  document.querySelector("main").innerHTML = content;
}

async function showHome() {
  const { items } = await load("/search");
  show("Home", html`<section class="hero"><h1>Phones that last</h1>
    <a class="button" href="/search">All phones</a></section>
    <h2>Popular this week</h2><ul class="product-grid">${items.slice(0, 4).map(card)}</ul>`);
}

async function showListing() {
  let page = await load(location.pathname + location.search);
  show(page.title, html`<h1>${page.title}</h1><p class="result-count">${counted(page.total, "product")}</p>
    ${page.total === 0 && html`<p>Nothing matches your search.</p>`}
    <ul class="product-grid">${page.items.map(card)}</ul><div class="scroll-sentinel"></div>`);
  const sentinel = document.querySelector(".scroll-sentinel");
  const observer = new IntersectionObserver(async (entries) => {
    if (!entries.at(-1).isIntersecting || !page.next) return;
    observer.unobserve(sentinel);
    try {
      page = await load(page.next);
      document.querySelector(".product-grid").insertAdjacentHTML("beforeend", html`${page.items.map(card)}`);
    } catch {
      await new Promise((resume) => setTimeout(resume, 1000));
    }
    // Observing afresh fires again if the end of the list is still in view.
    observer.observe(sentinel);
  }, { rootMargin: "300px" });
  observer.observe(sentinel);
}

async function showProduct() {
  const path = location.pathname.replace(/\/reviews$/, "");
  let [item, reviews] = await Promise.all([load(path), load(`${path}/reviews`)]);
  const chosen = item.variants.find((each) => each.sku === chosenSku);
  if (chosen) {
    const { price, availability, gtin, mpn } = chosen;
    item = { ...item, oldPrice: price === item.price ? item.oldPrice : null, price, availability, gtin, mpn };
  }
  show(item.name, html`<nav class="breadcrumbs"><a href="/">Home</a> ›
      ${Object.entries(item.breadcrumbs).map(([name, href]) => html`<a href="${href}">${name}</a> › `)}
      <span>${item.name}</span></nav>
    <div class="product">
      <div class="product__gallery">${item.images.map((src) => html`<img src="${src}" alt="${item.name}">`)}</div>
      <div class="product__info">
        <h1 class="product__title">${item.name}</h1>
        ${ratingSummary(item, "#reviews")} ${price(item)}
        <p class="product__note">Incl. VAT, plus €4.90 shipping</p>
        <p class="stock">${SITE.availability[item.availability]}</p>
        <form class="product__form" action="/cart" method="get">
          ${item.variants.length > 0 &&
          html`<select name="variant" aria-label="Variant">${item.variants.map(variant)}</select>`}
          <button ${item.availability === "OutOfStock" && "disabled"}>Add to cart</button></form>
        <dl class="product__facts"><dt>Brand</dt><dd>${item.brand}</dd><dt>SKU</dt><dd>${item.sku}</dd>
          ${item.gtin && html`<dt>EAN</dt><dd>${item.gtin}</dd>`}
          ${item.mpn && html`<dt>MPN</dt><dd>${item.mpn}</dd>`}
          <dt>Sold by</dt><dd>${item.seller}</dd></dl>
        <h2>Description</h2><div class="product__description"><p>${item.description}</p></div>
        <h2>Specifications</h2><table class="product__specs">
          ${Object.entries(item.specs).map(([label, text]) => html`<tr><th>${label}</th><td>${text}</td></tr>`)}
        </table>
      </div>
    </div>
    <section class="reviews" id="reviews"><h2>Customer reviews</h2>
      <div class="reviews__list">${reviews.items.map(review)}</div>
      ${reviews.next && html`<button class="button--quiet reviews__more" type="button">Load more reviews</button>`}
    </section>
    <section class="related"><h2>You may also like</h2>
      <ul class="product-grid">${item.related.map(card)}</ul></section>`);
  const button = document.querySelector(".reviews__more");
  button?.addEventListener("click", async () => {
    button.disabled = true;
    try {
      reviews = await load(reviews.next);
      document.querySelector(".reviews__list").insertAdjacentHTML("beforeend", html`${reviews.items.map(review)}`);
      if (!reviews.next) button.remove();
    } finally {
      button.disabled = false;
    }
  });
}

function showNotice(title) {
  show(title, html`<h1>${title}</h1><p>A generated shop. Nothing here is for sale.</p>`);
}

async function route(path) {
  if (path === "/") return showHome();
  if (path === "/search" || path.startsWith("/brands/")) return showListing();
  if (path.startsWith("/products/")) return showProduct();
  const link = [...document.links].find((link) => link.pathname === path);
  return showNotice(link?.textContent ?? "Page not found");
}

document.getElementById("app").innerHTML = `${SITE.header}<main></main>${SITE.footer}`;
route(location.pathname).catch((error) => showNotice(error.message));
