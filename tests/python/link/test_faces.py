"""The blocking link and that for asyncio, with generated clients, on sockets and pseudo-terminals."""

import asyncio
import concurrent.futures
import contextlib
import gc
import inspect
import io
import os
import re
import socket
import subprocess
import threading
import time
import tty
import zlib

import manual
import pytest
import rho_link
from later import protocol as later
from pump import protocol as pump
from swapped import protocol as swapped

PATIENCE = 60


class Board:
    """An address at which a new node runs for each connection, or one node on a pseudo-terminal."""

    def __init__(self, folder, kind, node):
        self.ledger, self.node, self.nodes, self.stack = folder / "ledger", node, [], contextlib.ExitStack()
        self.ledger.touch()
        if kind == "pty":
            self.uart, port = os.openpty()
            tty.setraw(port)
            self.stack.callback(os.close, port)
            self.address = os.ttyname(port) + "@115200"
            self._boot(self.uart)
            os.close(self.uart)
            return
        if kind == "tcp":
            self.server = socket.create_server(("127.0.0.1", 0))
            self.address = f"tcp://127.0.0.1:{self.server.getsockname()[1]}"
        else:
            # A short path, whatever the folder's.
            self.server, self.address = socket.create_server("uart", family=socket.AF_UNIX), "unix://uart"
        thread = threading.Thread(target=self._accept)
        thread.start()
        self.stack.enter_context(self.server)
        self.stack.callback(thread.join)
        self.stack.callback(self.server.shutdown, socket.SHUT_RDWR)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                with self.server.accept()[0] as uart:
                    if uart.family != socket.AF_UNIX:
                        uart.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self._boot(uart)

    def _boot(self, uart):
        self.nodes.append(subprocess.Popen([os.environ["NODE_" + self.node], self.ledger], stdin=uart, stdout=uart))

    def unplug(self):
        for node in list(self.nodes):
            node.kill()
            node.wait()

    def await_token(self, token):
        eventually(lambda: str(token) in self.ledger.read_text().split())


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def new_board(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    boards = []
    yield lambda kind="tcp", node="full": boards.append(Board(tmp_path, kind, node)) or boards[-1]
    for board in boards:
        board.stack.close()
        board.unplug()
    eventually(lambda: threading.active_count() == 1)


def connect(board, **options):
    return rho_link.connect(board.address, timeout=PATIENCE, **options)


class Clock:
    def get_time(self, request):
        if request.token == 1:
            raise pump.GetTimeError(reason=9)
        if request.token == 2:
            raise rho_link.CallError(rho_link.Code.BUSY)
        return {3: None, 4: pump.GetTimeResponse(-1)}.get(request.token, pump.GetTimeResponse(2**64 - 1))


@pytest.mark.parametrize("kind", ["tcp", "unix", "pty"])
def test_everything_blocking(new_board, kind, tmp_path, caplog):
    board = new_board(kind)
    with connect(board, handlers=pump.clock_handlers(Clock())) as link:
        client = pump.PumpClient(link)
        assert client.dose(token=1, rpm=3000, amps=2) == pump.DoseResponse(1, 3000, 2)
        assert link.peer.build == "pump 1.0" and link.stats.round_trip > 0
        with pytest.raises(pump.DoseError) as failure:
            client.dose(token=2, rpm=0, amps=101)
        assert (failure.value.limit, failure.value.__cause__.code) == (100, rho_link.Code.STATE)
        with pytest.raises(rho_link.CallError, match="BUSY"):
            client.dose(token=3, rpm=0, amps=-1)
        with pytest.raises(rho_link.CallError, match="NOT_FOUND"):
            client.unserved()
        for rpm in (3001, 2**15, "fast"):
            with pytest.raises(ValueError, match=r"DoseRequest\.rpm"):
                client.dose(token=4, rpm=rpm, amps=0)
        with pytest.raises(rho_link.LayoutError):
            swapped.PumpClient(link).dose(token=5, rpm=3000, amps=2)
        assert board.ledger.read_text().split() == ["1", "2", "3"]

        link.publish(pump.Setpoint(42))
        samples = client.telemetry(timeout=PATIENCE)
        client.report(period_ms=1)
        assert [next(samples) for _ in range(3)] == [pump.Telemetry(count, 1000, 42) for count in (1, 2, 3)]
        samples.close()
        assert list(samples) == []
        with pytest.raises(rho_link.LayoutError):
            next(swapped.PumpClient(link).telemetry())
        with pytest.raises(TimeoutError, match=r"pump\.v1\.Aborted"):
            next(client.aborted(timeout=0.01))

        answers = [client.ask(token=token) for token in range(5)]
        assert answers[:3] == [pump.AskResponse(0, 2**64 - 1), pump.AskResponse(-1, reason=9), pump.AskResponse(-6)]
        assert answers[3:] == [pump.AskResponse(-1)] * 2 and "GetTimeResponse.unix_ms" in caplog.text

        size = 80000 if kind == "unix" else 5000
        with open(tmp_path / "log", "w+b") as file:
            assert client.read_log(file, size=size).size == size
            file.seek(0)
            assert client.update(file).crc == zlib.crc32(bytes(offset % 251 for offset in range(size)))
        with pytest.raises(pump.UpdateError, match="at=10"):
            client.update(bytes(1000), fail_at=10)


@pytest.mark.parametrize("kind", ["tcp", "pty"])
def test_everything_with_asyncio(new_board, kind):
    class LaterClock:
        async def get_time(self, request):
            return later.GetTimeResponse(unix_ms=(await client.dose(token=request.token, rpm=5, amps=0)).rpm)

    async def main():
        nonlocal client
        handlers = later.clock_handlers(LaterClock())
        async with rho_link.connect_async(board.address, timeout=PATIENCE, adapt=True, handlers=handlers) as link:
            client = later.AsyncPumpClient(link)
            answers = await asyncio.gather(*(client.dose(token=n, rpm=n, amps=1) for n in range(200)))
            assert [answer.rpm for answer in answers] == list(range(200))
            with pytest.raises(later.DoseError, match="most=100"):
                await client.dose(token=0, rpm=0, amps=101)
            assert (await client.ask(token=1)).unix_ms == 5

            samples = client.telemetry(timeout=PATIENCE)
            await client.report(period_ms=1)
            async for sample in samples:
                assert sample == later.Telemetry(amps=7, count=1)
                break
            await client.report(period_ms=0)

            sink, source = io.BytesIO(), asyncio.StreamReader()
            await client.read_log(sink, size=5000)
            source.feed_data(sink.getvalue())
            source.feed_eof()
            assert (await client.update(source)).crc == zlib.crc32(sink.getvalue())

            aborts, stalled = client.aborted(timeout=PATIENCE), asyncio.Event()

            class Stalled:
                async def read(self, size):
                    stalled.set()
                    await asyncio.Event().wait()

            task = asyncio.create_task(client.update(Stalled()))
            await stalled.wait()
            task.cancel()
            assert (await anext(aborts)).code == rho_link.Code.STATE

    board, client = new_board(kind), None
    asyncio.run(main())


def test_the_manuals_example(new_board, capsys):
    board = new_board()
    manual.drive(board.address)
    asyncio.run(manual.save_log(board.address))
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", inspect.getsource(manual)) != []
    assert os.path.getsize("pump.log") == 1000


def test_a_plain_link_needs_no_setting(new_board):
    with connect(new_board(node="plain")) as link:
        client = pump.PumpClient(link)
        samples = client.telemetry(timeout=PATIENCE)
        assert link.greet(timeout=0.05) is None
        link.publish(pump.Setpoint(42))
        assert client.dose(token=1, rpm=3000, amps=2) == pump.DoseResponse(1, 3000, 2)
        assert next(samples) == pump.Telemetry(1, 3000, 42)
        for size in range(240, 262):
            assert client.echo(data=b"\xff" * size).data == b"\xff" * size
        with pytest.raises(pump.DoseError):
            client.dose(token=2, rpm=0, amps=101)
        with pytest.raises(rho_link.NoChannelError):
            client.update(b"image")
        assert link.greet() is None and link.stats.dropped == 0


def test_a_redial_reaches_a_board_that_was_rolled_back_and_forward(new_board):
    board = new_board()
    with connect(board, redial=True) as link:
        client = pump.PumpClient(link)
        samples = client.telemetry(timeout=PATIENCE)
        assert link.greet().build == "pump 1.0"

        def reflash(node):
            eventually(lambda: board.nodes and board.nodes[-1].poll() is None)
            board.node, count = node, len(board.nodes)
            board.unplug()
            eventually(lambda: len(board.nodes) > count and link._link._host.state.name != "DOWN")

        reflash("plain")
        assert client.dose(token=7, rpm=1, amps=0).token == 7 and next(samples).count == 7 and link.peer is None
        reflash("full")
        client.report(period_ms=1)
        assert next(samples).rpm == 1000 and link.peer


@pytest.mark.parametrize("kind", ["tcp", "pty"])
@pytest.mark.parametrize("error", [rho_link.DownError, rho_link.ClosedError])
def test_losing_or_closing_a_link_ends_what_waits(new_board, kind, error):
    board = new_board(kind)
    with connect(board) as link, concurrent.futures.ThreadPoolExecutor() as threads:
        client = pump.PumpClient(link)
        waiting = [threads.submit(next, client.telemetry()), threads.submit(client.wait, token=1, ms=10**6)]
        board.await_token(1)
        link.close() if error is rho_link.ClosedError else board.unplug()
        assert [type(future.exception(PATIENCE)) for future in waiting] == [error, error]
        for later_use in (client.unserved, client.telemetry, link.greet):
            with pytest.raises(error):
                later_use()


def test_a_deadline_ends_a_call_and_the_link_goes_on(new_board):
    with connect(new_board()) as link:
        client = pump.PumpClient(link)
        with pytest.raises(rho_link.NoAnswerError, match=r"pump\.v1\.WaitRequest"):
            client.wait(token=1, ms=10**6, timeout=0.05)
        with concurrent.futures.ThreadPoolExecutor(8) as threads:
            tokens = threads.map(lambda token: client.dose(token=token, rpm=0, amps=0).token, range(100))
        assert list(tokens) == list(range(100))


def test_a_sources_or_sinks_error_cancels_its_transfer(new_board):
    class Broken:
        def read(self, size):
            raise OSError("bad disk")

        write = read

    with connect(new_board()) as link:
        client = pump.PumpClient(link)
        aborts = client.aborted(timeout=PATIENCE)
        for transfer in (lambda: client.update(Broken()), lambda: client.read_log(Broken(), size=10**7)):
            with pytest.raises(OSError, match="bad disk"):
                transfer()
            assert next(aborts).code == rho_link.Code.STATE
        with pytest.raises(TypeError, match="must give bytes"):
            client.update(io.StringIO("text"))


def test_what_is_published_leaves_before_the_link_closes(new_board):
    board = new_board("pty")
    with connect(board) as link:
        link.greet()
        link.publish(pump.Tick(123))
    board.await_token(123)


def test_a_subscription_that_is_dropped_is_forgotten(new_board):
    with connect(new_board()) as link:
        client = pump.PumpClient(link)
        for _ in range(10):
            client.telemetry()
        gc.collect()
        client.report(period_ms=0)
        assert link._link._host._events.subscriptions == []


def test_an_address_that_cannot_be_opened(new_board, tmp_path):
    for address in ("", "tcp://localhost", "tcp://localhost:x", "udp://localhost:1", "unix://", "port@fast", "port@0"):
        with pytest.raises(ValueError, match="is not tcp://HOST:PORT"):
            rho_link.connect(address)
    for address in ("unix://nothing", f"{tmp_path}/nothing@9600"):
        with pytest.raises(rho_link.DownError, match="nothing"):
            rho_link.connect(address)
    board = new_board("pty")
    with connect(board), pytest.raises(rho_link.DownError, match="lock"):
        connect(board)
