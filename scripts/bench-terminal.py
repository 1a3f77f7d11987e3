"""Times the terminal UI in a pseudo-terminal: its first frame, and how soon keys show while it indexes.

    python3 scripts/bench-terminal.py REPO COMMAND...

REPO is cloned, and so left as it is. COMMAND starts cra, such as dist/cra. Linux only: processor time comes from /proc.
"""

import fcntl, os, pty, select, statistics, struct, subprocess, sys, tempfile, termios, time

STARTS = 11
# Paste mode goes on when keys are read; before that, the terminal itself might echo them.
KEYS_ARE_READ = "\x1b[?2004h"
CONFIG = """[model]
name = "hf:never/opened"
[budget]
context_window = 8192
reserved_tokens = 1024
[solve]
max_attempts = 1
max_refinement_loops = 0
test_command = "true"
"""


class Terminal:
    def __init__(self, repo, command):
        self.started = time.perf_counter()
        self.pid, self.master = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
            os.execvpe(command[0], [*command, "--repo", repo], {**os.environ, "TERM": "xterm"})
        self.output = b""

    def wait_for(self, text, start=0):
        while text.encode() not in self.output[start:]:
            if not select.select([self.master], [], [], 120)[0]:
                sys.exit(f"Waited in vain for {text!r}.")
            self.output += os.read(self.master, 65536)

    def times(self):
        """Since the start: by the clock, and of the processor for all its threads and the children that have ended."""
        with open(f"/proc/{self.pid}/stat") as stat:
            ticks = stat.read().rsplit(")", 1)[1].split()[11:15]
        return 1000 * (time.perf_counter() - self.started), 1000 * sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def leave(self):
        os.write(self.master, b"\x03")
        try:
            while os.read(self.master, 65536):
                pass
        except OSError:
            os.waitpid(self.pid, 0)
            os.close(self.master)


def key_delays(repo, command):
    terminal = Terminal(repo, command)
    terminal.wait_for(KEYS_ARE_READ)
    delays = []
    while b"definitions" not in terminal.output:
        word, start, pressed = f"key{len(delays)}.", len(terminal.output), time.perf_counter()
        os.write(terminal.master, f"\x15{word}".encode())
        terminal.wait_for(word, start)
        delays.append(1000 * (time.perf_counter() - pressed))
        time.sleep(0.1)
    terminal.leave()
    return delays


def first_frame(repo, command):
    terminal = Terminal(repo, command)
    terminal.wait_for("What should change?")
    drawn = terminal.times()
    os.write(terminal.master, b"typed at once")
    terminal.wait_for(KEYS_ARE_READ)
    terminal.wait_for("typed at once", terminal.output.index(KEYS_ARE_READ.encode()))
    answered = terminal.times()
    terminal.leave()
    return *drawn, *answered


def report(what, values):
    print(f"{what}: median {statistics.median(values):.0f} ms, {min(values):.0f} to {max(values):.0f}, of {len(values)}")


if len(sys.argv) < 3:
    sys.exit(__doc__)
with tempfile.TemporaryDirectory() as clone:
    subprocess.run(["git", "clone", "--quiet", "--shared", sys.argv[1], clone], check=True)
    os.mkdir(f"{clone}/.clean_room")
    with open(f"{clone}/.clean_room/config.toml", "w") as config:
        config.write(CONFIG)
    report("A key, during the first index", key_delays(clone, sys.argv[2:]))
    starts = [first_frame(clone, sys.argv[2:]) for _ in range(STARTS)]
    for what, values in zip(["First frame", "  processor time", "First keys shown", "  processor time"], zip(*starts)):
        report(what, values)
