"""What follows from a chosen model: its groups, predictors and outcomes."""
