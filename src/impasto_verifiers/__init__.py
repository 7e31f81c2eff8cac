"""What `vf-eval impasto-verifiers` loads. verifiers finds task sets only in top-level packages."""

from impasto.adapters.verifiers_env import DrawingEnv, DrawingTaskset

__all__ = ["DrawingEnv", "DrawingTaskset"]
