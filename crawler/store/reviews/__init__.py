"""Which sightings are one review, and how a review is stored."""
