"""Ink wash: a photo as a painting with brushwork and bare paper."""
