import os

# TRL needs PyTorch, which is too large for CI. The variable names the Python of examples/grpo.
collect_ignore = [] if os.environ.get("IMPASTO_TRL_PYTHON") else ["test_trl.py"]
