"""What a user starts a crawl with: arguments, start pages and lists of URLs."""
