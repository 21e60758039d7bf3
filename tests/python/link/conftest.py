import random

import pytest
from simulation import Rig


@pytest.fixture
def new_rig(tmp_path, monkeypatch):
    # A host's first numbers are random, and change the lengths of its frames.
    rigs, numbers = [], random.Random(0)
    monkeypatch.setattr(random, "SystemRandom", lambda: numbers)

    def make(*arguments, **options):
        ledger = tmp_path / f"ledger{len(rigs)}"
        ledger.touch()
        rigs.append(Rig(ledger, *arguments, **options))
        return rigs[-1]

    yield make
    for rig in rigs:
        rig.power_off()
