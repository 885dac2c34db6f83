"""DNS records and resolvers."""
