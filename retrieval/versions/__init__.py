"""Immutable versions of a directory: built, published, followed and cleared away."""
