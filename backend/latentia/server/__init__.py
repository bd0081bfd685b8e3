"""HTTP routes, sign-in, storage and the job queue."""
