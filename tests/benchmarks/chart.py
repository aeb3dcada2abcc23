"""A bar chart in SVG."""

from dataclasses import dataclass
from html import escape

WIDTH, LEFT, RIGHT, ROW = 760, 210, 140, 28
# A bar longer than this many times the marked one is cut off, so that the short ones stay legible.
LONGEST = 12


@dataclass(frozen=True)
class Bar:
    name: str
    value: float
    label: str
    marked: bool


def draw_chart(title: str, bars: list[Bar]) -> str:
    limit = LONGEST * next(bar.value for bar in bars if bar.marked)
    scale = (WIDTH - LEFT - RIGHT) / min(max(bar.value for bar in bars), limit)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{ROW * (len(bars) + 2)}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="12" y="24" font-weight="bold">{escape(title)}</text>',
    ]
    for row, bar in enumerate(sorted(bars, key=lambda bar: bar.value)):
        top, length = ROW * (row + 1.5), min(bar.value, limit) * scale
        colour = "#d9480f" if bar.marked else "#8795a1"
        lines += [
            f'<text x="{LEFT - 8}" y="{top + 15}" text-anchor="end">{escape(bar.name)}</text>',
            f'<rect x="{LEFT}" y="{top}" width="{length:.1f}" height="20" fill="{colour}"/>',
            f'<text x="{LEFT + length + 8:.1f}" y="{top + 15}">{escape(bar.label)}</text>',
        ]
        if bar.value > limit:
            lines.append(f'<path d="M{LEFT + length - 30:.1f} {top - 2}l-8 24" stroke="white" stroke-width="5"/>')
    return "\n".join([*lines, "</svg>\n"])
