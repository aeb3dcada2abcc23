"""A line chart in SVG, over a logarithmic axis."""

import math
from collections.abc import Sequence
from html import escape

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 720, 320, 44, 130, 44, 32
COLOURS = ["#d9480f", "#52606d", "#8795a1"]
GRID_STEP = 5


def draw_chart(title: str, places: Sequence[float], lines: dict[str, list[float]]) -> str:
    highest = GRID_STEP * math.ceil(max(map(max, lines.values())) / GRID_STEP)

    def x(place: float) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * math.log(place / places[0], places[-1] / places[0]), 1)

    def y(value: float) -> float:
        return round(HEIGHT - BOTTOM - (HEIGHT - BOTTOM - TOP) * value / highest, 1)

    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}"'
             ' font-family="sans-serif" font-size="13">',
             '<rect width="100%" height="100%" fill="white"/>',
             f'<text x="12" y="24" font-weight="bold">{escape(title)}</text>']
    for value in range(0, highest + 1, GRID_STEP):
        parts += [f'<path d="M{LEFT} {y(value)}H{WIDTH - RIGHT}" stroke="#e4e7eb"/>',
                  f'<text x="{LEFT - 8}" y="{y(value) + 4}" text-anchor="end">{value}</text>']
    parts += [f'<text x="{x(place)}" y="{HEIGHT - 12}" text-anchor="middle">{place}</text>'
              for place in places if math.log2(place).is_integer()]
    for row, (colour, (name, values)) in enumerate(zip(COLOURS, lines.items())):
        points = " ".join(f"{x(place)},{y(value)}" for place, value in zip(places, values))
        parts += [f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>',
                  f'<text x="{WIDTH - RIGHT + 12}" y="{TOP + 20 * row + 4}" fill="{colour}">{escape(name)}</text>']
    return "\n".join([*parts, "</svg>\n"])
