"""What was done about dependent rows, in words."""

from fdrcore.data.dataset import Dataset
from fdrcore.data.notes import Note, plural
from fdrcore.data.rows.description import row_summary
from fdrcore.search.skeleton import Skeleton


def role_notes(data: Dataset) -> list[Note]:
    """Why the group, the time and the adjusted columns are no variables."""
    if (structure := data.structure) is None:
        return []
    roles = {
        "It says which rows form a group": () if structure.group is None else (structure.group,),
        "It puts the rows in order": structure.time,
        "Every test is adjusted for it": structure.adjusted,
    }
    return [Note(column, f"{role}, so it gets no links.") for role, columns in roles.items() for column in columns]


def row_sentences(skeleton: Skeleton) -> list[str]:
    summary, structure = row_summary(skeleton.data), skeleton.data.structure
    sentences = [f"The rows were treated as follows. {summary}"] if summary else []
    if structure is None:
        return sentences
    levels = {part.level for part in skeleton.parts if structure.has_within_level and not part.scope.pooled}
    pooled = {column for part in skeleton.parts for column in part.scope.independent}
    designs = [part.skeleton.data.nuisance for part in skeleton.parts]
    effect = max((design.design_effect for design in designs if design is not None), default=1.0)
    return [
        *sentences,
        "Links within groups were tested given each group's mean." * ("within" in levels),
        "Links between groups were tested on one row of means for each group." * ("between" in levels),
        "Past values entered as variables that nothing could cause, and every test was given the past of both ends."
        * bool(structure.lags),
        f"The links of {plural(len(pooled), 'variable')} with no dependence between rows, given the others, were "
        "tested on all rows." * bool(pooled),
        "What was allowed for was regressed out of every variable, and the lost degrees of freedom were counted."
        * any(designs),
        f"The effective number of rows was divided by {effect:.2f} for the dependence left." * (effect >= 1.005),
        "One FDR covers all of these links." * (len(skeleton.parts) > 1),
    ]
