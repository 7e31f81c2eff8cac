"""Editability on textured scenes, with one generator and with one for each element."""
