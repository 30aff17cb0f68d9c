"""Draws a bar chart as SVG."""

from __future__ import annotations

from html import escape

WIDTH = 560
LABELS = 80
BAR = 14
COLOURS = ["#1f6fb2", "#9cc3e4"]


def draw_bars(title: str, series: list[str], groups: dict[str, list[float]]) -> str:
    """Each group has a value for each of the series."""
    scale = (WIDTH - LABELS - 50) / max(max(values) for values in groups.values())
    parts = [f'<text x="8" y="18" font-weight="bold">{escape(title)}</text>']
    for index, name in enumerate(series):
        left = WIDTH - 120 * (len(series) - index)
        parts += [f'<rect x="{left}" y="8" width="12" height="12" fill="{COLOURS[index]}"/>',
                  f'<text x="{left + 16}" y="18">{escape(name)}</text>']
    top = 32
    for name, values in groups.items():
        parts.append(f'<text x="8" y="{top + BAR + 4}">{escape(name)}</text>')
        for value, colour in zip(values, COLOURS):
            length = round(value * scale)
            parts += [f'<rect x="{LABELS}" y="{top}" width="{length}" height="{BAR - 1}" '
                      f'fill="{colour}"/>',
                      f'<text x="{LABELS + length + 4}" y="{top + BAR - 3}">{value:.1f}</text>']
            top += BAR
        top += BAR // 2
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{top}" '
                      'font-family="sans-serif" font-size="12">',
                      '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])
