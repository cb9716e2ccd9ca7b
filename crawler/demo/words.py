"""The invented names and sentences that products and reviews are put together from."""

SHOP_NAME = "Dial & Tone"
CATEGORY = "Smartphones"
BRANDS = ("Norvale", "Quillon", "Ambrel", "Tessaro", "Okuri", "Veldt", "Lumière", "Brisko")
SERIES = ("Pocket", "Arc", "Field", "Nova", "Slate", "Echo", "Ridge", "Halo", "Drift", "Pico", "Atlas")
EDITIONS = ("Phone", "Pro Phone", "Mini Phone", "5G Phone", "Flip Phone", "Rugged Phone")
SELLERS = ("Dial & Tone", "Harbour Lane Electronics", "Café Mobile", "Northgate Outlet")
COLOURS = ("Graphite", "Sand", "Ocean", "Moss", "Coral")

# A description is one sentence from each group.
DESCRIPTIONS = (
    (
        'A bright 6.1" screen sits in a recycled aluminium frame.',
        "Light enough for a shirt pocket, and tough enough for a building site.",
        "The matte glass back shrugs off fingerprints & scratches.",
        "Made for one hand, with buttons that you can find in the dark.",
    ),
    (
        "The battery lasts two days and charges to 80% in half an hour.",
        "Two cameras take sharp pictures, even by candlelight.",
        "Stereo speakers and three microphones keep calls clear on a busy street.",
        "It works from -20 °C to 50 °C and survives a drop in the sink.",
    ),
    (
        "Comes unlocked, with a cable and five years of updates.",
        "Takes two SIM cards and a memory card.",
        "Every part can be replaced with one screwdriver.",
    ),
)

FIRST_NAMES = (
    *("Ada", "Amélie", "Björn", "Carlos", "Chloé", "Dara", "Elif", "Emeka", "Farah", "François", "Grace"),
    *("Hana", "Inés", "Ivan", "João", "Jürgen", "Kenji", "Leila", "Łukasz", "Maya", "Mei", "Nadia", "Noah"),
    *("Omar", "Priya", "Renée", "Sam", "Siobhán", "Søren", "Tomáš", "Uma", "Wei", "Yusuf", "Zoë"),
)
AUTHORS = tuple(f"{name} {initial}." for name in FIRST_NAMES for initial in "ABCDEFGHJKLMNOPRSTVW")

# Stars repeat along a product's reviews, so that its average needs no pass over them.
# All have one length, and five stars at SHORT_REVIEW_PLACES.
STAR_CYCLES = (
    (4, 5, 5, 5, 4, 5, 3, 5, 5, 4, 5, 5),
    (3, 5, 5, 4, 2, 4, 5, 4, 3, 5, 4, 4),
    (5, 5, 5, 1, 4, 3, 4, 5, 2, 4, 5, 3),
    (2, 5, 5, 3, 1, 4, 2, 3, 4, 1, 3, 4),
)
SHORT_REVIEW = "Great"
SHORT_REVIEW_PLACES = (1, 2)

_UNHAPPY = ("Not for me", "Disappointed", "Sent it back", "Expected more")
_HAPPY = ("Does everything I need", "Très bien", "Would buy again", "Small & mighty", "A pleasant surprise")
TITLES = {1: _UNHAPPY, 2: _UNHAPPY, 3: ("Fine for the money", "Comme ci, comme ça"), 4: _HAPPY, 5: _HAPPY}

# A review is an opening, a detail and a verdict.
OPENINGS = (
    "I have used it every day for a month.",
    "Bought this for my fiancée.",
    "It replaced a phone that I dropped in a café.",
    "Took it on a long trip to São Paulo.",
    "This is my second one from this maker.",
    "It arrived two days early, well packed.",
    "My father wanted something simple.",
)
DETAILS = (
    "The battery gets me from breakfast to bedtime.",
    "The screen is readable outdoors, if a little cool in tone.",
    "Setting it up took <10 minutes.",
    'The so-called "night mode" needs a steady hand.',
    "Calls & messages work as they should.",
    "It's heavier than it looks in the pictures.",
    "The speaker is loud enough for the kitchen.",
    "Photos of crème brûlée have never had so much detail.",
    "The case gets warm while it charges.",
)
_AGAINST = ("Sadly it keeps restarting.", "The signal drops too often.", "I was naïve to expect more.")
_FOR = ("I would recommend it to anyone.", "Voilà, no complaints.", "Worth every cent.", "Very happy so far.")
VERDICTS = {
    1: _AGAINST,
    2: _AGAINST,
    3: ("It will do for now.", "Neither bad nor special."),
    4: _FOR,
    5: _FOR,
}
REPLIES = (
    "Thank you for taking the time to tell us.",
    "Thanks! We have passed your remarks on to the maker.",
    "Merci! Write to us if you ever need a hand with it.",
)

DEPARTMENTS = (
    *("Cases", "Chargers", "Cables", "Headphones", "Speakers", "Watches", "Tablets", "Cameras"),
    *("Batteries", "Mounts", "Adapters", "Keyboards"),
)
RANGES = (
    *("Wireless", "Compact", "Outdoor", "Refurbished", "Travel", "Premium", "Budget", "Classic", "Office"),
    *("Gaming", "Family", "Waterproof", "Recycled", "Magnetic", "Foldable", "Smart", "Studio", "Sport"),
)
