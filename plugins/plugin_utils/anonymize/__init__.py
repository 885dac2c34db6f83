"""Evidence with replaced names and addresses, so that it can leave the site."""
