"""What a page is: a product, a listing, an obstacle, a notice or a shell for a browser."""
