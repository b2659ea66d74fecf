"""One listing against one kind of constraint: yes, no or unknown, with the evidence."""
