"""The TRACE core: directories in, checked listings out."""
