"""Rules files, which override single guesses with CSS, XPath or JMESPath."""

from crawler.extract.rules.file import parse
from crawler.extract.rules.overrides import Rules

__all__ = ["Rules", "parse"]
