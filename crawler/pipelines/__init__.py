"""What happens to each record between its page and the commit."""
