from crawler.extract.reviews.addresses import NOT_FOR_READING

__all__ = ["NOT_FOR_READING"]
