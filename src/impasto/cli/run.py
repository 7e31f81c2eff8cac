import shlex
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from impasto.cli import _options as o
from impasto.cli._options import flag


def command(
    source: Annotated[
        str | None, Argument(metavar="[SUITE|PLAN_FILE]", help="A suite, a folder or a plan file.")
    ] = None,
    targets: Annotated[
        list[str] | None,
        flag("--target", "FILE", "A picture, a mesh, or a museum's work such as met:436532."),
    ] = None,
    prompts: Annotated[
        list[str] | None, flag("--prompt", "TEXT", "Words that say what to draw.")
    ] = None,
    mask: Annotated[
        Path | None, flag("--mask", "FILE", "A picture that is white where the agent must fill in.")
    ] = None,
    media: Annotated[
        list[str] | None,
        flag("--medium", "NAME", o.MEDIUM_HELP),
    ] = None,
    agents: Annotated[
        list[str] | None,
        flag("--agent", "AGENT", "Who draws, such as openai:MODEL. The default is baseline."),
    ] = None,
    repeats: Annotated[
        int | None, flag("--repeats", "N", "How many times each agent draws each task.")
    ] = None,
    task_ids: Annotated[list[str] | None, flag("--task", "ID", "Take only this task.")] = None,
    limit: o.Limit = None,
    where: o.Where = None,
    seed: o.Seed = None,
    size: o.SizeText = None,
    max_actions: o.MaxActions = None,
    options: o.MediumOptions = None,
    instructions: Annotated[
        list[Path] | None,
        flag("--instructions", "FILE", "Add this text to the prompt. Repeat the flag to compare."),
    ] = None,
    metrics: o.Metrics = None,
    no_metrics: o.NoMetrics = None,
    base_url: o.BaseUrl = None,
    api_key_env: o.ApiKeyEnv = None,
    effort: Annotated[
        list[str] | None,
        flag("--effort", "LEVEL", "The reasoning effort. Repeat the flag to compare."),
    ] = None,
    policy: Annotated[
        list[str] | None, flag("--policy", "NAME", "A model's memory: stateless or conversation.")
    ] = None,
    coordinates: Annotated[
        str | None, flag("--coordinates", "UNITS", "How a model gives positions: pixels or 0-1000.")
    ] = None,
    label: Annotated[str | None, flag("--label", "NAME", "The agent's name in results.")] = None,
    price: o.PriceText = None,
    max_output_tokens: o.MaxOutputTokens = None,
    retries: o.Retries = None,
    request_timeout: Annotated[
        float | None,
        flag("--request-timeout", "SECONDS", "Give up a request after this much silence."),
    ] = None,
    unconfined: Annotated[
        bool,
        flag("--unconfined", None, "Run a coding CLI with no sandbox, so it can reach your files."),
    ] = False,
    target_file: Annotated[
        bool, flag("--target-file", None, "Let a coding CLI's programs read the target's pixels.")
    ] = False,
    max_cost: o.MaxCost = None,
    max_tokens: o.MaxTokens = None,
    max_episode_cost: Annotated[
        float | None,
        flag("--max-episode-cost", "USD", "Pause an episode when it has cost this much."),
    ] = None,
    max_episode_seconds: Annotated[
        float | None, flag("--max-episode-seconds", "SECONDS", "Pause an episode after this long.")
    ] = None,
    concurrency: Annotated[
        int | None, flag("--concurrency", "N", "How many episodes of each provider run at once.")
    ] = None,
    scheduler: o.Scheduler = None,
    shard: Annotated[
        str | None, flag("--shard", "I/N", "Run only part I of N, for a job array.")
    ] = None,
    offline: Annotated[bool, flag("--offline", None, "Download no pictures.")] = False,
    redo_outdated: Annotated[
        bool,
        flag(
            "--redo-outdated",
            None,
            "Redo episodes that had older prompts or tools. This pays again.",
        ),
    ] = False,
    dry_run: Annotated[
        bool, flag("--dry-run", None, "Only list the episodes and estimate their cost.")
    ] = False,
    out: Annotated[Path | None, flag("--out", "DIR", "The run's folder; runs by default.")] = None,
    as_json: o.AsJson = False,
) -> None:
    """Have agents draw, and score the drawings. To resume, give the same command again.

    Example: `impasto run smoke --agent openai:MODEL --agent baseline`

    You can repeat --agent, --medium, --target and --prompt. To give a setting to one agent only,
    write it after the name: `--agent "openai-chat:local base_url=URL price=0,0"`.
    """
    from impasto.cli._running import conclude, print_dry_run, run_with_progress
    from impasto.runs.plan_file import plans_from
    from impasto.runs.sweep import Sweep, shard_of

    flags = {
        "targets": targets,
        "prompts": prompts,
        "mask": mask,
        "media": media,
        "agents": agents,
        "repeats": repeats,
        "task_ids": task_ids,
        "limit": limit,
        "where": o.labels_from(where),
        "seed": seed,
        "size": size,
        "max_actions": max_actions,
        "options": o.options_from(options),
        "metrics": metrics,
        "max_cost": max_cost,
        "max_episode_cost": max_episode_cost,
        "max_episode_seconds": max_episode_seconds,
        "concurrency": concurrency,
        "offline": offline or None,
        "out": out,
        "instructions": instructions,
        "no_metrics": no_metrics,
        "max_tokens": max_tokens,
        "redo_outdated": redo_outdated or None,
        "scheduler": scheduler,
        "shard": shard,
        "api_key_env": api_key_env,
        "base_url": base_url,
        "effort": effort,
        "policy": policy,
        "label": label,
        "coordinates": coordinates,
        "price": price,
        "max_output_tokens": max_output_tokens,
        "retries": retries,
        "request_timeout": request_timeout,
        "unconfined": unconfined or None,
        "target_file": target_file or None,
    }
    sweep = Sweep.of(plans_from(source, flags))
    jobs = shard_of(sweep.jobs, sweep.plan.shard)
    if dry_run:
        return print_dry_run(sweep, jobs, as_json)
    rows, code = run_with_progress(sweep, jobs)
    if any(row.status in ("paused", "error") and not row.permanent for row in rows):
        print("Nothing is lost: run the command again to go on.", file=sys.stderr)
    elif any(row.permanent for row in rows):
        print("Running again will not help until you fix the cause above.", file=sys.stderr)
    else:
        folder = shlex.quote(str(sweep.plan.out))
        print(f"See the drawings with `impasto view {folder}`.", file=sys.stderr)
    return conclude(rows, code, as_json)
