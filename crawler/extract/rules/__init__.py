"""Rules files, which override single guesses with CSS, XPath or JMESPath, and say how to get into a shop."""

from crawler.extract.rules.file import parse, parse_file
from crawler.extract.rules.overrides import Rules

__all__ = ["Rules", "parse", "parse_file"]
