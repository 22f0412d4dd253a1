"""Argument checks and their messages, number formatting, and the display table."""
