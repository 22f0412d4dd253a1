"""marks.csv: reading it, applying it, and editing it beside a spreadsheet."""
