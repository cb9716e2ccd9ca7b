from crawler.items import ShopLayout
from crawler.store.forgetting import Selection, forget
from tests.store.samples import at, product
from tests.support.site import product_page

SAYS_THE_LAYOUT = """
from crawler.frontier.lease import page_lease
from crawler.items import ShopLayout
from crawler.store.writer import stream
from crawler.store.writer.known import HandOver

class Learner:
    @classmethod
    def from_crawler(cls, crawler):
        learner = cls()
        learner.hand_over = HandOver.of(crawler)
        return learner

    async def process_item(self, item):
        lease = page_lease()
        item.extra["layout"] = await self.hand_over.layout(lease.run, item.shop)
        lease.add_record(stream.encode(ShopLayout(shop=item.shop, layout=f"{item.extra['layout']}é")))
        return item
"""


def layouts(store):
    return {shop: layout for portion in store.stored_layouts() for shop, layout in portion.items()}


def test_a_shops_latest_layout_stays_until_its_last_product_is_forgotten(store):
    for job, shop, minute in (("a", "one.example", 2), ("b", "one.example", 1), ("b", "two.example", 1)):
        layout = ShopLayout(shop=shop, layout=job, learnt_at=at(minute))
        assert store.write(job, 1, [[product(url=f"https://{shop}/p"), layout]]) == []
    assert layouts(store) == {"one.example": "a", "two.example": "b"}
    forget(store, Selection(job="b"), dry_run=False)
    assert layouts(store) == {"one.example": "a"}
    assert forget(store, Selection(shop="one.example"), dry_run=False).rows["layouts"] == 1
    assert layouts(store) == {}


def test_any_later_run_is_handed_the_layout(cli, open_site):
    site = open_site({"/p/1": product_page("Kettle")})
    (cli.folder / "learner.py").write_text(SAYS_THE_LAYOUT)
    for job, layout in (("first", None), ("second", "Noneé")):
        cli.crawl(site.url + "/p/1", job=job, ITEM_PIPELINES='{"learner.Learner": 100}')
        assert [row["extra"] for row in cli.rows("products")] == [{"layout": layout}]
