"""Finding the files of a site that no option names."""
