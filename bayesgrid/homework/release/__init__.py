"""From a master to the students' copy."""
