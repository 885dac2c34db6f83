"""Evidence with other names and addresses, so that it can leave the site."""
