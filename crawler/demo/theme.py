"""The pages of the styles that the server draws: schema, plain and german."""

from decimal import Decimal
from html import escape

from crawler.demo import layout, navigation, snippets, structured_data
from crawler.demo.catalogue import Catalogue
from crawler.demo.generate import Article, Variant, brand_path
from crawler.demo.language import ENGLISH, GERMAN
from crawler.demo.options import CURRENCIES
from crawler.demo.paging import Paging
from crawler.demo.words import BRANDS, CATEGORY

_POPULAR = 4
_SHIPPING = Decimal("4.90")


class Theme:
    """Each method returns a whole page. `origin` is the scheme and host that the visitor used."""

    def __init__(self, catalogue: Catalogue) -> None:
        options = catalogue.options
        self.catalogue = catalogue
        self.say = (GERMAN if options.style == "german" else ENGLISH).with_sign(
            CURRENCIES[catalogue.currency][0]
        )
        self.departments = navigation.department_links(options.padding)
        self._marked_up = options.style == "schema"
        self._header = layout.header(self.say, self.departments).encode()
        self._footer = layout.footer(self.say).encode()

    def home(self, origin: str) -> bytes:
        say = self.say
        popular = [self.catalogue.article(number) for number in self.catalogue.listed[:_POPULAR]]
        main = f"""<section class="hero"><h1>{say("Phones that last")}</h1>
<a class="button" href="/search">{say("All phones")}</a></section>
<h2>{say("Popular this week")}</h2>
{snippets.grid(say, popular, "home")}"""
        return self._page(say("Home"), f"{origin}/", main)

    def listing(self, origin: str, title: str, paging: Paging) -> bytes:
        say = self.say
        articles = [self.catalogue.article(number) for number in paging.shown]
        results = snippets.grid(say, articles, "search")
        main = f"""<h1>{escape(title)}</h1>
<p class="result-count">{snippets.counted(say, len(paging.everything), "product")}</p>
{results if articles else f"<p>{say('Nothing matches your search.')}</p>"}
{snippets.pager(say, paging)}"""
        return self._page(title, origin + paging.url(paging.page), main, self._next_link(paging))

    def product(self, origin: str, article: Article, chosen: Variant | None) -> bytes:
        say = self.say
        article = article.showing(chosen) if chosen else article
        product = self.catalogue.product(origin, article.number)
        reviews = self.catalogue.featured_reviews(article)
        name = escape(article.name)
        gallery = "".join(f'<img src="{image}" alt="{name}">' for image in article.images)
        see_all = (
            f'<a class="button button--quiet" href="{article.path}/reviews">{say("See all reviews")}</a>'
        )
        codes = "".join(
            f"<dt>{say(label)}</dt><dd>{code}</dd>\n"
            for label, code in (("EAN", article.gtin), ("MPN", article.mpn))
            if code
        )
        specs = "".join(f"<tr><th>{label}</th><td>{text}</td></tr>" for label, text in article.specs.items())
        main = f"""<nav class="breadcrumbs"><a href="/">{say("Home")}</a> ›
<a href="/search">{CATEGORY}</a> ›
<a href="{brand_path(BRANDS.index(article.brand))}">{article.brand}</a> › <span>{name}</span></nav>
<div class="product">
<div class="product__gallery">{gallery}</div>
<div class="product__info">
<h1 class="product__title">{name}</h1>
{snippets.rating_summary(say, article, "#reviews")}
{snippets.price(say, article)}
<p class="product__note">{say("Incl. VAT, plus {} shipping").format(say.price(_SHIPPING))}</p>
<p class="stock">{say.availability[article.availability]}</p>
<form class="product__form" action="/cart" method="get">{self._variants(article, chosen)}
<button{" disabled" if article.availability == "OutOfStock" else ""}>{say("Add to cart")}</button></form>
<dl class="product__facts">
<dt>{say("Brand")}</dt><dd>{escape(article.brand)}</dd>
<dt>{say("SKU")}</dt><dd>{article.sku}</dd>
{codes}<dt>{say("Sold by")}</dt><dd>{escape(article.seller)}</dd>
</dl>
<h2>{say("Description")}</h2>
<div class="product__description"><p>{escape(article.description)}</p></div>
<h2>{say("Specifications")}</h2>
<table class="product__specs">{specs}</table>
</div>
</div>
<section class="reviews" id="reviews"><h2>{say("Customer reviews")}</h2>
{"".join(snippets.review(say, review) for review in reviews)}{see_all if reviews else ""}
</section>
<section class="related"><h2>{say("You may also like")}</h2>
{snippets.grid(say, self.catalogue.related(article.number), "related")}
</section>"""
        head = structured_data.product_head(product, reviews) if self._marked_up else ""
        return self._page(article.name, product.url, main, head)

    def reviews(self, origin: str, article: Article, paging: Paging) -> bytes:
        say = self.say
        draw, scope, name = snippets.review, "", escape(article.name)
        if self._marked_up:
            draw = snippets.microdata_review
            scope = ' itemscope itemtype="https://schema.org/Product"'
            name = f'<span itemprop="name">{name}</span>'
        main = f"""<nav class="breadcrumbs"><a href="{article.path}">‹ {say("Back to the product")}</a></nav>
<section class="reviews" id="reviews"{scope}>
<h1>{say("Reviews of {}").format(name)}</h1>
{snippets.rating_summary(say, article, "#reviews")}
{"".join(draw(say, review) for review in self.catalogue.reviews(article, paging.shown))}
{snippets.pager(say, paging)}
</section>"""
        title = say("Reviews of {}").format(article.name)
        return self._page(title, origin + paging.url(paging.page), main, self._next_link(paging))

    def notice(self, url: str, heading: str) -> bytes:
        """A page with nothing to sell, such as the returns policy."""
        title = self.say(heading)
        text = self.say("A generated shop. Nothing here is for sale.")
        return self._page(title, url, f"<h1>{escape(title)}</h1>\n<p>{text}</p>")

    def _page(self, title: str, canonical: str, main: str, head: str = "") -> bytes:
        content = f"\n<main>\n{main}\n</main>\n".encode()
        return layout.document(self.say, title, canonical, head, self._header, content, self._footer)

    def _next_link(self, paging: Paging) -> str:
        if self._marked_up and paging.next_url:
            return f'<link rel="next" href="{escape(paging.next_url)}">'
        return ""

    def _variants(self, article: Article, chosen: Variant | None) -> str:
        say = self.say
        choices = "".join(
            f'<option value="{each.sku}"{" selected" * (each == chosen)}>{each.name}'
            f" – {say.price(each.price)} – {say.availability[each.availability]}</option>\n"
            for each in article.variants
        )
        return choices and f'<select name="variant" aria-label="{say("Variant")}">\n{choices}</select>'
