"""What is concluded from a fitted model: criteria, tests and diagnostics."""
