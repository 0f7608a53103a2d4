"""The README's bar chart."""

from html import escape

WIDTH, LABELS, ROW, TOP = 640, 190, 22, 40


def draw(ratios: list[tuple[str, float]]) -> str:
    """One bar for each job: how many times as fast as inferno it ran."""
    scale = (WIDTH - LABELS - 50) / max(ratio for _, ratio in ratios)
    bottom = TOP + ROW * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 26}" '
        'font-family="sans-serif" font-size="12" fill="#24262b">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="12" y="24" font-size="14" font-weight="bold">Times as fast as inferno</text>',
    ]
    for row, (name, ratio) in enumerate(ratios):
        y, length = TOP + ROW * row, ratio * scale
        parts += [
            f'<text x="{LABELS - 8}" y="{y + 13}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{LABELS}" y="{y}" width="{length:.1f}" height="17" rx="2" fill="#e8772e"/>',
            f'<text x="{LABELS + length + 6:.1f}" y="{y + 13}">{ratio:.1f}</text>',
        ]
    one = f"{LABELS + scale:.1f}"
    parts += [
        f'<path d="M{one} {TOP - 4}V{bottom + 2}" stroke="#24262b" stroke-dasharray="3 2"/>',
        f'<text x="{one}" y="{bottom + 16}" text-anchor="middle">inferno</text>',
        "</svg>\n",
    ]
    return "\n".join(parts)
