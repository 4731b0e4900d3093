"""`danqing evaluate`."""

import json
from argparse import Namespace

from tqdm import tqdm

import danqing
from danqing.errors import InputError
from danqing.files import saved
from danqing.loading import tool_of
from danqing.painter import inferring
from danqing.train.evaluation.report import contact_sheet, print_table
from danqing.train.evaluation.trials import TRIALS, Material
from danqing.train.sources import Pictures


def main(arguments: Namespace) -> None:
    painters = {name: danqing.load(name, arguments.device) for name in arguments.models}
    tool, *others = {tool_of(painter.model).name for painter in painters.values()}
    if others:
        raise InputError("the models are for different tools; evaluate each tool by itself")
    pictures = Pictures(arguments.dataset, arguments.split, dict(arguments.columns))
    paintings = Pictures(arguments.paintings, arguments.split) if arguments.paintings else None
    for source in filter(None, (pictures, paintings)):
        source.report()
    with inferring():
        trial = TRIALS[tool](Material(pictures, paintings, arguments.limit))
        figures, shown = {}, dict(trial.given)
        if unpainted := trial.unpainted():
            figures["the photos as they are"] = unpainted
        for name, painter in tqdm(painters.items(), "Scoring", unit="model", leave=False):
            figures[name], shown[name] = trial.run(painter)
    print_table(({"Model": name, **scores} for name, scores in figures.items()), digits=4)
    method = {name: getattr(arguments, name) for name in ("dataset", "paintings", "split")}
    record = {"tool": tool, **method, "pictures": len(shown[arguments.models[0]]), "figures": figures}
    with saved(arguments.output / "figures.json") as partial:
        partial.write_text(json.dumps(record, indent=2, ensure_ascii=False), "utf-8")
    with saved(arguments.output / "sheet.jpg") as partial:
        contact_sheet(shown).save(partial, "JPEG", quality=90)
