"""The results of the benchmarks, and their chart."""

from dataclasses import dataclass
from html import escape

LABELS, BARS, ROW = 430, 300, 26


@dataclass
class Row:
    """One of our figures beside the peer's."""

    work: str
    ours: float
    peer: float
    unit: str
    bar: float

    @property
    def ratio(self) -> float:
        return self.ours / self.peer


def draw(rows: list[Row]) -> str:
    """Return an SVG with a bar for each ratio, scaled so that all limits lie on one line."""
    width, height, limit = LABELS + BARS + 190, ROW * (len(rows) + 2), LABELS + BARS
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        f'<text x="{limit}" y="18" text-anchor="end">Ratio to the peer, against its limit (shorter is better)</text>',
    ]
    for index, row in enumerate(rows):
        top, length = ROW * (index + 1) + 4, round(BARS * min(row.ratio / row.bar, 1.15))
        colour = "#3b7dbf" if row.ratio <= row.bar else "#c8502e"
        shapes += [
            f'<text x="{LABELS - 8}" y="{top + 14}" text-anchor="end">{escape(row.work)}</text>',
            f'<rect x="{LABELS}" y="{top}" width="{length}" height="{ROW - 8}" fill="{colour}"/>',
            f'<text x="{limit + 50}" y="{top + 14}">{row.ratio:.2f}x of {row.bar:.3g}x</text>',
        ]
    shapes += [f'<path d="M{limit} {ROW}V{height - ROW + 4}" stroke="black"/>', "</svg>\n"]
    return "\n".join(shapes)
