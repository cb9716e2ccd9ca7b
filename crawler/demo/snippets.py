"""The pieces of HTML that several pages share."""

import html
from datetime import date
from functools import lru_cache

from crawler.demo.generate import Article, Review
from crawler.demo.language import Language
from crawler.demo.paging import Paging

# Reviews reuse a few thousand names, texts and days, and benchmarks share their cores with the shop.
escape = lru_cache(maxsize=8192)(html.escape)


@lru_cache(maxsize=4096)
def _days(say: Language, day: date) -> tuple[str, str]:
    return day.isoformat(), say.day(day)


def counted(say: Language, count: int, noun: str) -> str:
    return say(f"{{}} {noun}" if count == 1 else f"{{}} {noun}s").format(say.number(count))


@lru_cache(maxsize=256, typed=True)
def stars(say: Language, rating: float) -> str:
    full = int(rating + 0.5)
    label = say("{} out of 5 stars").format(say.number(rating))
    return f'<span class="stars" role="img" aria-label="{label}">{"★" * full}{"☆" * (5 - full)}</span>'


def rating_summary(say: Language, article: Article, href: str) -> str:
    score = ""
    if rating := article.rating:
        score = f'{stars(say, rating)} <span class="rating__value">{say.number(rating)}</span> '
    count = counted(say, article.review_count, "review")
    return f'<div class="rating">{score}<a class="rating__count" href="{href}">{count}</a></div>'


def price(say: Language, article: Article) -> str:
    old = f'<del class="price__old">{say.price(article.old_price)}</del> ' if article.old_price else ""
    return f'<div class="price">{old}<span class="price__current">{say.price(article.price)}</span></div>'


def grid(say: Language, articles: list[Article], source: str) -> str:
    return f'<ul class="product-grid">\n{"".join(_card(say, article, source) for article in articles)}</ul>'


def _card(say: Language, article: Article, source: str) -> str:
    href = article.path
    if article.number % 3 == 0:
        href += f"?utm_source={source}&amp;utm_medium=grid"
    name = escape(article.name)
    return f"""<li class="card">
<a class="card__image" href="{href}"><img src="{article.images[0]}" alt="{name}" loading="lazy"></a>
<h3 class="card__title"><a href="{href}">{name}</a></h3>
{rating_summary(say, article, f"{article.path}#reviews")}
{price(say, article)}
</li>
"""


def pager(say: Language, paging: Paging) -> str:
    if paging.last == 1:
        return ""
    here = paging.page
    parts = []
    if here > 1:
        parts.append(
            f'<a class="pagination__prev" href="{escape(paging.url(here - 1))}">‹ {say("Previous")}</a>'
        )
    previous = 0
    for page in sorted({1, paging.last, *range(max(1, here - 2), min(paging.last, here + 2) + 1)}):
        if page > previous + 1:
            parts.append("<span>…</span>")
        if page == here:
            parts.append(f'<span aria-current="page">{page}</span>')
        else:
            parts.append(f'<a href="{escape(paging.url(page))}">{page}</a>')
        previous = page
    if paging.next_url:
        parts.append(f'<a class="pagination__next" href="{escape(paging.next_url)}">{say("Next")} ›</a>')
    return f'<nav class="pagination">{" ".join(parts)}</nav>'


def review(say: Language, review: Review) -> str:
    title = f'<h3 class="review__title">{escape(review.title)}</h3>' if review.title else ""
    _, day = _days(say, review.published)
    return f"""<article class="review">
<div class="review__head">{stars(say, review.rating)} {title}</div>
<div class="review__meta"><span class="review__author">{escape(review.author)}</span>
<span class="review__date">{day}</span>{_badge(say, review)}</div>
<p class="review__body">{escape(review.body)}</p>
{_reply(say, review)}</article>
"""


def microdata_review(say: Language, review: Review) -> str:
    title = f'<h3 class="review__title" itemprop="name">{escape(review.title)}</h3>' if review.title else ""
    iso_day, day = _days(say, review.published)
    return f"""<article class="review" itemprop="review" itemscope itemtype="https://schema.org/Review">
<div class="review__head"><span itemprop="reviewRating" itemscope itemtype="https://schema.org/Rating">
<meta itemprop="ratingValue" content="{review.rating}"><meta itemprop="bestRating" content="5">
{stars(say, review.rating)}</span> {title}</div>
<div class="review__meta">
<span class="review__author" itemprop="author" itemscope itemtype="https://schema.org/Person">
<span itemprop="name">{escape(review.author)}</span></span>
<time class="review__date" itemprop="datePublished" datetime="{iso_day}">
{day}</time>{_badge(say, review)}</div>
<p class="review__body" itemprop="reviewBody">{escape(review.body)}</p>
{_reply(say, review)}</article>
"""


def _badge(say: Language, review: Review) -> str:
    return f' <span class="review__badge">{say("Verified purchase")}</span>' if review.verified else ""


def _reply(say: Language, review: Review) -> str:
    if not review.reply:
        return ""
    heading = say("Reply from the shop")
    return f'<div class="review__reply"><strong>{heading}</strong><p>{escape(review.reply)}</p></div>\n'
