"""What a study found, finished or not."""

from latentia.report.simulation.replications import replication_csv, replication_frames
from latentia.report.simulation.sections import (
    simulation_exhibits,
    simulation_sections,
    simulation_tables,
)

__all__ = [
    "replication_csv",
    "replication_frames",
    "simulation_exhibits",
    "simulation_sections",
    "simulation_tables",
]
