"""What to ask of an installed cluster."""
