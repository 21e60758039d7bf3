"""Gives each test a board of its own under QEMU, once on a serial port and once on a socket."""

import contextlib
import re
import socket
import subprocess

import pytest


def pytest_addoption(parser):
    parser.addoption("--firmware", required=True, help="the ELF image to boot")
    parser.addoption("--machine", default="microbit", help="the board that QEMU emulates")


@contextlib.contextmanager
def emulator(config, *uart, **options):
    board = ["-M", config.getoption("machine"), "-kernel", config.getoption("firmware")]
    headless = ["-display", "none", "-monitor", "none", "-nic", "none"]
    with subprocess.Popen(["qemu-system-arm", *board, *headless, *uart], **options) as qemu:
        try:
            yield qemu
        finally:
            qemu.kill()


@pytest.fixture(params=["pty", "socket"])
def address(request):
    """What `rho_link.connect` takes. For real hardware, this would return "/dev/ttyACM0@115200"."""
    if request.param == "pty":
        with emulator(request.config, "-serial", "pty", stdout=subprocess.PIPE, text=True) as qemu:
            port = re.search(r"/dev/\S+", qemu.stdout.readline())
            assert port, "QEMU did not start"
            yield f"{port[0]}@115200"
        return
    # QEMU inherits a socket that already listens, so there is nothing to wait for.
    with socket.create_server(("127.0.0.1", 0)) as server:
        uart = f"socket,id=uart,fd={server.fileno()},server=on,wait=off,nodelay=on"
        with emulator(request.config, "-chardev", uart, "-serial", "chardev:uart", pass_fds=[server.fileno()]):
            yield f"tcp://127.0.0.1:{server.getsockname()[1]}"
