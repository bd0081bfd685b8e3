"""File readers, the codebook and response patterns."""
