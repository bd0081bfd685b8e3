"""Analyses: a spec and a data set in, a result out."""
