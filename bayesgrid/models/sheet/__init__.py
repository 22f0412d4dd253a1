"""Reading a class's sheet of counts."""
