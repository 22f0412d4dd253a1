"""The part of a homework that runs in the student's kernel."""
