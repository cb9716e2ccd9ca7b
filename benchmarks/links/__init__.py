"""The link map's figures: `python -m benchmarks.links [crawl] [picture] [bloom]`."""
