"""Types, errors, argument checks, number formatting, the display table, and writing files."""
