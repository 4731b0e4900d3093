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
    "thousand-li": "千里江山图 Wang Ximeng, A Thousand Li",
    "fuchun": "富春山居图 Huang Gongwang, Fuchun",
    "shitao-ink": "山麓听泉图 Shitao, in ink",
    "shitao-colour": "游张公洞图 Shitao, in colour",
    "peach-blossom": "桃花图 Yun Shouping, Peach Blossom",
}
SUFFIX = ".safetensors"  # of a preset that a user has tuned
