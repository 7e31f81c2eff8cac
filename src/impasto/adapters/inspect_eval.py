"""A suite as an Inspect dataset, with a solver at the easel and Impasto's scores."""

import asyncio
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessage,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    Content,
    ContentImage,
    ContentReasoning,
    ContentText,
    Model,
    ModelOutput,
    get_model,
)
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolInfo, ToolParams
from inspect_ai.util import LimitExceededError

from impasto.adapters import chat
from impasto.adapters.session import Session
from impasto.core.agent import AgentError
from impasto.core.caps import Caps
from impasto.core.easel import Easel
from impasto.core.episode import Episode
from impasto.core.events import Remark, Request, Tokens, Turn
from impasto.core.spec import Identity
from impasto.core.suite import Selection
from impasto.core.task import Task
from impasto.errors import describe
from impasto.imaging.read import parse_size
from impasto.models.faults import TransientError
from impasto.models.prices import list_cost
from impasto.models.retries import DEFAULT_RETRIES, retrying
from impasto.suites.lookup import find_suite

_FOLDER = "impasto_episode"
_ENDINGS = {"max_tokens": "length", "content_filter": "content_filter"}


def suite_as_task(
    name: str,
    medium: str | None,
    size: int | str | None,
    seed: int | None,
    limit: int | None,
    max_actions: int | None,
    out: str,
    options: dict[str, Any],
) -> inspect_ai.Task:
    suite, subset = find_suite(name)
    selection = Selection(
        medium=medium or suite.default_medium,
        subset=subset,
        size=None if size is None else parse_size(str(size)),
        seed=seed,
        limit=limit,
    )
    tasks = {
        task.id: replace(
            task, max_actions=max_actions or task.max_actions, options={**task.options, **options}
        )
        for task in islice(suite.tasks(selection), limit)
    }
    samples = [
        Sample(task.brief, id=task.id, metadata=dict(task.labels)) for task in tasks.values()
    ]
    scorers = [_scorer(score) for score in _headline_scores(list(tasks.values()))]
    return inspect_ai.Task(
        samples, solver=_at_the_easel(tasks, Path(out).absolute()), scorer=scorers
    )


def _headline_scores(tasks: list[Task]) -> list[str]:
    if any(task.is_question for task in tasks):
        return ["count_correct", "location_f"]
    strokes = ["stroke_f"] if any(task.key.parts for task in tasks) else []
    return ["likeness", *strokes, "ssim", "flat_ssim", "rmse", "flat_rmse"]


def _at_the_easel(tasks: dict[str, Task], out: Path) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        model = get_model()
        chosen = {"temperature", "top_p", "reasoning_effort", "reasoning_tokens", "max_tokens"}
        settings = model.config.model_dump(include=chosen, exclude_none=True)
        agent = Identity(name=str(model), model=model.name, harness="inspect", settings=settings)
        session = await asyncio.to_thread(Session.begin, tasks[str(state.sample_id)], agent, out)
        state.store.set(_FOLDER, str(session.folder))
        try:
            await _converse(state, session)
        except LimitExceededError as limit:
            session.easel.end("finished", f"It reached Inspect's {limit.type} limit.")
            raise
        except Exception as error:
            session.easel.end("error", describe(error))
            raise
        finally:
            await asyncio.shield(asyncio.to_thread(session.close))
        return state

    return solver(name="easel")(lambda: solve)()


