"""Where a listing is: its street, town, ZIP code, county and position."""
