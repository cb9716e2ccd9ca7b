"""From a response's text to a tree and to JSON, within limits."""
