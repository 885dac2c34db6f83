"""DNS records and name servers."""
