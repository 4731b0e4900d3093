"""The shipped presets' titles. Their codes are in the model."""

PRESETS = {
    "starry-night": "Van Gogh, The Starry Night",
    "cypresses": "Van Gogh, Wheat Field with Cypresses",
    "great-wave": "Hokusai, The Great Wave",
    "water-lilies": "Monet, Water Lilies",
    "scream": "Munch, The Scream",
    "kiss": "Klimt, The Kiss",
    "signac": "Signac, La Calanque",
    "blue-horses": "Marc, The Large Blue Horses",
    "cubist": "Gris, Glass and Checkerboard",
    "engraving": "Doré, The Destruction of Sodom",
    "thousand-li": "王希孟 千里江山图",
    "fuchun": "黄公望 富春山居图",
    "ink-grapes": "徐渭 墨葡萄图",
    "peach-blossom": "恽寿平 桃花",
}
SUFFIX = ".safetensors"  # of a preset that a user has tuned
