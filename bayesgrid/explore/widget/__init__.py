"""The `Explorer` widget: its controls, its frames and its view."""
