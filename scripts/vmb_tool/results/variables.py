"""The tuning variables that a `run` record or a program's description holds."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping

# Set by a launcher, a scheduler or vmb for one job. They would mislead in another.
_OF_ONE_JOB = re.compile(
    r"OMPI_MCA_(PREFIXES|cpu_type|initial_wdir|mpi_oversubscribe|num_procs|pmix"
    r"|shmem_RUNTIME_QUERY_hint|odls_base_sigkill_timeout)"
    r"|I_MPI_(INFO_.*|INTERNAL_.*|PIN_INFO|PIN_MAPPING)"
    r"|.*_INTERFACE_HOSTNAME|.*_VISIBLE_DEVICES"
)


def tuning(environment: Mapping[str, object]) -> dict[str, str]:
    names = (name for name in sorted(environment) if not _OF_ONE_JOB.fullmatch(name))
    return {name: str(environment[name]) for name in names}


def with_variables(command: str, variables: Mapping[str, str]) -> str:
    """A shell command that needs nothing of the shell in which it first ran."""
    if not command or not variables:
        return command
    return f"{shlex.join(['env', *(f'{k}={v}' for k, v in variables.items())])} {command}"
