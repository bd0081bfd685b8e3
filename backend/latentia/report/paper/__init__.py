"""The report: a draft of a paper's methods and results, with its tables and figures."""

from latentia.report.paper.page import html_report
from latentia.report.paper.word import word_report

__all__ = ["html_report", "word_report"]
