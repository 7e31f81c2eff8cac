"""What a model is sent each turn: the situation alone, or the conversation so far."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from impasto.agents.model.rounds import Round
from impasto.agents.model.situation import VIEW_TOOLS, Presenter
from impasto.core.easel import Easel, Reply
from impasto.core.events import Event, Remark, Request, Step, Turn
from impasto.core.medium import Policy
from impasto.core.views import View
from impasto.files import digest_of
from impasto.models.messages import Content, Message, Prompt, ToolResult, UserMessage, ending_of

# One budget for every provider, so that no model remembers more than another.
MAX_PICTURES = 20
MAX_BYTES = 18_000_000
MAX_TOKENS = 150_000
CHAPTER = "chapter"


class Memory(ABC):
    """A policy. It is told of every turn and result, and makes each prompt."""

    name: Policy

    def __init__(self, easel: Easel, presenter: Presenter) -> None:
        self._easel = easel
        self._presenter = presenter
        self._instructions = presenter.instructions(easel, self.name)
        self._tools = [] if easel.is_one_shot else easel.tools
        self._cache_key = digest_of([easel.task.id, self._instructions])[:32]
        self._shown: tuple[View, ...] = ()

    @abstractmethod
    def prompt(self, last: Round | None) -> Prompt: ...

    @abstractmethod
    def add_turn(self, turn: Turn) -> Turn:
        """Take in a reply, and return it as the journal should keep it."""

    def add_result(self, call: Request, reply: Reply) -> None:  # noqa: B027
        """Take in what came of one of the last turn's calls."""

    def restore(self, events: Sequence[Event]) -> None:  # noqa: B027
        """Become as it was when the journal's last line was written."""

    def shorten(self, why: str) -> bool:
        """Make the next prompt shorter, if that can be done."""
        return False


class Stateless(Memory):
    """Each turn stands alone."""

    name = "stateless"

    def prompt(self, last: Round | None) -> Prompt:
        self._shown = self._presenter.views(
            self._easel, last, blank_canvas=not self._easel.is_one_shot
        )
        situation = self._presenter.situation(self._easel, self._shown, last)
        tools = [tool for tool in self._tools if tool.name not in VIEW_TOOLS]
        return Prompt(self._instructions, [situation], tools, cache_key=self._cache_key)

    def add_turn(self, turn: Turn) -> Turn:
        raw = {"finish_reason": ending_of(turn), "model_name": turn.raw.get("model_name")}
        return turn.model_copy(update={"shown": self._shown, "raw": raw})


class Conversation(Memory):
    """History only grows, since newer models refuse an edited one. When full, it starts afresh."""

    name = "conversation"

    def __init__(self, easel: Easel, presenter: Presenter) -> None:
        super().__init__(easel, presenter)
        self._chapter: list[Message] = []
        self._why_shortened: str | None = None

    def prompt(self, last: Round | None) -> Prompt:
        if self._chapter and last and (excess := self._excess(last.turn)):
            self._easel.record(Remark(topic=CHAPTER, data=excess))
            self._chapter = []
        self._lead_up_to_turn(self._easel, last)
        return self._prompt()

    def add_turn(self, turn: Turn) -> Turn:
        if self._why_shortened:
            self._easel.record(Remark(topic=CHAPTER, data=self._why_shortened))
            self._why_shortened = None
        turn = turn.model_copy(update={"shown": self._shown})
        self._chapter.append(turn)
        return turn

    def add_result(self, call: Request, reply: Reply) -> None:
        if not self._chapter:
            return  # Its turn is in an earlier chapter. The next one opens with this result.
        content: list[Content] = [reply.text, *map(self._presenter.picture, reply.images)]
        turn = next(message for message in reversed(self._chapter) if isinstance(message, Turn))
        if turn.calls:
            self._chapter.append(ToolResult(call, content, refused=reply.error is not None))
        else:
            # The call was written as text, so the server knows of none to be answered.
            self._chapter.append(UserMessage([f"{call.tool}: {reply.text}", *content[1:]]))

    def restore(self, events: Sequence[Event]) -> None:
        """The journal has no pictures, so the last chapter's are drawn again on a spare easel."""
        remarks = ((at, event) for at, event in enumerate(events) if isinstance(event, Remark))
        # After an upgrade the prompts differ, and Claude refuses reasoning signed under others.
        start = max(
            (at for at, remark in remarks if remark.topic in (CHAPTER, "upgrade")), default=0
        )
        if self._easel.is_one_shot or not any(isinstance(e, Turn) for e in events[start:]):
            return
        spare, last = Easel(self._presenter.task), None
        for at, event in enumerate(events):
            if isinstance(event, Turn):
                if at >= start:
                    self._lead_up_to_turn(spare, last)
                    self._chapter.append(event)
                last = Round(event)
            elif isinstance(event, Step):
                spare.redo(event)
                if last and self._chapter:
                    images = [spare.view(view) for view in event.shown]
                    reply = Reply(event.text, event.text if event.refused else None, images)
                    calls, written = last.turn.calls, Request(id="", tool=event.tool)
                    self.add_result(calls[len(last.steps)] if calls else written, reply)
                if last:
                    last.steps.append(spare.steps[-1])

    def shorten(self, why: str) -> bool:
        """The journal is told only if it helps. Otherwise the next run has the whole history."""
        if len(self._chapter) < 2:
            return False
        self._chapter, self._why_shortened = [], why
        return True

    def _lead_up_to_turn(self, easel: Easel, last: Round | None) -> None:
        self._shown = ()
        if not self._chapter:
            self._shown = self._presenter.views(easel, last, blank_canvas=False)
            self._chapter.append(self._presenter.situation(easel, self._shown, last))
        elif last and not last.steps:
            self._chapter.append(UserMessage([self._presenter.nudge(last)]))

    def _prompt(self) -> Prompt:
        messages, continues = list(self._chapter), bool(self._tools)
        return Prompt(self._instructions, messages, self._tools, continues, self._cache_key)

    def _excess(self, turn: Turn) -> str | None:
        contents = self._prompt().contents()
        pictures = [item for item in contents if isinstance(item, bytes)]
        text = sum(len(item.encode()) for item in contents if isinstance(item, str))
        if len(pictures) > MAX_PICTURES:
            return f"The conversation passed {MAX_PICTURES} pictures."
        if text + sum(map(len, pictures)) * 4 // 3 > MAX_BYTES:
            return f"The conversation passed {MAX_BYTES // 10**6} MB."
        if turn.tokens.input + turn.tokens.output > MAX_TOKENS:
            return f"The conversation passed {MAX_TOKENS:,} tokens."
        return None
