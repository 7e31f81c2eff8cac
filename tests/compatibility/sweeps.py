"""The commands that made `format-1/run`, which every later version must go on with.

To record a new release, copy `inputs` to a new folder, and in a checkout of that release call
`record` there. Never record an old folder again.
"""

from tests.rubrics import asked, reply
from tests.servers import Say, Usage, calling

MODEL = "--agent openai-chat:painter --price 10,100"
HILL = "--target hill.png --size 64 --max-actions 4"
MEDIA = "--medium ink --medium pencil --medium code"
PAUSE = "--max-episode-cost 1.2"
"""Each reply costs $0.50, so this pauses after two."""

FINISHED = [
    f"{HILL} {MEDIA} {MODEL} --agent blank",
    f"{HILL} --agent baseline --agent script:calls.jsonl --agent python:crosser:agent",
    f"{HILL} --medium code --agent program:hill.js",
    f"{HILL} --medium code --option one_shot {MODEL}",
    f"{HILL} --mask mask.png {MODEL}",
    f"--prompt boat --size 64 --max-actions 4 {MODEL}",
    f"pets.toml {MODEL}",
    f"figures --limit 1 --size 64 --agent oracle --max-actions 4 {MODEL}",
    f"perception --limit 1 --size 64 {MODEL}",
]
PAUSED = [
    f"{HILL} {MEDIA} {MODEL} --label paused",
    f"{HILL} --medium pencil --agent anthropic:claude-opus-5-5 --price 10,100",
]
CODING_CLI = f"{HILL} --agent claude-code:claude-sonnet-4-5 --price 10,100"
PROGRAM = "ctx.fillStyle = 'darkgreen';\nctx.fillRect(0, 24, 50, 24);\n"


def painter(seen):
    """Draws with whichever tools it is offered, and judges if it is asked to."""
    if criteria := asked(seen):
        return Say(reply(criteria))
    line = {"x1": 0, "y1": 47, "x2": 22, "y2": 20 + seen.turns}
    calls = {
        "answer": {"count": 2},
        "draw_line": line,
        "mcp__easel__draw_line": line,
        "draw": {"marks": [{"type": "line", "points": [[0, 47], [22, 20 + seen.turns]]}]},
        "write_program": {"source": f"{PROGRAM}// {seen.turns}"},
    }
    usage = Usage(input=40_000, output=1000)
    for tool, args in calls.items():
        if tool in seen.tools:
            return Say(calls=calling(tool, **args).calls, reasoning="A hill.", usage=usage)
    return Say(f"```js\n{PROGRAM}```", usage=usage)


def record(impasto, url):
    """`impasto` runs a command line in the folder."""
    for flags in FINISHED:
        impasto(f"run {flags} --base-url {url} --out run")
    for flags in PAUSED:
        impasto(f"run {flags} {PAUSE} --base-url {url} --out run")
    impasto(f"run {CODING_CLI} --base-url {url} --out run")
    impasto(f"run {CODING_CLI} --label paused-cli {PAUSE} --base-url {url} --out run")
    impasto(f"play start {HILL} --out run")
    impasto(f"grade run --judge openai-chat:judge --price 1,1 --rubric hill.json --base-url {url}")
