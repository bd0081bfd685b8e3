"""Tables, each with the figure that belongs with it."""

from latentia.analyses.compare import Comparison
from latentia.analyses.record import Record
from latentia.analyses.results import FitResult
from latentia.report.class_tree import class_tree
from latentia.report.classes import ClassNames
from latentia.report.comparison_figures import ranking_figure, selected_profiles
from latentia.report.comparison_tables import agreement_tables, ranked_groups, ranking, selections
from latentia.report.figures import topic_figure
from latentia.report.model_tables import Topic, topic_tables
from latentia.report.plotting import Json
from latentia.report.profile_panels import profile_panels
from latentia.report.table import Table


class Section(Record):
    """A figure on its own takes its title and note from a table without rows."""

    table: Table
    figure: Json | None = None


def lineage_sections(result: FitResult, names: ClassNames) -> list[Section]:
    tree = Table(
        title="Class tree",
        note="How people move as a class is added. A class keeps the colour of its main parent. "
        "A clean split suggests a real subgroup; a sliver drawn from several classes may be noise.",
    )
    panels = Table(title="Profiles of every model", note="The colours are those of the tree.")
    return [
        Section(table=tree, figure=class_tree(result, names)),
        Section(table=panels, figure=profile_panels(result, names)),
    ]


def topic_sections(
    result: FitResult, n_classes: int, topic: Topic, class_names: list[str] | None
) -> list[Section]:
    tables = topic_tables(result, n_classes, topic, class_names)
    figure = topic_figure(result, n_classes, topic)
    return [Section(table=t, figure=figure if t is tables[-1] else None) for t in tables]


def comparison_sections(comparison: Comparison, results: list[FitResult]) -> list[Section]:
    """`results` are those of the comparison's fits."""
    sections = [Section(table=selections(comparison))]
    for group in ranked_groups(comparison):
        figure = ranking_figure(comparison, group)
        sections.append(Section(table=ranking(comparison, group), figure=figure))
    if profiles := selected_profiles(comparison, results):
        note = "A class has the colour of the class that it is paired with in the first fit."
        heading = Table(title="Profiles of the models that BIC selects", note=note)
        sections.append(Section(table=heading, figure=profiles))
    return sections + [Section(table=table) for table in agreement_tables(comparison)]
