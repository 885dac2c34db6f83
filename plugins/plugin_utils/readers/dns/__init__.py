"""The files and messages of name servers."""
