"""What a link raises. A value that does not fit its message is a ValueError, as in generated code."""

import enum


class Code(enum.IntEnum):
    """The codes with which a node's runtime fails a call. A handler may return any other."""

    FAIL = -1
    INVALID_ARG = -2
    TIMEOUT = -3
    NO_MEM = -4
    NOT_SUPPORTED = -5
    BUSY = -6
    NOT_FOUND = -7
    IO = -8
    PROTOCOL = -9
    STATE = -10
    UNKNOWN = -100


class LinkError(Exception):
    """The base of the others."""


class CallError(LinkError):
    """The callee failed the call. `detail` has the bytes of the rpc's error, if there was one."""

    def __init__(self, code: int, detail: bytes = b"") -> None:
        super().__init__(code, detail)
        self.code = next((known for known in Code if known == code), code)
        self.detail = detail

    def __str__(self) -> str:
        name = f" ({self.code.name})" if isinstance(self.code, Code) else ""
        return f"the call failed with code {int(self.code)}{name}"


class LayoutError(LinkError):
    """The node lays a message out otherwise. `path` leads from `subject` to the field, and may be empty."""

    def __init__(self, subject: str, path: str, problem: str) -> None:
        super().__init__(subject, path, problem)
        self.subject, self.path, self.problem = subject, path, problem

    def __str__(self) -> str:
        return f"{self.subject}{'.' if self.path else ''}{self.path}: {self.problem}"


class RestartedError(LinkError):
    """The node restarted during the call, which ran once or not at all."""


class NoAnswerError(LinkError, TimeoutError):
    """The time ran out. A call ran once or not at all."""


class DownError(LinkError, ConnectionError):
    """There is no stream, or it was lost."""


class ClosedError(DownError):
    """The program has closed the link."""


class TooLargeError(LinkError):
    """The node cannot take so many bytes."""


class NoChannelError(LinkError):
    """A transfer met a plain link."""
