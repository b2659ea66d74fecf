"""The two failures that callers are expected to handle."""


class InputError(Exception):
    """A file, setting or argument cannot be used. The message says why and what to do."""


class UnavailableError(Exception):
    """A server or model did not answer. Trying again later may work."""
