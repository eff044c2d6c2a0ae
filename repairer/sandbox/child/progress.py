"""Where a worker has got to, kept in shared memory so that it can be read after its death."""

import mmap

CANDIDATE, CASE, LINE, PROCESSES_STARTED, SHARING = range(5)
NOWHERE = -1


def new_progress() -> memoryview:
    progress = memoryview(mmap.mmap(-1, 20)).cast("i")
    progress[CANDIDATE] = progress[CASE] = NOWHERE
    return progress
