"""The shipped presets' titles. Their codes are in the model."""

PRESETS = {
    "starry-night": "Van Gogh, The Starry Night",
    "harvest": "Van Gogh, Harvest in Provence",
    "great-wave": "Hokusai, The Great Wave",
    "water-lilies": "Monet, Water Lilies",
    "scream": "Munch, The Scream",
    "signac": "Signac, La Calanque",
    "blue-horses": "Marc, The Large Blue Horses",
    "renoir": "Renoir, Fruits of the Midi",
    "watercolour": "Turner, Arth from the Lake of Zug",
    "engraving": "Dalziel Brothers, Rob Roy in the Crypt",
    "thousand-li": "王希孟 千里江山图",
    "fuchun": "黄公望 富春山居图",
    "shitao-ink": "石涛 山麓听泉图",
    "shitao-colour": "石涛 游张公洞图",
    "peach-blossom": "恽寿平 桃花",
}
SUFFIX = ".safetensors"  # of a preset that a user has tuned
