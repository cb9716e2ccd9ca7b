"""Each platform and widget: what its product page holds, and an endpoint with its paging and limits."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from html import escape


@dataclass(frozen=True)
class Review:
    number: int

    def __getattr__(self, name):
        number = self.number
        when = datetime(2023, 1, 1, 12, tzinfo=UTC) + timedelta(days=number)
        return {
            "id": 7000 + 3 * number,
            "author": f"Reviewer {number}",
            "stars": number % 5 + 1,
            "title": f"Title {number}",
            "body": f"Tea & cake, take {number}.",
            "html": f"<p>Tea &amp; cake, take {number}.</p>",
            "when": when,
            "iso": when.isoformat(),
            "epoch": int(when.timestamp() * 1000),
        }[name]


@dataclass(frozen=True)
class Vendor:
    page: str
    address: str  # the host and path of the endpoint
    answer: Callable  # (query, reviews) -> JSON or HTML; a KeyError is a 400
    requests: int  # for 137 reviews


def paged(reviews, page, size, most):
    size = min(int(size), most)
    return reviews[(int(page) - 1) * size :][:size]


def woocommerce(query, reviews):
    if int(query["per_page"]) > 100 or query["product_id"] != "58":
        raise KeyError
    return [
        {
            "id": r.id,
            "reviewer": r.author,
            "review": r.html,
            "rating": r.stars,
            "date_created_gmt": r.iso[:19],
        }
        for r in paged(reviews, query["page"], query["per_page"], 100)
    ]


def magento(query, reviews):
    size = int(query["limit"]) if query["limit"] in ("10", "20", "50") else 10
    last = -(-len(reviews) // size)
    page = min(int(query["p"]), last)
    criterion = """<div class="rating-summary item" itemprop=reviewRating itemscope>
        <span class="label rating-label">
        <span>{}</span></span><div class=rating-result><meta itemprop=bestRating content=100>
        <span style="width:{percent}%"><span itemprop=ratingValue>{percent}%</span></span></div></div>"""
    items = "".join(
        f"""<li class="item review-item" itemscope itemprop=review itemtype="http://schema.org/Review">
        <div class=review-title itemprop=name>{r.title}</div><div class=review-ratings>
        {criterion.format("Price", percent=20 * r.stars - 10 * (r.stars == 3))}
        {criterion.format("Quality", percent=20 * r.stars + 10 * (r.stars == 3))}</div>
        <div class=review-content itemprop=description>{escape(r.body)}</div><div class=review-details>
        <p class=review-author><span>Review by</span> <strong itemprop=author>{r.author}</strong></p>
        <time itemprop=datePublished datetime="{r.when:%d/%m/%y}">{r.when:%d/%m/%y}</time></div></li>"""
        for r in paged(reviews, page, size, 50)
    )
    pager = '<li class="item pages-item-next"><a href="?p=2">Next</a></li>' * (page < last)
    return (
        f'<ol class="items review-items">{items}</ol><ul>{pager}<a class="next jump" href="?p=6"></a></ul>'
        if items
        else ""
    )


def prestashop(query, reviews):
    comments = [
        {
            "id_product_comment": r.id,
            "title": r.title,
            "content": escape(r.body),
            "customer_name": r.author,
            "lastname": "Hidden",
            "date_add": f"{r.when:%d/%m/%Y %H:%M}",
            "grade": r.stars,
        }
        for r in paged(reviews, query["page"], 5, 5)
    ]
    return {"comments_nb": len(reviews), "comments_per_page": "5", "comments": comments}


def shopware(query, reviews):
    point = '<div class=product-review-point><div class="point-rating point-{}"><svg></svg></div></div>'
    items = "".join(
        f"""<div class=product-detail-review-item itemprop=review itemscope itemtype="https://schema.org/Review">
        <meta itemprop=datePublished content="{r.iso}"><div itemprop=author itemscope>
        <meta itemprop=name content="{r.author}"></div><div class=product-detail-review-item-points>
        <div class=product-review-rating>{point.format("full") * r.stars}
        {point.format("blank") * (5 - r.stars)}
        </div></div><p class=h5 itemprop=name>{r.title}</p>
        <p itemprop=description>{escape(r.body)}</p></div>"""
        for r in paged(reviews if query["parentId"] == "b2" else [], query["p"], 10, 10)
    )
    pages = "".join(f"<input type=radio name=p value={n + 1}>" for n in range(-(-len(reviews) // 10)))
    return (
        f"<div class=product-detail-review>{items}<form "
        f"class=product-detail-review-pagination-form>{pages}</form></div>"
    )


JUDGEME_DEPTH = 990


def judgeme_page(query, reviews):
    is_ours = (query["shop_domain"], query["platform"], query["product_id"]) == (
        "k.myshopify.com",
        "shopify",
        "58",
    )
    ordered = reviews[::-1] if query.get("sort_dir") == "asc" else reviews
    return paged(ordered[:JUDGEME_DEPTH], query["page"], query["per_page"], 30) if is_ours else []


def judgeme_html(query, reviews):
    items = (
        f"""<div class="jdgm-rev jdgm-divider-top" data-review-id=u{r.id} data-product-url=/products/kettle>
        <div class=jdgm-rev__header><div class=jdgm-rev__icon>R</div>
        <span class=jdgm-rev__rating data-score={r.stars}></span>
        <span class=jdgm-rev__timestamp data-content="{r.when:%Y-%m-%d %H:%M:%S} UTC"></span>
        <span class=jdgm-rev__author>{r.author}</span></div><div class=jdgm-rev__content>
        <b class=jdgm-rev__title>{r.title}</b><div class=jdgm-rev__body>{r.html}</div></div></div>"""
        for r in judgeme_page(query, reviews)
    )
    return {"html": "".join(items)}


def judgeme_records(query, reviews):
    rows = [
        {
            "uuid": f"u{r.id}",
            "rating": r.stars,
            "body_html": r.html,
            "reviewer_name": r.author,
            "created_at": r.iso,
        }
        for r in judgeme_page(query, reviews)
    ]
    return {"number_of_reviews": len(reviews), "reviews": rows}


def judgeme_languages(query, reviews):
    answer = {"number_of_reviews": len(reviews), "reviews": []}
    for name, own in (("primary", reviews[1::3] + reviews[2::3]), ("other", reviews[::3])):
        answer[f"{name}_language_reviews"] = judgeme_records({**query, "per_page": 10}, own)["reviews"]
        answer[f"{name}_language_pagination"] = {"per_page": 10, "total_pages": -(-len(own) // 10)}
    return answer


def yotpo(query, reviews):
    rows = [
        {
            "id": r.id,
            "score": r.stars,
            "content": escape(r.body),
            "created_at": r.iso,
            "user": {"display_name": r.author},
        }
        for r in paged(reviews, query["page"], query["per_page"], 50)  # fewer than were asked for
    ]
    totals = {"pagination": {"total": len(reviews)}, "bottomline": {"total_review": len(reviews) + 2}}
    return {"response": {"reviews": rows, **totals}}


def okendo(query, reviews):
    start = int(query.get("lastEvaluated", 0))
    end = start + min(int(query["limit"]), 100)
    rows = [
        {
            "reviewId": r.id,
            "rating": r.stars,
            "body": r.body,
            "dateCreated": r.iso,
            "reviewer": {"displayName": r.author},
        }
        for r in reviews[start:end]
    ]
    following = f"/stores/sub-1/products/shopify-58/reviews?limit=100&lastEvaluated={end}"
    return {"reviews": rows, **({"nextUrl": following} if end < len(reviews) else {})}


def stamped(query, reviews):
    shown = [
        r for r in reviews if r.stars >= int(query.get("minRating", 5)) and query["apiKey"] == "pubkey-1"
    ]
    rows = [
        {
            "id": r.id,
            "author": r.author,
            "reviewMessage": r.body,
            "reviewRating": r.stars,
            "dateCreated": r.iso,
        }
        for r in paged(shown, query["page"], query["take"], 100)
    ]
    return {"total": len(shown), "data": rows}


def powerreviews(query, reviews):
    start, size = int(query["paging.from"]), int(query["paging.size"])
    if size > 25 or start + size > 10_000 or query["apikey"] != "key-1":
        raise KeyError
    ordered = reviews[::-1] if query["sort"] == "Oldest" else reviews
    rows = [
        {
            "review_id": r.id,
            "details": {"nickname": r.author, "comments": r.body, "created_date": r.epoch},
            "metrics": {"rating": r.stars},
        }
        for r in ordered[start : start + size]
    ]
    return {"paging": {"total_results": len(reviews)}, "results": [{"reviews": rows}]}


PASSKEY = "ca" + "x1" * 12


def bazaarvoice(query, reviews):
    if int(query["Limit"]) > 100 or query["passkey"] != PASSKEY:
        return {"HasErrors": True, "Errors": [{"Code": "ERROR_PARAM_INVALID"}], "Results": []}
    rows = [
        {
            "Id": str(r.id),
            "ProductId": "k58",
            "Rating": 2 * r.stars,
            "RatingRange": 10,
            "ReviewText": r.body,
            "UserNickname": r.author,
            "SubmissionTime": r.iso,
        }
        for r in reviews
    ]
    rows = [{"Id": "1", "ProductId": "sibling", "Rating": 5}, *rows]
    return {"TotalResults": len(rows), "Results": rows[int(query["Offset"]) :][: int(query["Limit"])]}


SHOPIFY = '<script>Shopify.shop = "k.myshopify.com";</script>'
JUDGEME = SHOPIFY + "<div id=judgeme_product_reviews class=jdgm-review-widget data-id=58></div>"
VENDORS = {
    "woocommerce": Vendor(
        '<link rel="https://api.w.org/" href="https://shop.example/wp-json/">'
        '<body class="single-product postid-58">',
        "shop.example/wp-json/wc/store/v1/products/reviews",
        woocommerce,
        2,
    ),
    "magento": Vendor(
        r"""<div id=product-review-container></div><script type="text/x-magento-init">{"*": {
        "Magento_Review/js/process-reviews": {"productReviewUrl":
        "https\u003A\u002F\u002Fshop.example\u002Freview\u002Fproduct\u002FlistAjax\u002Fid\u002F58\u002F"}}}</script>""",
        "shop.example/review/product/listAjax/id/58/",
        magento,
        3,
    ),
    "prestashop": Vendor(
        "<div id=product-comments-list "
        'data-list-comments-url="/module/productcomments/ListComments?id_product=58">',
        "shop.example/module/productcomments/ListComments",
        prestashop,
        28,
    ),
    "shopware": Vendor(
        "<form class=product-detail-review-pagination-form "
        'action="/product/a1/reviews?parentId=b2" method=post>',
        "shop.example/product/a1/reviews",
        shopware,
        14,
    ),
    "judgeme html": Vendor(JUDGEME, "api.judge.me/reviews/reviews_for_widget", judgeme_html, 6),
    "judgeme records": Vendor(
        JUDGEME
        + '<div class=jdgm-paginate data-url="https://cache.judge.example/reviews/reviews_for_widget">',
        "cache.judge.example/reviews/reviews_for_widget",
        judgeme_records,
        5,
    ),
    "judgeme languages": Vendor(
        JUDGEME + '<div class=jdgm-paginate data-url="https://cdn.judge.me/reviews/reviews_for_widget">',
        "api.judge.me/reviews/reviews_for_widget",
        judgeme_languages,
        10,
    ),
    "yotpo": Vendor(
        """<script src="https://cdn-widgetsrepository.yotpo.com/v1/loader/loyalty-1"></script>
        <script src="https://cdn-widgetsrepository.yotpo.com/v1/loader/reviewsKey0123456789"></script>
        <div class=yotpo-widget-instance data-yotpo-product-id=K-58></div>""",
        "api-cdn.yotpo.com/v1/widget/reviewsKey0123456789/products/K-58/reviews.json",
        yotpo,
        3,
    ),
    "okendo": Vendor(
        """<script id=oke-reviews-settings type="application/json">{"subscriberId":"sub-1"}</script>
        <div data-oke-star-rating data-oke-reviews-product-id=shopify-9></div>
        <div data-oke-widget data-oke-reviews-product-id=shopify-58></div>""",
        "api.okendo.io/v1/stores/sub-1/products/shopify-58/reviews",
        okendo,
        2,
    ),
    "stamped": Vendor(
        SHOPIFY + "<script>StampedFn.init({ apiKey: 'pubkey-1' })</script>"
        "<div id=stamped-main-widget data-product-id=58>",
        "stamped.io/api/widget/reviews",
        stamped,
        2,
    ),
    "powerreviews": Vendor(
        """<script src="https://ui.powerreviews.com/stable/4.0/ui.js"></script><script>POWERREVIEWS.display.render({
        api_key: 'key-1', locale: 'en_GB', merchant_group_id: '5', merchant_id: '77',
        page_id: 'K58'})</script>""",
        "display.powerreviews.com/m/77/l/en_GB/product/K58/reviews",
        powerreviews,
        6,
    ),
    "powerreviews camel case": Vendor(
        """<div id=pr-reviewdisplay></div><script>pay = {merchantId: "9", apiKey: "secret"}</script>"""
        + " " * 3000
        + """<script>a = {"powerReviews": {"apiKey": "key-1", "merchantId": 77, "pageId": "K58"}}</script>""",
        "display.powerreviews.com/m/77/l/en_US/product/K58/reviews",
        powerreviews,
        6,
    ),
    "bazaarvoice": Vendor(
        f'<input name="bvPassKey" value="{PASSKEY}"><div data-bv-show=reviews data-bv-product-id=K58></div>',
        "api.bazaarvoice.com/data/reviews.json",
        bazaarvoice,
        2,
    ),
}
