"""Stands in for the benchmark programs and their runner, and misbehaves without MPI.

$FAKE_FAULTS is JSON that maps a pattern for "PROGRAM WINDOW SYNC TYPE OP SIZE" to an action of
`Process.act`. $FAKE_HABITS is a list of what a launcher or file system does to every launch.

With $FAKE_RULES the programs also have options to combine. It is a JSON list of faults, each with
an "action", patterns for the "fields" that it needs, and the "least" ranks and size.
"""

import json
import os
import sys
import time
from fnmatch import fnmatchcase
from itertools import product

OPERATIONS = {
    "osu_acc_latency": "accumulate",
    "osu_cas_latency": "compare_and_swap",
    "osu_fop_latency": "fetch_and_op",
}
NOT_LINKED = "osu_cas_latency"
TYPES = {"every": "int,long", None: "int"}
OPS = {"all": "sum,prod,band,land,lor", None: "sum"}
FLAGS = ("-c", "--keep-going", "--events", "-I", "--requests", "--thread-multiple")
VALUED = ("-T", "--op", "--counts", "-m", "-w", "-s", "-i", "-x", "-d", "-D", "-N", "--timeout")
VALUED += ("--hard-limit", "--rounds")
USES = ("--ddt-on", "--comm", "--buffer-offset", "--buffers", "--in-flight", "--threads")
PLAIN_FIELDS = ("benchmark", "datatype", "op", "ranks", "memory", "window", "sync")
FIELDS = (*PLAIN_FIELDS, "ddt", "requests", *(option[2:].replace("-", "_") for option in USES))
LETTERS = {"type": "T", "ddt": "D", "sync-option": "s", "iterations": "i"}
NEW_OPTION = os.environ.get("FAKE_OPTION")  # of which vmb has never heard
if NEW_OPTION:
    USES, FIELDS = (*USES, f"--{NEW_OPTION}"), (*FIELDS, NEW_OPTION)
RULES = json.loads(os.environ.get("FAKE_RULES", "null"))
CONTROLS = ("--output", "--skip-cases", "--describe", "--commands")
FAULTS = json.loads(os.environ.get("FAKE_FAULTS", "{}"))
HABITS = os.environ.get("FAKE_HABITS", "").split()
VARIABLES = {name: value for name, value in os.environ.items() if name.startswith("UCX_FAKE")}
SIGKILL, SIGTERM = 9, 15
CODES = {0: None, 1: "invalid", 2: "usage", 3: "memory", 4: "timeout", 139: "crash"}
# Each option with the values of every check, and those that a soak adds.
COMBINED = {
    "iterations": ("2", "{1..12}"),
    "counts": (
        "3000 0 1 17 40000",
        "{1..64} {1..4096} {1..131072} {1..131072} {1024..131072} 256 1024 2049 8192 32769",
    ),
    "type": ("char int long double", "short unsigned int8_t uint64_t float byte 2int short_int"),
    "ddt": (
        "cont vect:5:3 struct:7 random:1 empty",
        "vect:{8..64}:{1..8} struct:{1..2000} random:{1..9999} random:{1..9999}",
    ),
    "ddt-on": ("send receive mixed", ""),
    "sync-option": ("lock lock_all flush_local fence pscw", ""),
    "requests": ("", ""),
    "comm": (
        "dup reversed split:2 strided:2 node inter inter:1",
        "split:{2..4} strided:{2..4} leaders inter:{1..7}",
    ),
    "buffer-offset": ("8 4088,24 1,3", "2 4 16,0 0,16 4080 {1..8192},{1..8192}"),
    "buffers": ("fresh cycle:1M", "cycle:{4096..33554432}"),
    "in-flight": ("3", "{1..9}"),
    "threads": ("2", "1 3"),
}
COMBINED |= {NEW_OPTION: ("this that", "")} if NEW_OPTION else {}
ROLES = {"iterations": "run", "counts": "data", "type": "data"}


def parse(words):
    options, words = {}, iter(words)
    for word in words:
        name, equals, value = word.partition("=")
        if name in FLAGS or name == "--describe":
            options[name] = value or True
        elif name in (*VALUED, *USES, *CONTROLS):
            options[name] = value if equals else next(words)
        else:
            options["unknown"] = word
    return options


def mpi_name(word):
    return "MPI_" + word.upper().removeprefix("MPI_")


