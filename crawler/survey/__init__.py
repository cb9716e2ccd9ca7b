"""What a crawl finds out about a shop by looking ahead: its layout, and which cheap prices can be trusted.

The page that first needs an answer fetches the sample itself, and the rest of the fleet waits for it. The
answer is fixed before any record depends on it, so neither the order of pages nor the number of workers
can change it.
"""
