"""Runs the commands of a JSON job on standard input, one after another, and prints what each used.

It is a program of its own, and imports little, because Linux counts the memory of whatever starts a process
in that process's peak. A command that fails ends it, with that command's last message.
"""

import json
import os
import signal
import sys
import time


def run(command: list[str], timeout_s: float) -> dict[str, float]:
    from_process, to_here = os.pipe()
    streams = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0), (os.POSIX_SPAWN_DUP2, to_here, 2)]
    start = time.perf_counter()
    process = os.posix_spawn(command[0], command, os.environ, file_actions=streams)
    os.close(to_here)
    signal.signal(signal.SIGALRM, lambda *_: os.kill(process, signal.SIGKILL))
    signal.setitimer(signal.ITIMER_REAL, timeout_s)
    with os.fdopen(from_process, errors="replace") as stream:
        messages = stream.read()
    _, status, usage = os.wait4(process, 0)
    elapsed_s = time.perf_counter() - start
    signal.setitimer(signal.ITIMER_REAL, 0)
    if elapsed_s >= timeout_s:
        sys.exit(f"took over {timeout_s:g} s")
    if status != 0:
        sys.exit(messages.strip() or f"exit status {os.waitstatus_to_exitcode(status)}")
    return {
        "elapsed_ms": 1000 * elapsed_s,
        "processor_ms": 1000 * (usage.ru_utime + usage.ru_stime),
        "peak_mib": usage.ru_maxrss / 1024,
    }


if __name__ == "__main__":
    job = json.load(sys.stdin)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: job["cores"]])
    print(json.dumps([run(command, job["timeout_s"]) for command in job["commands"]]))