def dimension(option):
    values, wider = COMBINED[option]
    return {
        "option": option,
        "values": values.split(" "),
        "wider": wider.split(),
        "role": ROLES.get(option, "way"),
        "always": option in ROLES,
        "refines": "ddt" if option == "ddt-on" else None,
        "replaced_by": None,
    }


def entry(program):
    names = [name for name in COMBINED if name != "in-flight" or program == "osu_acc_latency"]
    combined = names if RULES is not None else []
    most = 2 if program == NOT_LINKED and "two-only" in HABITS else None
    return {
        "name": program,
        "family": os.environ.get("FAKE_FAMILY", "one-sided"),
        "operation": OPERATIONS[program],
        "traits": [],
        "memory": "host",
        "fields": FIELDS,
        "ranks": {"fewest": 2, "by_default": 2, "most": most},
        "options": [
            {"name": name, "letter": LETTERS.get(name), "setting": name == "session"}
            for name in (
                *names,
                "op",
                "session",
                *["hard-limit"] * ("long-runs" in HABITS),
                *["win-options"] * ("FAKE_FAMILY" not in os.environ),
            )
        ],
        "combined": [dimension(name) for name in combined],
    }


def cases_of(program, options):
    types = TYPES.get(options.get("-T"), options.get("-T")).split(",")
    ops = OPS.get(options.get("--op"), options.get("--op")).split(",")
    sizes = options.get("--counts", options.get("-m", "4,8,16")).split(":")[0].split(",")
    chosen = ("-T", "--op", "--counts", "-m", "--events", *CONTROLS)
    kept = [[o] if v is True else [o, v] for o, v in options.items() if o not in chosen]
    kept = [word for words in kept for word in words]
    cases = []
    for datatype, op, size in product(map(mpi_name, types), map(mpi_name, ops), map(int, sizes)):
        fields = {"benchmark": program, "size": size, "datatype": datatype, "op": op}
        fields |= {"window": options.get("-w", "allocate"), "sync": options.get("-s", "flush")}
        fields |= {
            o[2:].replace("-", "_"): options[o] for o in (*USES, "--requests") if o in options
        }
        fields |= {"ddt": options["-D"]} if "-D" in options else {}
        arguments = [*kept, "-T", datatype, "--op", op, "-m", f"{size}:{size}"]
        label = f"size {size}, {datatype}, {op}"
        cases.append(
            {"number": len(cases), "label": label, "fields": fields, "arguments": arguments}
        )
    return cases[int(options.get("--skip-cases", 0)) :]


def refusal(options, ranks):
    if "unknown" in options:
        return 2, "usage", f"unknown option '{options['unknown']}'"
    if ranks < int(options.get("-N", 0)):
        return 2, "ranks", "the ring needs more ranks"
    kind, _, groups = options.get("--comm", "").partition(":")
    if kind == "inter" or (groups and ranks < 2 * int(groups)):
        return 2, "ranks", "--comm does not fit"
    if "--requests" in options and options.get("-s") in ("fence", "pscw"):
        return 2, "usage", "--requests needs a lock"
    if "--ddt-on" in options and "-D" not in options:
        return 2, "usage", "--ddt-on needs -D"
    if options.get("--buffer-offset") == "1,3" and options.get("-T") != "char":
        return 2, "usage", "--buffer-offset does not suit -T"
    if options.get("-d") == "rocm":
        return 77, "no-accelerator", "this build has no ROCm support"
    return 0, None, None


def identity(options):
    settings = {"session": True} if "-I" in options else {}
    return {"fields": dict.fromkeys(FIELDS), "settings": settings, "conditions": {}}


def describe(program, options, ranks):
    status, code, message = refusal(options, ranks)
    if program in os.environ.get("FAKE_LACKS", "").split():
        status, code, message = 77, "no-persistent", "this library lacks the call"
    cases = [] if status else cases_of(program, options)
    more = {"status": status, "message": message, "session": "-I" in options, "cases": cases}
    more |= {"code": code, "threads": "--threads" in options, "identity": identity(options)}
    print(json.dumps(entry(program) | more | {"environment": VARIABLES}))


def first_time(marker):
    try:
        os.mkdir(os.path.join(os.environ["FAKE_STATE"], marker))
    except FileExistsError:
        return False
    return True


