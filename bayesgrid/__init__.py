"""Bayesian posterior analysis: exactly, on a grid and from draws."""
