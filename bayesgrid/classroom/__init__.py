"""Getting the notebooks to a class: a copy to work in, links, handouts and a site."""