async def _converse(state: TaskState, session: Session) -> None:
    easel, conversation, model = session.easel, chat.Chat(session), get_model()
    tools = [
        ToolInfo(name=t.name, description=t.description, parameters=ToolParams(**t.parameters))
        for t in easel.tools
        if not easel.is_one_shot
    ]
    state.messages = _opening(easel)
    while not easel.done:
        state.output = await _generate(model, state.messages, tools)
        if state.output.stop_reason == "model_length":
            if len(state.messages) == 2:
                raise AgentError(f"The task does not fit the context of {model}.", permanent=True)
            easel.record(Remark(topic="chapter", data="The conversation outgrew the context."))
            state.messages = _opening(easel)
            continue
        turn = _turn(state.output, str(model))
        replies = await asyncio.to_thread(conversation.take, turn)
        state.messages.append(state.output.message)
        contents = [_content([reply.text, *reply.images]) for reply in replies]
        if turn.calls and replies:
            state.messages += [
                ChatMessageTool(content=content, tool_call_id=call.id, function=call.tool)
                for call, content in zip(turn.calls, contents, strict=True)
            ]
        elif replies and not easel.done:
            state.messages.append(ChatMessageUser(content=[*chain(*contents)]))
        if not replies and not easel.done:
            nudge = chat.OUT_OF_TOKENS_NUDGE if turn.truncated else chat.NUDGE
            state.messages.append(ChatMessageUser(content=nudge))


def _opening(easel: Easel) -> list[ChatMessage]:
    content = chat.opening(easel)
    if easel.steps:
        notes = f" Your notes:\n{easel.notes}" if easel.notes else ""
        content[-1] = f"The work is under way, with {easel.actions_left} actions left.{notes}"
    return [
        ChatMessageSystem(content=easel.instructions),
        ChatMessageUser(content=_content(content)),
    ]


async def _generate(
    model: Model, messages: list[ChatMessage], tools: list[ToolInfo]
) -> ModelOutput:
    """Inspect retries errors, but not a failure that arrives as an empty reply."""

    async def attempt() -> ModelOutput:
        output = await model.generate(messages, tools)
        is_empty = not (
            output.choices and (output.message.tool_calls or output.message.text.strip())
        )
        reason = output.stop_reason if output.choices else "unknown"
        wrote_nothing = reason == "stop" and output.usage and not output.usage.output_tokens
        if (reason == "unknown" and output.error) or (
            is_empty and (reason == "unknown" or wrote_nothing)
        ):
            raise TransientError(f"{model} gave no usable reply: {output.error or 'it was empty'}.")
        return output

    return await retrying(attempt, DEFAULT_RETRIES, Caps())


def _turn(output: ModelOutput, model: str) -> Turn:
    message, tokens, cost = output.message, Tokens(), None
    if usage := output.usage:
        cached, written = usage.input_tokens_cache_read or 0, usage.input_tokens_cache_write or 0
        tokens = Tokens(
            input=usage.input_tokens + cached + written,
            cached=cached,
            cache_write=written,
            output=usage.output_tokens,
            reasoning=usage.reasoning_tokens or 0,
        )
        known = usage.total_cost
        cost = list_cost(tokens, *model.split("/", 1)) if known is None else known
    thoughts = (part for part in message.content if isinstance(part, ContentReasoning))
    return Turn(
        reasoning="\n".join(
            part.summary or "" if part.redacted else part.reasoning for part in thoughts
        ),
        text=message.text,
        calls=[
            Request(id=call.id, tool=call.function, args=call.parse_error or call.arguments)
            for call in message.tool_calls or []
        ],
        tokens=tokens,
        cost=cost,
        seconds=output.time or 0.0,
        truncated=output.stop_reason == "max_tokens",
        served=output.model,
        raw={"finish_reason": _ENDINGS.get(output.stop_reason, "stop")},
    )


def _content(items: chat.Content) -> list[Content]:
    return [
        ContentText(text=item) if isinstance(item, str) else ContentImage(image=chat.data_url(item))
        for item in items
    ]


def _scorer(name: str) -> Scorer:
    async def score(state: TaskState, target: Target) -> Score | None:
        episode = Episode(state.store.get(_FOLDER))
        for grade in episode.grades().values():
            if (value := grade.scores.get(name)) is not None:
                return Score(value=value, explanation=episode.result.reason)
        return None

    return scorer([mean(), stderr()], name=name)(lambda: score)()
