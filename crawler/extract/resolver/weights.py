"""Every weight that decides a product's field. A candidate's score is the sum of its signals' weights.

`extract` prints the names. For scale, a plain amount under the heading scores 3.5, and markup 5.
"""

from typing import NamedTuple


class Signal(NamedTuple):
    name: str
    weight: float

    def times(self, factor: float) -> "Signal":
        return Signal(self.name, self.weight * factor)


ENOUGH = 2.0  # to be the field's value
SURE = 5.0  # a printed amount with this score can overrule markup
CREDIBLE = 1.0  # to count as agreeing with another candidate
AGREES = 2.0  # for each other kind of source that gives the same value
CLOSE = 0.9  # a value within this of the winner is a doubt
BEYOND_DOUBT = 20.0

SOURCES = {
    "rules": Signal("your rule", 1000),
    "catalogue": Signal("the platform's list", 100),
    "json-ld": Signal("the JSON-LD", 5),
    "microdata": Signal("the microdata", 4.99),
    "rdfa": Signal("the RDFa", 4.98),
    "opengraph": Signal("an OpenGraph tag", 4.2),
    "page": Signal("the page", 4),  # but a printed amount has only the signals below
    "state": Signal("a script's data", 3),
    "url": Signal("the address", 2.5),
    "meta": Signal("a tag in the head", 2.2),
    "shop": Signal("the shop's other pages", 2.1),
    "card": Signal("the listing's card", 1),
}

# By the shop's layout.
USUAL_SLOT = Signal("where the shop's pages have it", 3)
MISLEADING_SLOT = Signal("where the shop's pages have something else", -4)
UNUSUAL_SLOT = Signal("not where the shop's pages have it", -1.5)
CONSTANT_SLOT = Signal("the same on every page, while another place varies", -2.5)
THEME = Signal("the same under the shop's other products", -30)

# Variants.
CHOSEN_VARIANT = Signal("the variant that the address names", 40)
CHEAPEST_VARIANT = Signal("the cheapest variant on sale", 10)
ONE_VARIANT = Signal("one variant's", -0.5)
ANOTHER_VARIANT = Signal("another variant's", -30)
IN_A_MENU = Signal("in a menu of choices", -1.9)
MOST_VARIANTS = Signal("the longest list", 1)
PRICES_PRINTED = Signal("one of its prices is printed", 3)

# A declared price, against the printed ones.
PRINTED_TOO = Signal("printed too", 8)
NOTHING_LIKE_IT = Signal("no printed price compares with it", 8)
NOT_PRINTED = Signal("another is printed where the shop's pages have it", -1)
OUTDATED = Signal("the price before a discount", -8)
FOOTNOTE = Signal("printed only as a used or net price", -8)
WITHIN_A_RANGE = Signal("one of a printed range of prices", -8)
IN_PLACE_OF_THE_PRICE = Signal("words in place of the price", 30)
STANDING_BID = Signal("the standing bid", 30)

# A printed amount, by the names and tags of the elements around it.
NAMED_AS_PRICE = Signal("named as a price", 2)
SHARES_A_PRICE_BOX = Signal("in a box of prices", 1.2)
NAMED_AS_CURRENT = Signal("named as the current price", 1)
NAMED_AS_OTHER = Signal("named as another amount", -3)  # outweighs the `price` that such names also hold
EMPHASISED = Signal("large or bold", 0.5)
IN_AN_OPTION = Signal("in an option", -2)
IN_A_LINK = Signal("in a link", -1)
IN_A_LABEL = Signal("in a control's label", -0.7)
BEHIND_A_TICK_BOX = Signal("an extra behind a tick box", -7)
AFTER_ANOTHER_LINK = Signal("after a link to another page", -5.5)

# By the words on its line and beside it.
ALONE_ON_ITS_LINE = Signal("alone on its line", 1)
IN_A_PHRASE = Signal("in a phrase", 0.3)
IN_THE_NAME = Signal("in the name", -0.5)  # a classified advert's price, but also a gift card's value
IN_A_SENTENCE = Signal("in a sentence", -1.5)
LABELLED_AS_PRICE = Signal("labelled as a price", 1)
LABELLED_AS_SELLING = Signal("labelled as the price to pay", 2)
UNSIGNED = Signal("no currency sign", -0.7)
LABELLED_AS_OTHER = Signal("labelled as another amount", -4)
UNDER_OTHER_WORDS = Signal("under words for another amount", -1.5)  # "Free shipping" may be no label
FOLLOWED_BY_OTHER = Signal("a rate or a saving", -3)
BEFORE_TAX = Signal("before tax", -1.5)  # loses to the price with tax, but stands if it is the only one

# By its place.
NEAR_THE_HEADING = Signal("distance from the heading", 2.5)  # falls with distance, towards the next
FAR_FROM_THE_HEADING = Signal("distance from the heading", -1.5)
BY_THE_FIRST_BUTTON = Signal("by the buy button", 1.2)
BY_A_LATER_BUTTON = Signal("by a later buy button", 0.6)  # these tend to sell bundles and extras
UNDER_ANOTHER_NAME = Signal("under another name", -1.5)
HIDDEN = Signal("hidden", -2)
IN_A_SIDE_BAR = Signal("in a side bar", -0.7)
IN_PLACE_OF_A_SOLD_OUT = Signal("beside a product that is sold out", -4)

# Against the other amounts.
STRUCK = Signal("a former price", -6)
CALLED_USUAL = Signal("called the usual price", -1)  # while nothing undercuts it
BESIDE_A_LOWER = Signal("side by side with a lower price", -2.5)
CONDITIONAL = Signal("for members or one way of paying", -8)
CONVERTED = Signal("after the price, in a second currency", -3)
TOP_OF_A_RANGE = Signal("above the foot of a range", -3)
REPEATED = Signal("printed again", 0.3)  # for each time, as in a sticky bar
NO_RIVAL = Signal("the only plausible amount", 1.5)

# Names.
AS_ON_THE_CARD = Signal("as on the card", 4)
AS_IN_THE_ADDRESS = Signal("as in the address", 1.5)
FOR_SEARCH_ENGINES = Signal("the page's title, which the heading or other markup differs from", -1.2)
MORE_THAN_THE_HEADING = Signal("the heading with more added", -2.5)
MORE_THAN_THE_MARKUP = Signal("the markup's name with more added", -2)
TITLE = Signal("the page's title", -1.2)
UNLIKE_THE_TITLE = Signal("unlike the page's title", -1.5)

# Stock.
BUTTON_AGREES = Signal("the buy button agrees", 5)
LATER_STATEMENT = Signal("after another statement", -0.95)
ONLY_THE_BUTTON = Signal("only the buy button says so", -2)
LACKS_THE_BUTTON = Signal("the page lacks the buy button that the shop's others have", -8)

# Other fields.
SIGN_OF_A_RULE = Signal("the sign beside your rule's price", 0.05)
GUESSED_CURRENCY = Signal("the sign's likeliest meaning", -1)
OTHER_SIGN = Signal("the price is printed with another currency's sign", -1.5)
PRINTED_IN_ITS_PLACE = Signal("printed by the heading, as the declared code is not", 2)
COUNTS_ONLY_ITS_OWN = Signal("counts only the reviews that it holds", -4)
UNNAMED_IN_A_SCRIPT = Signal("not tied to the product's name", -2)
