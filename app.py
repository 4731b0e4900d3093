"""Starts the danqing app."""

from danqing.space.studio import launch

if __name__ == "__main__":
    launch()
