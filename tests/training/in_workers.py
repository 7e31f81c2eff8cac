"""Prints the rewards of one batch from several kinds of process, forking after engines are warm."""

import json
import multiprocessing
import sys

import psutil

from impasto import training

if __name__ == "__main__":
    work = json.load(sys.stdin)
    found = {"own": training.reward(**work, workers=2)}
    found["children"] = len(psutil.Process().children())
    found["here"] = training.reward(**work, workers=1)
    for method in "fork", "spawn":
        with multiprocessing.get_context(method).Pool(1) as pool:
            found[method] = pool.apply(training.reward, kwds=work | {"workers": 2})
    found["here again"] = training.reward(**work, workers=2)
    print(json.dumps(found))
