"""A run's output folder: the model so far, its checkpoint and its sample sheets."""

import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from accelerate import Accelerator
from PIL import Image
from torch import Tensor
from transformers import PreTrainedModel

from danqing.files import written_whole
from danqing.tensors import to_uint8


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    finished: bool = False


@dataclass
class Run:
    folder: Path
    stages: dict[str, Progress] = field(default_factory=dict)

    @property
    def record(self) -> Path:
        return self.folder / "progress.json"

    def recall(self) -> None:
        stored = json.loads(self.record.read_bytes())["stages"]
        self.stages = {name: Progress(**progress) for name, progress in stored.items()}

    def checkpoint(self, stage: str) -> Path:
        return self.folder / "checkpoints" / f"{stage}-{self.stages[stage].step}"

    def save_checkpoint(self, accelerator: Accelerator, stage: str) -> None:
        """The record points to the new checkpoint only once that is whole; the old one goes after that."""
        accelerator.save_state(self.checkpoint(stage))
        accelerator.wait_for_everyone()
        if not accelerator.is_main_process:
            return
        stages = {name: asdict(progress) for name, progress in self.stages.items()}
        with written_whole(self.record) as partial:
            partial.write_text(json.dumps({"format_version": 1, "stages": stages}, indent=2))
        for old in set(self.checkpoint(stage).parent.glob(f"{stage}-*")) - {self.checkpoint(stage)}:
            shutil.rmtree(old)

    def save_model(self, model: PreTrainedModel) -> None:
        with TemporaryDirectory(dir=self.folder) as staging:
            model.save_pretrained(staging)
            for file in Path(staging).iterdir():
                file.replace(self.folder / file.name)

    def save_sheet(self, stage: str, rows: list[Tensor]) -> None:
        sheet = torch.cat([torch.cat(list(row[:8].expand(-1, 3, -1, -1).float()), 2) for row in rows], 1)
        with written_whole(self.folder / "samples" / f"{stage}-{self.stages[stage].step:06}.jpg") as partial:
            Image.fromarray(to_uint8(sheet)).save(partial, "JPEG", quality=88)
