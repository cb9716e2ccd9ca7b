from crawler.extract.page_numbers import page_number

__all__ = ["page_number"]
