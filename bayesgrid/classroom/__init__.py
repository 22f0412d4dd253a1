"""Getting the notebooks to a class: a copy to work in, links to launch it, and handouts."""
