"""Reports for people: the terminal, HTML and next steps."""
