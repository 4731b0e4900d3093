"""Moving pictures: video through the painting tools, and films of a picture being painted."""
