"""What a crawl knows about each shop, beyond what any one page says."""