class Process:
    def __init__(self, options):
        self.options = options
        self.ranks = int(os.environ["FAKE_RANKS"])
        self.place = {"command": None, "case": None}
        self.label = ""
        self.damage = set()
        self.turns = 0
        self.held_back = {}  # the text of each records file that is to show late

    def say(self, text):
        os.write(1, f"{'0: ' * ('labels' in HABITS)}{text}\n".encode())

    def event(self, name, **fields):
        if "--events" in self.options:
            self.say("#vmb-event " + json.dumps({"event": name, **self.place, **fields}))

    def write(self, path, **record):
        self.held_back[path] = self.held_back.get(path, "") + json.dumps(record) + "\n"
        if not {"late-records", "lost-records"} & {*HABITS}:
            with open(path, "w" if record["record"] == "run" else "a") as file:
                file.write(self.held_back.pop(path))

    def leave(self, status):
        if "late-records" in HABITS and os.fork() == 0:
            time.sleep(0.3)
            for path, text in self.held_back.items():
                with open(path, "w") as file:
                    file.write(text)
        os._exit(137 if "status-137" in HABITS else status)

    def abort(self, kind, text, status, call="MPI_Accumulate"):
        text = f"{text} in {call}{self.label}"
        words = {"code": CODES[status], "text": text, "message": f"rank 1: {text}"}
        self.event("abort", kind=kind, rank=1, call=call, status=status, **words)
        while "survivors" in HABITS:
            time.sleep(1)
        self.leave(status)

    def stall(self, seconds, timeout):
        """Notes its length, so that tests need no clock. The watchdog does not really wait."""
        with open(os.path.join(os.environ["FAKE_STATE"], "stalls"), "a") as file:
            print(f"{min(seconds, timeout):g}", file=file)
        if seconds > timeout:
            self.abort("hang", f"no progress for {timeout:g} s", 4)

    def act(self, action, timeout):
        if action.endswith("-once"):
            action = action.removesuffix("-once") if first_time(action) else ""
        if action.endswith("-by-turns"):
            action = "" if self.take_turn("erratic") else action.removesuffix("-by-turns")
        if action.endswith("-at-times"):  # from the second time in a launch, and then by turns
            self.turns += 1
            action = action.removesuffix("-at-times") if self.turns % 2 == 0 else ""
        if action == "crash" or self.damage & {"damage", "hidden-damage"}:
            self.abort("crash", "crashed", 139)
        if action == "killed":
            os.kill(os.getpid(), SIGKILL)
        if action == "terminated":
            os.kill(os.getpid(), SIGTERM)
        if action == "kill-vmb":
            os.kill(os.getppid(), SIGKILL)
            os._exit(1)
        if action == "interrupt-vmb":
            os.kill(os.getppid(), SIGTERM)  # a background job ignores SIGINT
            time.sleep(600)
        if action == "freeze":
            time.sleep(600)
        if action == "slow":
            for _ in range(25):
                time.sleep(0.1)
                self.event("progress")
        if action in ("hang", "pause"):
            self.stall(timeout * 2 if action == "hang" else 5, timeout)
        if action == "late":  # its watchdog gives up, and it still gets through later commands
            words = {"code": "timeout", "text": "no progress", "message": "rank 1: no progress"}
            self.event("abort", kind="hang", rank=1, call="MPI_Accumulate", status=4, **words)
        if action == "no-memory":
            self.event("abort", kind="error", code="invalid", rank=0, message="rank 0: MPI error")
            self.abort("memory", "out of memory on this node", 3)
        if action == "error":
            self.abort("error", "MPI error", 1)
        self.damage.add(action)
        return action

    def take_turn(self, action):
        """0 and 1 by turns, over all launches."""
        if action != "erratic" or first_time(action):
            return 0
        os.rmdir(os.path.join(os.environ["FAKE_STATE"], action))
        return 1

    def breaks(self, rule, fields):
        fields = fields | {"ranks": self.ranks}
        is_large = all(fields[name] >= least for name, least in rule.get("least", {}).items())
        wanted = rule["fields"].items()
        return is_large and all(n in fields and fnmatchcase(str(fields[n]), p) for n, p in wanted)

    def run_case(self, case, options, inherited):
        self.place["case"], self.label = case["number"], f", {case['label']}"
        names = ("benchmark", "window", "sync", "datatype", "op", "size")
        text = " ".join(str(case["fields"][name]) for name in names)
        action = next((a for pattern, a in FAULTS.items() if fnmatchcase(text, pattern)), "")
        action = next((r["action"] for r in RULES or () if self.breaks(r, case["fields"])), action)
        if action.endswith("-when-long"):
            action = action.removesuffix("-when-long") if int(options["-i"]) >= 1000 else ""
        if "leaves-crash" in inherited or "leaves-hang" in inherited:
            action = "crash" if "leaves-crash" in inherited else "hang"
        action = self.act(action, float(options["--timeout"]))
        if action == "wrong-leaves-wrong" or {"leaves-wrong", "wrong-leaves-wrong"} & inherited:
            action = "wrong"
        verdicts = {"wrong": "failed", "warn": "warning", "skip": "skipped", "unchecked": "off"}
        result = {"validation": verdicts.get(action, "passed")}
        if action == "skip":
            result |= {"code": "small-for-datatype", "reason": "the size is too small"}
        if action == "leak":
            result["leak"] = {"rank": 1, "bytes_per_iteration": 48, "iterations": 1100}
        if action in ("wrong", "warn"):
            result["mismatch"] = {"call": "MPI_Accumulate", "expected": "0", "observed": "1"}
        pace = {"twice-as-slow": 2.0, "erratic": 0.5 + 2 * self.take_turn(action)}.get(action, 1.0)
        self.say(f"{case['fields']['size']} 1.00")
        return result | case["fields"] | {"memory": options.get("-d", "host"), "latency_us": pace}

    def run_command(self, number, program, options):
        self.place = {"command": number, "case": None}
        self.event("progress")
        if "-I" in options and "-I" not in self.options:
            self.event(
                "end", status=2, code="usage", message="the runner has no session", results=0
            )
            return 2
        if "--commands" in self.options:
            assert ("--threads" in options) == ("--thread-multiple" in self.options)
        if options.get("--comm") == "leaders":
            self.event("end", status=2, code="ranks", message="one node has one leader", results=0)
            return 2
        path, inherited, status = options["--output"], set(self.damage), 0
        common = {"format_version": 1, "ranks": self.ranks, "environment": VARIABLES}
        common["mpi_library"] = os.environ.get("FAKE_LIBRARY", "Fake <MPI> 1")
        settings = {"win-options": options.get("-w"), "events": True, "describe": None}
        settings["validation"] = True
        common["identity"] = identity(options)
        common |= {"hosts": ["node"] * 2, "binding": os.environ.get("FAKE_CPUS", "0 1").split()}
        self.write(path, record="run", benchmark=program, settings=settings, **common)
        cases = cases_of(program, options)
        for case in cases:
            result = self.run_case(case, options, inherited)
            status |= result["validation"] == "failed"
            self.write(path, record="result", ranks=self.ranks, **result)
        self.write(path, record="end", status=status, code=CODES[status])
        self.place["case"], self.label = None, ""
        self.event("end", status=status, code=CODES[status], message=None, results=len(cases))
        return status

    def run(self, commands):
        if "slow-start" in HABITS and float(self.options["--timeout"]) < 8:
            self.abort("hang", "no progress", 4, "MPI_Init")
        status = max(self.run_command(n, *command) for n, command in enumerate(commands))
        self.place["command"] = None
        if self.damage & {"damage", "breaks-finalize"}:
            self.abort("crash", "crashed", 139, "MPI_Finalize")
        if "exits-in-finalize" in self.damage:
            self.leave(1)
        self.event("finalized")
        self.leave(status)


def read_commands(path):
    import shlex  # takes as long to load as the rest takes to run

    with open(path) as file:
        return [(os.path.basename(w[0]), parse(w[1:])) for w in map(shlex.split, file)]


def main():
    program, options = os.path.basename(sys.argv[0]), parse(sys.argv[1:])
    commands = [(program, options)]
    if program == "vmb_runner":
        commands = read_commands(options["--commands"]) if "--commands" in options else []
        assert all(name != NOT_LINKED for name, _ in commands)
    if "--describe" not in options:
        Process(options).run(commands)
    for command in commands:
        describe(*command, 2 if options["--describe"] is True else int(options["--describe"]))
    if not commands:
        print("\n".join(json.dumps(entry(name)) for name in OPERATIONS if name != NOT_LINKED))


main()
