"""The code of the filters: for each, a file with a function of the same name."""
