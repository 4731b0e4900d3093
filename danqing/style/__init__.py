"""Style transfer: a photo in the strokes and colours of any painting."""
