"""Generated sections of hand-written Markdown, delimited by a pair of HTML comments."""

from collections.abc import Iterable, Sequence


def format_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def replace_section(document: str, name: str, text: str) -> str:
    """Returns `document` with `text` between <!-- name --> and <!-- end -->."""
    start_marker, end_marker = f"<!-- {name} -->\n", "<!-- end -->"
    start = document.index(start_marker) + len(start_marker)
    return document[:start] + text + document[document.index(end_marker, start) :]
