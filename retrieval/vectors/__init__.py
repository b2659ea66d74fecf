"""Stage 2: embeddings that find the words worth reading."""
