"""The ways to a site's other pages: its menus and links."""
