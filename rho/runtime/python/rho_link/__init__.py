"""The host's end of a channel or a plain link, for the clients in a generated protocol.py.

with rho_link.connect("/dev/ttyACM0@115200") as link:
    MotorClient(link).set_speed(rpm=3000)

async with rho_link.connect_async("tcp://localhost:4000") as link:
    await AsyncMotorClient(link).set_speed(rpm=3000)
"""

from .async_link import AsyncLink
from .blocking_link import Link, Samples, connect
from .core.control import Peer
from .core.line import Stats
from .errors import (
    CallError,
    ClosedError,
    Code,
    DownError,
    LayoutError,
    LinkError,
    NoAnswerError,
    NoChannelError,
    RestartedError,
    TooLargeError,
)
from .subscriptions import AsyncSamples

connect_async = AsyncLink

__all__ = [
    "AsyncLink",
    "AsyncSamples",
    "CallError",
    "ClosedError",
    "Code",
    "DownError",
    "LayoutError",
    "Link",
    "LinkError",
    "NoAnswerError",
    "NoChannelError",
    "Peer",
    "RestartedError",
    "Samples",
    "Stats",
    "TooLargeError",
    "connect",
    "connect_async",
]
