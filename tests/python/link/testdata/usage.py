"""Under --strict, a mistake that mypy lets pass leaves its comment unused: an error."""

import asyncio
import io

import rho_link

from . import protocol


class Clock:
    def get_time(self, request: protocol.GetTimeRequest) -> protocol.GetTimeResponse:
        return protocol.GetTimeResponse(unix_ms=request.token)


class AsyncClock:
    async def get_time(self, _: protocol.GetTimeRequest) -> protocol.GetTimeResponse:
        raise protocol.GetTimeError(reason=1)


class Wrong:
    def get_time(self, request: protocol.GetTimeRequest) -> int:
        return request.token


def blocking(address: str) -> int:
    protocol.clock_handlers(Wrong())  # type: ignore[arg-type]
    with rho_link.connect(address, handlers=protocol.clock_handlers(Clock())) as link:
        protocol.AsyncPumpClient(link)  # type: ignore[arg-type]
        pump = protocol.PumpClient(link)
        pump.dose(token=1, rpm=2)  # type: ignore[call-arg]
        pump.dose(token=1, rpm="2", amps=3)  # type: ignore[arg-type]
        pump.update("text")  # type: ignore[arg-type]
        link.publish(protocol.Tick(ms=1))
        link.publish(protocol.DoseError())  # type: ignore[arg-type]
        pump.update(b"image")
        with open(address, "rb+") as file:
            pump.update(file)
            pump.read_log(file, size=1)
        for sample in pump.telemetry(timeout=1):
            print(sample.rpm, sample.volts)  # type: ignore[attr-defined]
        amps = next(link.subscribe(protocol.Setpoint)).amps
        return pump.dose(token=1, rpm=2, amps=amps, rate=9).speed


async def with_asyncio(address: str, source: asyncio.StreamReader) -> int:
    handlers = protocol.clock_handlers(AsyncClock())
    async with rho_link.connect_async(address, handlers=handlers) as link:
        protocol.PumpClient(link)  # type: ignore[arg-type]
        pump = protocol.AsyncPumpClient(link)
        await pump.update(source)
        await pump.read_log(io.BytesIO(), size=1)
        async for sample in pump.telemetry():
            print(sample.volts)  # type: ignore[attr-defined]
        return (await anext(pump.telemetry())).rpm
