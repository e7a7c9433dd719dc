"""One loop owns all state, and slow work runs on lanes beside it.

The daemon's loop has real threads and a real clock. The virtual one has neither, which is how
`replay`, `understand` and the tests run the same code faster than real time.
"""

import heapq
import itertools
import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Protocol, TypeVar

log = logging.getLogger(__name__)

T = TypeVar("T")
Call = Callable[[], object]
Job = Callable[[], Call]  # Does the work, and returns what the loop should do with the result.


class Loop(Protocol):
    def now(self) -> float: ...

    def post(self, call: Call) -> None:
        """Have the loop make this call soon. Safe from any thread."""

    def worker(self, name: str) -> Callable[[Job], None]: ...


class Lane:
    """Does jobs one at a time, in order, and hands each outcome back on the loop."""

    def __init__(self, loop: Loop, name: str) -> None:
        self._submit = loop.worker(name)

    def run(
        self,
        work: Callable[[], T],
        then: Callable[[T], object],
        failed: Callable[[Exception], object],
    ) -> None:
        def job() -> Call:
            try:
                return partial(then, work())
            except Exception as error:
                return partial(failed, error)

        self._submit(job)


class RealLoop:
    def __init__(self) -> None:
        self._calls: queue.SimpleQueue[Call] = queue.SimpleQueue()
        self._running = True
        self._job_began: dict[threading.Thread, float] = {}

    @property
    def longest_job_s(self) -> float:
        """Of the jobs now running."""
        return self.now() - min(self._job_began.copy().values(), default=self.now())

    def now(self) -> float:
        return time.monotonic()

    def post(self, call: Call) -> None:
        self._calls.put(call)

    def worker(self, name: str) -> Callable[[Job], None]:
        jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()

        def work() -> None:
            while True:
                job = jobs.get()
                self._job_began[thread] = self.now()
                self.post(job())
                del self._job_began[thread], job

        thread = threading.Thread(target=work, name=name, daemon=True)
        thread.start()
        return jobs.put

    def run(self, tick: Call, every_s: float) -> None:
        """Make calls until stopped, and `tick` whenever the loop has caught up."""
        while self._running:
            try:
                self._calls.get(timeout=every_s)()
            except queue.Empty:
                pass
            except Exception:
                log.exception("A call on the main loop failed")
            # Never ahead of waiting sound, which may show that the person has not finished.
            if self._calls.empty():
                tick()

    def stop(self) -> None:
        self._running = False


class VirtualLoop:
    """Time passes only when told to. A job takes its real time, multiplied by `slowdown`."""

    def __init__(self, slowdown: float = 0) -> None:
        self._slowdown = slowdown
        self._now = 0.0
        self._order = itertools.count()
        self._calls: list[tuple[float, int, Call]] = []

    def now(self) -> float:
        return self._now

    def post(self, call: Call) -> None:
        self.later(0, call)

    def later(self, delay_s: float, call: Call) -> None:
        heapq.heappush(self._calls, (self._now + delay_s, next(self._order), call))

    def worker(self, name: str) -> Callable[[Job], None]:
        jobs: deque[Job] = deque()

        def start() -> None:
            began = time.perf_counter()
            outcome = jobs[0]()
            self.later((time.perf_counter() - began) * self._slowdown, partial(finish, outcome))

        def finish(outcome: Call) -> None:
            jobs.popleft()
            if jobs:
                self.post(start)
            outcome()

        def submit(job: Job) -> None:
            jobs.append(job)
            if len(jobs) == 1:
                self.post(start)

        return submit

    def advance(self, seconds: float) -> None:
        until = self._now + seconds
        while self._calls and self._calls[0][0] <= until:
            self._now, _, call = heapq.heappop(self._calls)
            call()
        self._now = until
