"""The motor controller's acceptance tests, as a rig would run them."""

import asyncio
import io
import itertools
import zlib

import pytest
import rho_link
from protocol import (
    MAX_IMAGE_SIZE,
    MAX_RPM,
    AsyncMaintenanceClient,
    AsyncMotorClient,
    GetTimeResponse,
    MaintenanceClient,
    MotorClient,
    Phase,
    Refusals,
    SetSpeedError,
    UpdateError,
    clock_handlers,
)

# In seconds. It is long, since an emulator may share its processor.
PATIENCE = 60
NOON = 1_800_000_000


class Clock:
    def get_time(self, request):
        return GetTimeResponse(unix_s=NOON)


@pytest.fixture
def link(address):
    with rho_link.connect(address, timeout=PATIENCE, handlers=clock_handlers(Clock())) as link:
        yield link


def test_it_reaches_its_speed_stops_and_logs_that(link):
    motor, maintenance = MotorClient(link), MaintenanceClient(link)
    samples = motor.telemetry(timeout=PATIENCE)
    assert motor.set_speed(rpm=1500).previous_rpm == 0
    steady = next(sample for sample in itertools.islice(samples, 100) if sample.phase is Phase.STEADY)
    assert (steady.rpm, steady.target_rpm) == (1500, 1500)
    assert motor.stop().took_ms == maintenance.diagnose().last_stop_ms > 0

    log = io.BytesIO()
    maintenance.read_log(log)
    started, stopped = log.getvalue().decode().splitlines()
    assert started.endswith(" target rpm: 1500")
    assert NOON <= int(stopped.split()[0]) < NOON + 3600


def test_it_refuses_what_it_cannot_do(link):
    motor, maintenance = MotorClient(link), MaintenanceClient(link)
    with pytest.raises(SetSpeedError) as refusal:
        motor.set_speed(rpm=MAX_RPM + 1)
    assert refusal.value.max_rpm == MAX_RPM
    with pytest.raises(rho_link.CallError) as failure:
        motor.calibrate()
    assert failure.value.code is rho_link.Code.NOT_FOUND
    with pytest.raises(ValueError, match=r"SetRampRequest\.rate"):
        maintenance.set_ramp(rate=5)
    with pytest.raises(UpdateError):
        maintenance.update(bytes(MAX_IMAGE_SIZE + 1))
    assert maintenance.diagnose().refusals == Refusals.TOO_FAST


def test_calls_and_telemetry_go_on_during_an_update(address):
    image = bytes(range(256)) * 16

    async def main():
        async with rho_link.connect_async(address, timeout=PATIENCE) as link:
            motor, maintenance = AsyncMotorClient(link), AsyncMaintenanceClient(link)
            written, health, sample = await asyncio.gather(
                maintenance.update(image), maintenance.diagnose(), anext(motor.telemetry(timeout=PATIENCE))
            )
            assert (written.size, written.crc) == (len(image), zlib.crc32(image))
            assert health.last_stop_ms is None and sample.phase is Phase.STOPPED

            await motor.set_speed(rpm=-500)
            async for sample in motor.telemetry(timeout=PATIENCE):
                if sample.phase is Phase.STEADY:
                    return sample.rpm

    assert asyncio.run(asyncio.wait_for(main(), 2 * PATIENCE)) == -500
