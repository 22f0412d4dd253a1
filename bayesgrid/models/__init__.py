"""Data, each kind with the model that gives its likelihood."""
