"""What a directory's keeper is shown: a terminal summary and a page."""
