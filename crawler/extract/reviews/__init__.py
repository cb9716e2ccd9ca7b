"""The reviews on a page. The ways to more of them are in `crawler.extract.sources`."""

from crawler.extract.reviews.comments import find_comments

__all__ = ["find_comments"]
