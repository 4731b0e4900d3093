"""The ink-wash paper's FID and KID, of painted test photos against real test paintings.

python benchmarks/inkwash_quality.py MODEL [MODEL ...] --photos FOLDER [FOLDER ...] --paintings FOLDER
"""

from argparse import ArgumentParser
from collections.abc import Iterator, Mapping

import numpy as np
from metrics import Paint, fid, held_out, inception_features, kid, print_table, seen

import danqing

SIDE = 512


def rows(
    painters: Mapping[str, Paint], photos: list[np.ndarray], paintings: list[np.ndarray]
) -> Iterator[dict[str, str]]:
    """The first is for the photos as they are: the distance that a painter has to close."""
    real = inception_features(paintings)

    def row(name: str, pictures: list[np.ndarray]) -> dict[str, str]:
        made = inception_features(pictures)
        return {"Model": name, "FID": f"{fid(made, real):.1f}", "KID x 100": f"{100 * kid(made, real):.2f}"}

    yield row("the photos, unpainted", photos)
    for name, painter in painters.items():
        yield row(name, [seen(painter(photo)) for photo in photos])


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--photos", nargs="+", required=True)
    parser.add_argument("--paintings", required=True)
    given = parser.parse_args()
    loaded = {name: danqing.load(name) for name in given.models}
    inputs = [photo for folder in given.photos for photo in held_out(folder, SIDE)]
    print_table(rows(loaded, inputs, held_out(given.paintings, SIDE)))
