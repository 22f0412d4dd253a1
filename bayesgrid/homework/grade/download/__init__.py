"""Which files a download holds, and whose they are."""
