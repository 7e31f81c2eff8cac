"""`claude-code:MODEL`: Anthropic's Claude Code, run headless."""

import base64
import json
from typing import Any

from impasto.adapters.coding_cli.factory import STAND_IN_KEY, CodingCli
from impasto.adapters.coding_cli.process import Invocation
from impasto.adapters.coding_cli.program import Launch

_SWITCHES = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
    "DISABLE_TELEMETRY",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_AUTOUPDATER",
)


class ClaudeCode(CodingCli):
    harness = "claude-code"
    title = "Claude Code"
    command = "claude"
    npm_package = "@anthropic-ai/claude-code"
    provider = "anthropic"
    efforts = ("low", "medium", "high", "xhigh", "max")

    def invocation(self, launch: Launch) -> Invocation:
        servers = launch.sandbox.home / "mcp.json"
        easel = {"type": "http", "url": launch.mcp_url}
        servers.write_text(json.dumps({"mcpServers": {"easel": easel}}))
        arguments = [
            *("--print", "--verbose", f"--model={self.api.endpoint.model}"),
            *("--input-format", "stream-json", "--output-format", "stream-json"),
            *("--setting-sources", "", "--disable-slash-commands", "--no-session-persistence"),
            *("--tools", "Read,Write,Edit,Bash" if launch.has_shell else ""),
            *("--permission-mode", "acceptEdits", "--allowedTools", "Bash,mcp__easel"),
            *("--mcp-config", launch.sandbox.inside(servers), "--strict-mcp-config"),
            *(("--effort", self.spec.effort) if self.spec.effort else ()),
        ]
        content = [*map(_image, launch.pictures.values())]
        content.append({"type": "text", "text": launch.prompt})
        message = {"type": "user", "message": {"role": "user", "content": content}}
        return Invocation(arguments, self._environment(launch), json.dumps(message) + "\n")

    def failure_in(self, event: dict[str, Any]) -> str | None:
        # After an API error the subtype is still "success".
        if event.get("type") != "result" or not event.get("is_error"):
            return None
        return str(event.get("result") or event.get("errors") or event.get("subtype"))

    def worth_keeping(self, event: dict[str, Any]) -> dict[str, Any] | None:
        if event.get("type") == "assistant" or event.get("subtype") == "thinking_tokens":
            return None
        if event.get("type") == "user":
            return {"type": "user", "content": event.get("message", {}).get("content")}
        return event

    def _environment(self, launch: Launch) -> dict[str, str]:
        patience = str(self.api.milliseconds_for_the_cli)
        environment = dict.fromkeys(_SWITCHES, "1") | {
            "ANTHROPIC_API_KEY": STAND_IN_KEY,
            "ANTHROPIC_BASE_URL": launch.api_url,
            # Its errands would otherwise go to a model that the server may not have.
            "ANTHROPIC_DEFAULT_HAIKU_MODEL": self.api.endpoint.model,
            "CLAUDE_CODE_MAX_RETRIES": str(self.retries),
            "API_TIMEOUT_MS": patience,
            "MCP_TIMEOUT": patience,
            "MCP_TOOL_TIMEOUT": patience,
        }
        if self.spec.max_output_tokens:
            environment["CLAUDE_CODE_MAX_OUTPUT_TOKENS"] = str(self.spec.max_output_tokens)
        return environment


def _image(png: bytes) -> dict[str, Any]:
    source = {"type": "base64", "media_type": "image/png", "data": base64.b64encode(png).decode()}
    return {"type": "image", "source": source}


AGENT = ClaudeCode
