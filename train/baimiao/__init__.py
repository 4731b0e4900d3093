"""Draws 白描 flower-and-bird pictures, with the exact part and wash of every pixel.

Shapes are laid out in a unit square, x to the right, y down and z towards the viewer.
"""
