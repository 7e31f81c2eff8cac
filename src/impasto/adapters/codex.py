"""`codex:MODEL`: OpenAI's Codex CLI, run headless."""

from typing import Any

from impasto.adapters import coding_cli
from impasto.adapters.coding_cli.factory import STAND_IN_KEY, CodingCli
from impasto.adapters.coding_cli.process import Invocation
from impasto.adapters.coding_cli.program import Launch
from impasto.models.providers import EFFORTS
from impasto.templates import fill

_KNOWN_ANYWAY = ("agent_message", "reasoning")


class Codex(CodingCli):
    harness = command = "codex"
    title = "Codex"
    npm_package = "@openai/codex"
    provider = "openai"
    efforts = EFFORTS

    def invocation(self, launch: Launch) -> Invocation:
        settings = fill(
            coding_cli.__name__,
            "codex.toml.jinja",
            launch=launch,
            effort=self.spec.effort,
            retries=self.retries,
            milliseconds=self.api.milliseconds_for_the_cli,
        )
        folder = launch.sandbox.home / ".codex"
        folder.mkdir()
        (folder / "config.toml").write_text(settings)
        for name, png in launch.pictures.items():
            (launch.sandbox.home / name).write_bytes(png)
        attached = (launch.sandbox.inside(launch.sandbox.home / name) for name in launch.pictures)
        # Codex's own sandbox adds nothing inside ours, and many systems forbid nesting it.
        access = "danger-full-access" if launch.sandbox.confined else "workspace-write"
        arguments = [
            *("exec", "--json", "--skip-git-repo-check", "--ephemeral", "--sandbox", access),
            f"--model={self.api.endpoint.model}",
            *(f"--image={path}" for path in attached),
        ]
        return Invocation([*arguments, "--", "-"], {"MODEL_KEY": STAND_IN_KEY}, launch.prompt)

    def failure_in(self, event: dict[str, Any]) -> str | None:
        if event.get("type") != "turn.failed":
            return None
        return str((event.get("error") or {}).get("message") or "Its turn failed.")

    def worth_keeping(self, event: dict[str, Any]) -> dict[str, Any] | None:
        item = event.get("item") or {}
        is_step = item.get("type") == "mcp_tool_call" and not item.get("error")
        if is_step or item.get("type") in _KNOWN_ANYWAY or event.get("type") == "item.started":
            return None
        return event


AGENT = Codex
