"""Writing the gradebook, the pages and the uploads."""
