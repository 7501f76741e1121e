"""Every limit on untrusted code, in one place."""

from dataclasses import dataclass

MIB = 2**20
GIB = 2**30


@dataclass(frozen=True)
class Limits:
    """What all the processes of one sandbox may use together."""

    memory: int
    """Resident bytes."""
    processes: int
    """Processes and threads."""
    scratch: int
    """Bytes in each of /tmp and /dev/shm."""


PROGRAM = Limits(memory=2 * GIB, processes=64, scratch=256 * MIB)
AGENT = Limits(memory=8 * GIB, processes=1024, scratch=GIB)

PROGRAM_BYTES = 32 * MIB
PROGRAM_FILES = 2000
OUTPUT_BYTES = 16 * MIB
"""What a program may print in one episode."""
MESSAGE_BYTES = MIB
"""The largest message that the host reads from a sandbox."""
SIMULATORS = 8
"""Simulators that an agent may have open at once."""
CONNECTIONS = 32
"""Connections to a robot that may be open at once."""
