"""What Explore shows beside the live view."""

from collections.abc import Callable

from fdrcore.views.analysis import Analysis
from pages.parts.data.mismatches import mismatches
from pages.parts.data.rows import say_what_was_done
from pages.parts.explore import findings
from pages.parts.text import notice


def _unmatched_names(analysis: Analysis) -> None:
    if analysis.recipe and (sentences := mismatches(analysis.recipe)):
        notice(" ".join(sentences), "warning")


# Above the slider: only what changes how the graph must be read, in a line, and nothing when there is none.
NOTICES: list[Callable[[Analysis], None]] = [say_what_was_done, findings.ask_what_came_first, _unmatched_names]

# Under the link table, drawn again after each gesture. Each also gets the selected variables, as places in `names`.
PANELS: list[Callable[[Analysis, list[int]], None]] = [
    findings.offer_picture,
    findings.show_groups,
    findings.show_variables,
]
