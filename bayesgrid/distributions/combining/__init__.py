"""Distributions made from others: transforms, sums, products and ratios."""
