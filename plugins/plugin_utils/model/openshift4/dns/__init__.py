"""DNS: what names resolve to, and whether the name servers answer the nodes."""
