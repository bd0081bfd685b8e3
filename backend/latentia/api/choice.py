"""The user's own decision."""

from latentia.analyses.choice import Choice as Choice
