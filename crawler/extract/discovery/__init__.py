"""The ways to a site's other pages: menus, links, search forms and sitemaps."""
