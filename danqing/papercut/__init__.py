"""剪纸: a photo becomes one piece of paper that can be cut."""
