"""Errors whose messages are for the user."""

from __future__ import annotations


class InputError(ValueError):
    """Something that the user gave cannot be used. The message says what and why, and is shown as it is."""


NO_ANSWER = "the host did not answer within the time limit"


class ProbeFailed(Exception):
    """A run of the probe gave no results."""

    def __init__(self, reason: str, *, connected: bool) -> None:
        super().__init__(" ".join(reason.split())[:400])
        self.connected = connected


class ControllerFailed(ProbeFailed):
    """The controller could not run ssh, which says nothing about the host."""
