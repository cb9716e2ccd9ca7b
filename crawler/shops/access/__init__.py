"""Getting into a shop as the user would: its cookies, headers and login, which go to no other host."""
