"""What the coding CLIs share.

A CLI runs in a sandbox that has one listening socket and no other way out. The harness serves
that socket: the easel as an MCP server, and the model's API behind a proxy that holds the key.
"""
