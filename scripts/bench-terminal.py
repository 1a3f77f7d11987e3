"""Times the terminal UI in a pseudo-terminal: its first frame, its keys while it indexes, and a follow-up's request.

    python3 scripts/bench-terminal.py REPO COMMAND...

REPO is cloned, and so left as it is; it must hold Python files. COMMAND starts cra, such as dist/cra. The variables
STARTS and CONVERSATIONS say how often each is repeated. Linux only: processor time comes from /proc.
"""

import fcntl, http.server, json, os, pty, select, statistics, struct, subprocess, sys, tempfile, termios, threading, time

STARTS = 11
CONVERSATIONS = 3
# The first task follows only questions, and each later turn follows a change that was applied.
TURNS = ["question", "question", "task", "task", "question", "task"]
READING_SECONDS = 2
# Paste mode goes on when keys are read; before that, the terminal itself might echo them.
KEYS_ARE_READ = "\x1b[?2004h"
CONFIG = """[model]
name = "scripted"
base_url = "%s"
[budget]
context_window = 16384
reserved_tokens = 1024
[solve]
max_attempts = 1
max_refinement_loops = 0
test_command = "true"
"""


class Model(http.server.BaseHTTPRequestHandler):
    """Answers a question with a word, and a task with an edit. Calls `on_request` as each arrives."""

    def do_GET(self):
        self.answer(200 if self.path == "/v1/models" else 404, "application/json", '{"data": [{"id": "scripted"}]}')

    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        if self.path != "/v1/chat/completions":
            return self.answer(404, "application/json", "{}")
        chunk = {"choices": [{"index": 0, "delta": {"content": Model.on_request()}, "finish_reason": "stop"}]}
        time.sleep(1)
        self.answer(200, "text/event-stream", f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n")

    def answer(self, status, kind, body):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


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

    def rest(self, seconds):
        deadline = time.perf_counter() + seconds
        while select.select([self.master], [], [], max(0, deadline - time.perf_counter()))[0]:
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


def conversation(repo, command):
    """For each turn, the time from Enter to its request. The tests are `true`, and their time is not taken off."""
    sources = subprocess.check_output(["git", "-C", repo, "ls-files", "*.py"], text=True).split("\n")[:-1]
    sources = sorted((path for path in sources if "test" not in path), key=lambda path: os.path.getsize(f"{repo}/{path}"))
    path = sources[len(sources) * 9 // 10]
    terminal = Terminal(repo, [*command, "--yes"])
    terminal.wait_for(KEYS_ARE_READ)
    terminal.rest(3 * READING_SECONDS)
    timed = []
    for kind in TURNS:
        name = f"LIMIT_{time.time_ns()}"
        with open(f"{repo}/{path}") as source:
            lines = source.read().split("\n")
        line = next(line for line in lines if "import " in line and line[0] != " " and lines.count(line) == 1 and "(" not in line)
        edit = f"{path}\n<<<<<<< SEARCH\n{line}\n=======\n{line}\n{name} = 1\n>>>>>>> REPLACE\n"
        arrivals = []
        Model.on_request = lambda: arrivals.append(terminal.times()) or (edit if kind == "task" else "Nothing.")
        os.write(terminal.master, (f"Add a constant {name} to {path}" if kind == "task" else f"What does {path} check?").encode())
        terminal.rest(0.3)
        start, before = len(terminal.output), terminal.times()
        os.write(terminal.master, b"\r")
        terminal.wait_for("Applied to" if kind == "task" else "cra show", start)
        timed.append([after - earlier for after, earlier in zip(arrivals[0], before)])
        terminal.rest(READING_SECONDS)
    terminal.leave()
    return timed


def report(what, values):
    print(f"{what}: median {statistics.median(values):.0f} ms, {min(values):.0f} to {max(values):.0f}, of {len(values)}")


if len(sys.argv) < 3:
    sys.exit(__doc__)
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Model)
threading.Thread(target=server.serve_forever, daemon=True).start()
with tempfile.TemporaryDirectory() as clone, tempfile.TemporaryDirectory() as cache:
    os.environ.update(CRA_CACHE_DIR=cache, CRA_MODEL_SERVERS="none")
    subprocess.run(["git", "clone", "--quiet", "--shared", sys.argv[1], clone], check=True)
    os.mkdir(f"{clone}/.clean_room")
    with open(f"{clone}/.clean_room/config.toml", "w") as config:
        config.write(CONFIG % f"http://127.0.0.1:{server.server_port}")
    report("A key, during the first index", key_delays(clone, sys.argv[2:]))
    # As an editor does. Git reads every file that is as new as its index, each time.
    subprocess.run(["git", "-C", clone, "update-index", "--refresh", "--force-write-index"], check=True)
    talks = [conversation(clone, sys.argv[2:]) for _ in range(int(os.environ.get("CONVERSATIONS", CONVERSATIONS)))]
    for number, (kind, times) in enumerate(zip(TURNS, zip(*talks)), 1):
        for what, values in zip([f"Turn {number}, a {kind}", "  processor time"], zip(*times)):
            report(what, values)
    starts = [first_frame(clone, sys.argv[2:]) for _ in range(int(os.environ.get("STARTS", STARTS)))]
    for what, values in zip(["First frame", "  processor time", "First keys shown", "  processor time"], zip(*starts)):
        report(what, values)
