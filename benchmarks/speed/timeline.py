"""Draws each model call as a bar, from the model server's record."""

WIDTH, LEFT, PLOT, LANE = 900, 20, 850, 12
COLOURS = {
    "analyzer": "#0072b2",
    "creator": "#e69f00",
    "copy clerk": "#f0e442",
    "reviewer": "#009e73",
    "set reviewer": "#cc79a7",
}


def draw(path, runs):
    longest = max(call.sent[-1] - run.began for run in runs.values() for call in run.calls)
    scale = PLOT / longest
    shapes, y = [], 26
    for name, run in runs.items():
        shapes.append(_text(LEFT, y, f"{name}: the last draft after {run.seconds:.1f} s", "bold"))
        lanes = {}
        for call in run.calls:
            lane = next((n for n, free in lanes.items() if free <= call.began), len(lanes))
            lanes[lane] = call.sent[-1]
            x, width = (call.began - run.began) * scale, (call.sent[-1] - call.began) * scale
            shapes.append(_bar(LEFT + x, y + 10 + lane * LANE, width, COLOURS[call.role]))
        y += len(lanes) * LANE + 40
    shapes += [_text(LEFT + s * scale, y - 12, f"{s} s") for s in range(0, int(longest) + 1, 10)]
    for position, (role, colour) in enumerate(COLOURS.items()):
        x = LEFT + position * 120
        shapes += [_bar(x, y + 6, 10, colour), _text(x + 15, y + 15, role)]
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + 30}"'
        ' font-family="sans-serif" font-size="13">\n'
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )


def _bar(x, y, width, colour):
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{LANE - 2}" fill="{colour}"/>'


def _text(x, y, words, weight="normal"):
    return f'<text x="{x:.1f}" y="{y}" font-weight="{weight}">{words}</text>'
