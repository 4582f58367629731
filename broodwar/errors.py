"""The errors that users are meant to read: one line with the subject, the cause and the remedy."""


class AdvisorError(Exception):
    """Something that the user can put right. The command line prints it without a traceback."""

    def __init__(self, subject: object, cause: str, remedy: str) -> None:
        super().__init__(str(subject), cause, remedy)
        self.subject = str(subject)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.subject}: {self.cause}. {self.remedy}."


class InputError(AdvisorError, ValueError):
    """A file, message or argument that cannot be used."""


class GameConnectionError(AdvisorError):
    """There is no game to attach to, its BWAPI is of the wrong version, or it went away."""
