"""An installed cluster, as evidence shows it."""
