"""The core of rho_link and a real C node, joined by a simulated line, in simulated time. A seed repeats a run."""

import collections
import math
import os
import random
import struct
import subprocess

from rho_link import NoAnswerError
from rho_link.core import frames
from rho_link.core.calls import Call
from rho_link.core.events import Subscription
from rho_link.core.host import Host

EFFORT = int(os.environ.get("EFFORT", "1"))


class Wire:
    """One direction. It keeps frames in order."""

    def __init__(self, rig):
        self.rig, self.free_at, self.on_the_way, self.frames = rig, 0.0, collections.deque(), []
        self.is_lost = lambda frame: False

    def put(self, data):
        rig, frame = self.rig, frames.decode(data[1:-1])
        self.frames.append(frame)
        self.free_at = max(self.free_at, rig.now) + len(data) * 10 / rig.baud
        chance = rig.random.random()
        if self.is_lost(frame) or chance < rig.loss / 2:
            return
        if chance < rig.loss:
            data = bytearray(data)
            data[rig.random.randrange(len(data))] ^= 1 << rig.random.randrange(8)
        self.on_the_way.append((self.free_at + rig.delay, bytes(data)))

    def arrived(self):
        data = b""
        while self.on_the_way and self.on_the_way[0][0] <= self.rig.now:
            data += self.on_the_way.popleft()[1]
        return data


class Rig:
    def __init__(self, ledger, node="full", seed=0, loss=0.0, baud=115200, delay=0.002, poll=0.005, **options):
        self.ledger, self.random, self.now = ledger, random.Random(seed), 0.0
        self.loss, self.baud, self.delay, self.poll, self.echoes = loss, baud, delay, poll, False
        self.to_node, self.to_host = Wire(self), Wire(self)
        self.node, self.overruns, self.next_poll = None, 0, 0.0
        self.boot(node)
        self.new_host(**options)

    def new_host(self, **options):
        self.jobs, self.deadlines = [], {}
        self.host = Host(lambda: self.now, on_job=self.jobs.append, **options)
        self.host.on_stream()

    def boot(self, node="full"):
        self.power_off()
        command = [os.environ["NODE_" + node], self.ledger, "stepped"]
        self.node, self.booted = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE), self.now

    def power_off(self):
        if self.node:
            self.node.communicate()
            assert self.node.returncode == 0
        self.node = None

    def ran(self):
        """Returns the token of each handler that has run, in any life of the node."""
        return [int(line) for line in self.ledger.read_text().split()]

    def start(self, request, response=None, timeout=60.0, transfer=None):
        call = Call(request.LAYOUT, request.MESSAGE_ID, request.to_bytes(), lambda: None, transfer=transfer)
        if response:
            call.response_id, call.response_size = response.MESSAGE_ID, response.WIRE_SIZE
        self.host.start(call)
        self.deadlines[call] = self.now + timeout
        return call

    def call(self, request, response, timeout=60.0):
        call = self.start(request, response, timeout)
        self.finish(call)
        if isinstance(call.result, Exception):
            raise call.result
        return response.from_bytes(call.result)

    def subscribe(self, message):
        subscription = Subscription(message.LAYOUT, message.MESSAGE_ID, lambda: None)
        self.host.subscribe(subscription)
        return subscription

    def finish(self, *calls):
        self.run(lambda: all(call.result is not None for call in calls))

    def wait(self, seconds):
        end = self.now + seconds
        self.run(lambda: self.now >= end)

    def run(self, until, each_step=lambda: None):
        limit = self.now + 3600
        while each_step() or not until():
            assert self.now < limit, "it never ends"
            self._step()

    def _step(self):
        wake_at = self.host.advance()
        while self.to_node.free_at <= self.now and (data := self.host.line.take()):
            self.to_node.put(data)
            if self.echoes:
                self.host.receive(data)
        sent_at = self.to_node.free_at if self.host.line.has_output() else math.inf
        arrival = self.to_host.on_the_way[0][0] if self.to_host.on_the_way else math.inf
        self.now = max(self.now, min(wake_at, sent_at, arrival, self.next_poll))
        if self.now >= self.next_poll:
            self._poll()
        self.host.receive(self.to_host.arrived())
        self.deadlines = {call: end for call, end in self.deadlines.items() if call.result is None}
        for call, end in self.deadlines.items():
            if self.now >= end:
                self.host.give_up(call, NoAnswerError())

    def _poll(self):
        self.next_poll, data = self.now + self.poll, self.to_node.arrived()
        if not self.node:
            return
        self.node.stdin.write(struct.pack("II", int((self.now - self.booted) * 1000), len(data)) + data)
        self.node.stdin.flush()
        while size := self._number():
            self.to_host.put(self.node.stdout.read(size))
        self.overruns += self._number()

    def _number(self):
        return struct.unpack("I", self.node.stdout.read(4))[0]
