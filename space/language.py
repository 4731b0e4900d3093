"""The app's two languages. The code speaks English, and `chinese.yaml` gives the rest."""

import re
from functools import cache
from importlib.resources import files

from ruamel.yaml import YAML

# A title like "胭脂 Rouge" holds its own translation.
BILINGUAL = re.compile(r"([\u4e00-\u9fff]+) [A-Z].*")


@cache
def catalogue() -> dict[str, dict[str, str]]:
    return YAML(typ="safe").load((files("danqing.space") / "chinese.yaml").read_bytes())


class English:
    name = "English"

    def __call__(self, label: str) -> str:
        return label

    def message(self, text: str) -> str:
        """An error or a report from the library, which may hold numbers and the user's own words."""
        return text


class Chinese(English):
    name = "简体中文"

    def __init__(self) -> None:
        # Longest first, so that a phrase wins over one that it contains.
        phrases = sorted(catalogue()["messages"].items(), key=lambda pair: -len(pair[0]))
        self._phrases = [
            (re.compile("(.+?)".join(map(re.escape, ours.split("{}")))), theirs) for ours, theirs in phrases
        ]

    def __call__(self, label: str) -> str:
        if label not in catalogue()["labels"] and (both := BILINGUAL.fullmatch(label)):
            return both[1]
        return catalogue()["labels"][label]

    def message(self, text: str) -> str:
        for phrase, chinese in self._phrases:
            text = phrase.sub(lambda found, chinese=chinese: chinese.format(*found.groups()), text)  # type: ignore[misc]
        return text


Language = English
