"""The policy as an ordinary agent: `--agent python:examples.small_policy.agent:rewarded`."""

import os
from io import BytesIO
from pathlib import Path

from PIL import Image

from examples.small_policy import network
from examples.small_policy.policy import draw
from examples.small_policy.sight import Page

FOLDER_VARIABLE = "SMALL_POLICY"
DEFAULT_FOLDER = "runs/small-policy"


def playing(stage):
    async def agent(easel):
        if "target" not in easel.opening_views():
            return  # It traces what it sees, and cannot read the rule of a hidden target.
        weights = network.load(
            Path(os.environ.get(FOLDER_VARIABLE, DEFAULT_FOLDER), f"{stage}.npy")
        )
        page = Page(*(Image.open(BytesIO(easel.view(view))) for view in easel.opening_views()))
        [calls], _ = draw(weights, [page], [easel.actions_left], size=easel.task.size)
        for call in calls:
            easel.call(call["tool"], call["args"])

    return agent


untrained, imitated, rewarded = map(playing, ("untrained", "imitated", "rewarded"))
