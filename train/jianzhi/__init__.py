"""The drawing program: a portrait with its mask and face-mesh points becomes a 剪纸 design to train on."""
