"""The process that runs programs. The pool starts it with `python -m canvas_worker`.

It imports nothing else of Impasto's, so that it starts quickly and stays small.
"""
