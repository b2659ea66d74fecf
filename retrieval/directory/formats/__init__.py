"""Files of every kind, reduced to tables of text."""
