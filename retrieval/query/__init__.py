"""A person's words, read into constraints. `reading.read` is the way in."""
