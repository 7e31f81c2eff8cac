"""The families whose answer must be searched for, and the solvers that check them.

A solver only answers questions with yes or no, through `LineDrawing.ask`. It never makes a
choice, so a seed gives the same puzzle with every version of the solver.
"""
