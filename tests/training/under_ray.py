"""Prints the rewards of one batch from a Ray actor that calls `compute_score` as verl does."""

import json
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

assert [name for _, name in socket.if_nameindex()] == ["lo"], "Run this with no network."
# The second setting stops Ray from finding its own address by way of a public one.
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}

import ray  # noqa: E402
from ray._private.node import Node  # noqa: E402

# This server asks cloud metadata addresses where it is, even with no dashboard and no statistics.
Node.start_api_server = lambda *_, **__: None


@ray.remote
class Rewarder:
    def one_by_one(self, completions, task):
        from impasto.training import compute_score

        with ThreadPoolExecutor(4) as threads:
            return list(threads.map(compute_score, ["impasto"] * len(task), completions, task))

    def as_a_batch(self, completions, task):
        from impasto.training import reward

        return reward(completions=completions, task=task)


work = json.load(sys.stdin)
# Where it finds a TPU, Ray asks a metadata address about that too.
ray.init(
    "local", num_cpus=1, resources={"TPU": 0}, include_dashboard=False, object_store_memory=2**27
)
actor = Rewarder.remote()
print(json.dumps(ray.get([actor.one_by_one.remote(**work), actor.as_a_batch.remote(**work)])))
ray.shutdown()
