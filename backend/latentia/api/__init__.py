"""The Python interface, and what the other interfaces share with it."""
