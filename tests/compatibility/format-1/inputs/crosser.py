async def agent(easel):
    easel.call("draw_line", {"x1": 0, "y1": 0, "x2": 64, "y2": 48})
