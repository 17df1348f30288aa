"""Moved to `queueconf.core.changes.impact.text_report`."""

from queueconf.core.changes.impact.text_report import MarkdownReport as MarkdownReport
