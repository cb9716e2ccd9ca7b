"""What happens between a request and its response: robots.txt, the cache, the pace, the address guard."""
