"""The errors that solpred raises on purpose."""


class SolpredError(Exception):
    """A failure with a message that is meant for the user."""


class UsageError(SolpredError, ValueError):
    """A wrong call: an unknown setting, a bad value, or options that exclude each other."""


class RowError(SolpredError):
    """One row cannot be used. The message becomes its ``status``, and the run goes on."""
