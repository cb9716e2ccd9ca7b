"""What people see of a crawl: its progress, its summary and its status."""
