"""What tells one figure from another, as the records themselves state it.

Figures are repeats only if all three agree: the case, the setup and the conditions. The sides of a
comparison must share the case, and are meant to differ in the others.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping

from .records import Record, Run
from .secrets import variables_without_secrets

CHECKED = "checked"
XCCL = "xccl_library"
_LONGEST_VALUE = 40

# Set by a launcher, a scheduler or vmb for one job. They would mislead in another.
_OF_ONE_JOB = re.compile(
    r"OMPI_MCA_(PREFIXES|cpu_type|initial_wdir|mpi_oversubscribe|num_procs|pmix"
    r"|shmem_RUNTIME_QUERY_hint|odls_base_sigkill_timeout)"
    r"|I_MPI_(INFO_.*|INTERNAL_.*|PIN_INFO|PIN_MAPPING)"
    r"|.*_INTERFACE_HOSTNAME|.*_VISIBLE_DEVICES"
)


def tuning(environment: Mapping[str, object]) -> dict[str, str]:
    names = (name for name in sorted(environment) if not _OF_ONE_JOB.fullmatch(name))
    return variables_without_secrets({name: str(environment[name]) for name in names})


def as_traits(values: Mapping[str, object]) -> dict[str, str]:
    traits = {
        name: "on" if value is True else str(value)
        for name, value in values.items()
        if value is not None and value is not False and value != ""
    }
    if traits.get("representation") == "native":  # which a case also has without saying so
        del traits["representation"]
    return traits


def case_traits(run: Run, result: Record) -> dict[str, str]:
    """What was measured."""
    fields = {name: result.get(name) for name in ("benchmark", *run.identity["fields"])}
    return as_traits(fields | run.identity["settings"])


def setup_of(run: Run) -> dict[str, str]:
    """The library, its tuning variables, and whether -c was given."""
    said = run.description
    has_verdicts = any(
        result["validation"] in ("passed", "warning", "failed") for result in run.results
    )
    return as_traits(
        {
            "mpi_library": run.library if said.get("mpi_library") else None,
            XCCL: said.get(XCCL),
            CHECKED: has_verdicts or bool(run.settings.get("validation")),
            **tuning(said.get("environment") or {}),
        }
    )


def _short(text: str) -> str:
    """For thousands of ranks. Texts that differ still do."""
    if len(text) <= _LONGEST_VALUE:
        return text
    return f"{text[:_LONGEST_VALUE]}...{hashlib.sha256(ascii(text).encode()).hexdigest()[:6]}"


def machine_of(run: Run) -> dict[str, str]:
    """The names of the hosts do not count: each job gets others."""
    numbers: dict[str, int] = {}
    places = [str(numbers.setdefault(host, len(numbers))) for host in run.per_rank("hosts")]
    devices = run.per_rank("devices")
    facts = {
        "hosts": str(len(numbers) or ""),
        "placement": "|".join(places) if 1 < len(numbers) < len(places) else "",
        "binding": "|".join(run.per_rank("binding")),
        "devices": "|".join(devices) if set(devices) != {"host"} else "",
        "mpi_build": str(run.description.get("mpi_library") or "").partition(",")[2].strip(),
        "vmb_version": str(run.description.get("vmb_version") or ""),
    }
    return {name: _short(text) for name, text in facts.items() if text}


def options_of(run: Run) -> dict[str, str]:
    """The conditions that the command sets, such as the iterations and the folder of a file."""
    return as_traits(run.identity["conditions"])


def trait_named(word: str, runs: Iterable[Run]) -> str:
    """Users may name a field by its option, and mix up - and _."""
    spellings = list(dict.fromkeys([word, word.replace("_", "-"), word.replace("-", "_")]))
    fields: dict[str, str] = {}
    settings: set[str] = set()
    for run in runs:
        own = run.identity["fields"]
        for name in own.keys() & {name for result in run.results for name in result}:
            fields |= {name: name, own[name] or name: name}
        settings |= run.settings.keys()
    named = (fields[one] for one in spellings if one in fields)
    return next(named, next((one for one in spellings if one in settings), word))
