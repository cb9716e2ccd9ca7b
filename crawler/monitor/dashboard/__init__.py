"""The web page that shows and steers the fleet, and its /metrics."""
