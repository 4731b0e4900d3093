"""The one training loop. It trains a stage within a budget of steps or minutes, and can resume."""

import itertools
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from diffusers.optimization import get_scheduler
from diffusers.training_utils import EMAModel
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer
from torch.utils.data import DataLoader
from tqdm import tqdm
from transformers import PreTrainedModel

from danqing.errors import InputError
from danqing.train.recipe import Schedule
from danqing.train.run import Progress, Run
from danqing.train.stage import Attempt, Batch, Stage

# Schedulers count these, not steps, so that a budget in minutes also ends at the schedule's end.
TICKS = 1000


@dataclass(frozen=True)
class Plan:
    """The stage ends at whichever of `steps` and `minutes` comes first."""

    name: str
    schedule: Schedule
    steps: float
    minutes: float = math.inf
    save_every: int = 500
    seed: int = 0
    workers: int = 0
    tracker: str = "tensorboard"

    def share_done(self, progress: Progress) -> float:
        return max(progress.step / self.steps, progress.seconds / 60 / self.minutes)


class Learner:
    """A network with its optimiser and learning-rate schedule."""

    def __init__(
        self, accelerator: Accelerator, network: nn.Module, schedule: Schedule, pace: float = 1
    ) -> None:
        network.train().requires_grad_(True)
        optimiser: Optimizer = AdamW(
            network.parameters(),
            pace * schedule.learning_rate,
            schedule.betas,
            weight_decay=schedule.weight_decay,
            fused=True,
        )
        self.scheduler = get_scheduler(
            schedule.scheduler, optimiser, None, int(schedule.warmup * TICKS), TICKS
        )
        self.accelerator, self.bare = accelerator, network
        self.network, self.optimiser = accelerator.prepare(network, optimiser)
        accelerator.register_for_checkpointing(self.scheduler)

    def learn(self, loss: Tensor, share_done: float) -> None:
        while self.scheduler.last_epoch < share_done * TICKS:
            self.scheduler.step()
        self.optimiser.zero_grad()
        self.accelerator.backward(loss)
        self.accelerator.clip_grad_norm_(self.network.parameters(), 5.0)
        self.optimiser.step()


def train(model: PreTrainedModel, stage: Stage, plan: Plan, run: Run) -> None:
    """Leaves the moving average of the stage's weights in `model`, and `model` in the run's folder."""
    accelerator = Accelerator(
        log_with=None if plan.tracker == "none" else plan.tracker, project_dir=run.folder / "logs"
    )
    model.requires_grad_(False).eval()
    torch.backends.cudnn.benchmark = False  # Preparation meets many sizes, and training only one.
    stage.begin()
    torch.backends.cudnn.benchmark = True
    learner = Learner(accelerator, stage.network, plan.schedule)
    critic = (
        None
        if stage.critic is None
        else Learner(accelerator, stage.critic, plan.schedule, plan.schedule.critic_pace)
    )
    average = EMAModel(stage.network.parameters(), decay=plan.schedule.ema_decay, foreach=True)
    accelerator.register_for_checkpointing(average)
    progress = run.stages.setdefault(plan.name, Progress())
    if progress.step:
        accelerator.load_state(run.checkpoint(plan.name))
    average.to(accelerator.device)
    accelerator.init_trackers(plan.name)

    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
    bar = tqdm(
        desc=plan.name,
        total=1.0,
        initial=plan.share_done(progress),
        bar_format=layout,
        mininterval=1,
        disable=not accelerator.is_main_process,
    )
    started = time.monotonic() - progress.seconds
    for batch in _batches(stage, plan, progress.step, accelerator):
        attempt, losses = _step(stage, plan, learner, critic, batch, plan.share_done(progress))
        average.step(stage.network.parameters())
        progress.step += 1
        # One clock for all processes, so that they stop at the same step.
        clock = torch.tensor(time.monotonic() - started, device=accelerator.device)
        progress.seconds = float(accelerator.reduce(clock, "mean"))
        progress.finished = plan.share_done(progress) >= 1
        accelerator.log({**losses, "learning_rate": learner.scheduler.get_last_lr()[0]}, progress.step)
        bar.set_postfix(losses | {"step": progress.step}, refresh=False)
        bar.update(min(plan.share_done(progress), 1) - bar.n)
        if progress.finished or progress.step % plan.save_every == 0:
            if accelerator.is_main_process:
                average.store(stage.network.parameters())
                average.copy_to(stage.network.parameters())
                run.save_model(model)
                average.restore(stage.network.parameters())
                run.save_sheet(plan.name, attempt.pictures)
            run.save_checkpoint(accelerator, plan.name)
        if progress.finished:
            break
    bar.close()
    average.copy_to(stage.network.parameters())
    accelerator.unwrap_model(learner.network, keep_fp32_wrapper=False)
    for tracker in accelerator.trackers:
        tracker.finish()


def _step(
    stage: Stage, plan: Plan, learner: Learner, critic: Learner | None, batch: Batch, share_done: float
) -> tuple[Attempt, dict[str, float]]:
    with learner.accelerator.autocast():
        attempt = stage.attempt(learner.network, batch)
    losses = dict(attempt.losses)
    if critic:
        losses["adversarial"] = stage.verdict_loss(critic.bare.requires_grad_(False)(*attempt.fake), True)
    if unweighed := losses.keys() - plan.schedule.losses.keys():
        raise InputError(
            f"the recipe's stages.{plan.name}.losses has no weight for {', '.join(sorted(unweighed))}"
        )
    total = torch.stack([plan.schedule.losses[name] * loss for name, loss in losses.items()]).sum()
    learner.learn(total, share_done)
    if critic:
        critic.bare.requires_grad_(True)
        both = (torch.cat(pair).detach() for pair in zip(attempt.real, attempt.fake, strict=True))
        real, fake = critic.network(*both).chunk(2)
        losses["critic"] = (stage.verdict_loss(real, real=True) + stage.verdict_loss(fake, real=False)) / 2
        critic.learn(losses["critic"], share_done)
    values = torch.stack([loss.detach().float() for loss in losses.values()]).tolist()
    return attempt, dict(zip(losses, values, strict=True))


def _batches(stage: Stage, plan: Plan, first_step: int, accelerator: Accelerator) -> Iterator[Batch]:
    """Chance follows from the seed, the step and the process, so a resumed run goes on unchanged."""

    def chance(step: int) -> np.random.Generator:
        return np.random.default_rng([plan.seed, step, accelerator.process_index])

    # Each process has every nth sample to itself, unless there are too few to go round.
    shard = range(accelerator.process_index % len(stage), len(stage), accelerator.num_processes)
    picks = (
        [shard[pick] for pick in chance(step).integers(len(shard), size=plan.schedule.batch_size)]
        for step in itertools.count(first_step)
    )
    loader: DataLoader[Batch] = DataLoader(
        stage,  # type: ignore[arg-type]
        batch_sampler=picks,
        num_workers=plan.workers,
        # A stage holds its networks, which could not be pickled for a fresh process.
        multiprocessing_context="fork" if plan.workers else None,
        pin_memory=accelerator.device.type == "cuda",
    )
    for step, batch in enumerate(loader, first_step):
        torch.manual_seed(chance(step).integers(2**62))
        yield send_to_device(batch, accelerator.device, non_blocking=True)
