"""What a table's columns mean, and the text that they add up to."""
