"""Stage 1: the knowledge graph of pantries, places and hours."""
