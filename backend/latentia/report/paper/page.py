"""The report as one HTML file. It carries Plotly, and draws its own figures."""

from plotly.offline import get_plotlyjs

from latentia.analyses.findings import Findings
from latentia.report.paper.outline import outline
from latentia.report.paper.references import around_italics
from latentia.report.print_style import still
from latentia.report.table_export import TEMPLATES, slug


def html_report(findings: Findings, n_classes: int | None = None) -> str:
    """Of the model asked for, or else the user's choice, or else the one that BIC suggests."""
    report = outline(findings, n_classes)
    return TEMPLATES.get_template("report.html").render(
        report=report,
        figures=[still(figure) for figure in report.figures],
        around_italics=around_italics,
        slug=slug,
        plotly=get_plotlyjs(),
    )
