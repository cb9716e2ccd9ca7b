from crawler.extract import Document
from crawler.parsing.page_controls import review_openers


def test_the_browser_opens_the_reviews_and_never_sends_one():
    tab = '<a href="#opinions">Reviews (3)</a>'
    form = '<div><textarea></textarea><input type="button" value="Dispatch my review" onclick="go()"></div>'
    openers = review_openers(Document(f"<main>{tab}{form}</main>", "https://shop.example/p/1"))
    assert [each.text() for each in openers] == ["Reviews (3)"]
