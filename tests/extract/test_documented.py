"""The functions that docs/extraction.md names, from the places where it says they are."""

from crawler.extract import Document, finish, paging, read, search_form, sitemaps

URL = "https://shop.example/products/kettle"


def test_a_read_page_is_finished_apart():
    html = """<script type="application/ld+json">
      {"@type": "Product", "name": "Kettle", "description": "<p>Boils <b>fast</b></p>",
       "offers": {"price": "40"}}
    </script><h1>Kettle</h1>"""
    assert finish.finish(read(Document(html, URL)).product).description == "Boils fast"


def test_the_next_page_and_the_search():
    html = """<form action="/search"><input type="search" name="q"></form>
      <a rel="next" href="/all?page=2">Next</a>"""
    document = Document(html, "https://shop.example/all")
    assert paging.next_url(document) == "https://shop.example/all?page=2"
    assert search_form.search_url(document, "tea") == "https://shop.example/search?q=tea"


def test_a_sitemap():
    body = f"<urlset><url><loc>{URL}</loc></url></urlset>".encode()
    assert list(sitemaps.read_sitemap(body, "https://shop.example/sitemap.xml").product_urls) == [URL]
