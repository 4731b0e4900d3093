"""Draws characters in the Japanese manner, each in any number of poses, with exact colours and roles."""
