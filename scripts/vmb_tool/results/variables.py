"""The tuning variables that a `run` record or a program's description holds."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping

from .secrets import command_without_secrets, variables_without_secrets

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


def with_variables(command: str, variables: Mapping[str, str]) -> str:
    """A shell command that needs nothing of the shell in which it first ran, but its secrets."""
    if command and variables:
        command = f"{shlex.join(['env', *(f'{k}={v}' for k, v in variables.items())])} {command}"
    return command_without_secrets(command)
