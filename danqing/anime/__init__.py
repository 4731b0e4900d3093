"""A character sketch becomes flats, shading and lines."""
