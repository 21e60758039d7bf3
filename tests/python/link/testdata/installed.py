import os
import pathlib
import socket
import subprocess
import sys

import rho_link
from protocol import PumpClient

package = pathlib.Path(rho_link.__file__).parent
assert package.is_relative_to(sys.prefix) and (package / "py.typed").exists(), package

try:
    rho_link.connect("no-such-port@9600")
    raise AssertionError("a port was opened")
except ImportError as error:
    assert "pyserial" in str(error)

with socket.create_server(("127.0.0.1", 0)) as server:
    with rho_link.connect(f"tcp://127.0.0.1:{server.getsockname()[1]}", timeout=60) as link:
        uart, _ = server.accept()
        node = subprocess.Popen([sys.argv[1], os.devnull], stdin=uart, stdout=uart)
        rpm = PumpClient(link).dose(token=1, rpm=3000, amps=2).rpm
        print(link.peer.build, rpm)
    node.kill()
