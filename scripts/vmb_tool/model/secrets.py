"""Keeps secrets out of what vmb saves and shows, which users paste into bug trackers.

The programs do that for their records, by the rules of report/environment.c. This is for what
they never see, such as a launcher's words, and for the records of earlier releases.
"""

import re
import shlex
from collections.abc import Mapping, Sequence

WITHHELD = "<withheld>"

_SECRET = re.compile("KEY|TOKEN|SECRET|PASS|_PWD|CRED|AUTH", re.I)
_HARMLESS = re.compile(
    "(?<![a-z])([RLMPQ]KEY|CREDIT|BYPASS|PASSIVE|PASSTHR|KEY_SIZE|KEY_LEN|KEYVAL)", re.I
)
_PLAIN = re.compile(r"[-\d]{0,2}|y|n|yes|no|on|off|true|false|auto", re.I)
_TUNING = re.compile(
    "(OMPI_MCA|PRTE_MCA|MPICH|MPIR_CVAR|MV2|MVP|I_MPI|UCX|UCC|FI|PSM2|PSM3|HCOLL|NCCL|RCCL|ROMIO)_"
    "|(CUDA|ROCR|HIP)_VISIBLE_DEVICES|LD_PRELOAD"
)
_NAME = re.compile(r"(?<![\w-])([\w-]+)(=| |:(?= ))")
_LOGIN = re.compile(r"(?<=://)[^/; ]+(?=@)")


def _suggests_secret(name: str) -> bool:
    return bool(_SECRET.search(_HARMLESS.sub("_", name)))


def _withheld_within(text: str, *, lists_variables: bool) -> str:
    def part_of(part: str) -> str:
        for found in _NAME.finditer(part):
            is_foreign = lists_variables and found[2] == "=" and not _TUNING.match(found[1])
            is_secret = is_foreign or _suggests_secret(found[1])
            if is_secret and not _PLAIN.fullmatch(part[found.end() :]):
                return part[: found.end()] + WITHHELD
        return part

    return _LOGIN.sub(WITHHELD, ";".join(map(part_of, text.split(";"))))


def _lists_variables(name: str) -> bool:
    return "env_list" in name.lower()


def variables_without_secrets(variables: Mapping[str, str]) -> dict[str, str]:
    return {
        name: _withheld_within(value, lists_variables=_lists_variables(name))
        for name, value in variables.items()
        if not _suggests_secret(name) or _PLAIN.fullmatch(value)
    }


def words_without_secrets(words: Sequence[str]) -> list[str]:
    """A secret may follow its name as a word of its own, as in `-genv MY_TOKEN abc`."""
    shown, is_announced = [], False
    for before, word in zip(("", *words), words):
        if is_announced and not word.startswith("-"):
            shown.append(word if _PLAIN.fullmatch(word) else WITHHELD)
            is_announced = False
            continue
        is_name = bool(re.fullmatch(r"[\w-]+", word))
        is_announced = is_name and (is_announced or _suggests_secret(word))
        is_list = _lists_variables(word.partition("=")[0]) or (
            _lists_variables(before) and "=" not in before
        )
        is_path = word.startswith("/") and "=" not in word
        shown.append(word if is_path else _withheld_within(word, lists_variables=is_list))
    return shown


def command_without_secrets(command: str) -> str:
    try:
        words = shlex.split(command)
    except ValueError:
        return _withheld_within(command, lists_variables=False)
    shown = words_without_secrets(words)
    return command if shown == words else shlex.join(shown)


def with_variables(command: str, variables: Mapping[str, str]) -> str:
    """A shell command that needs nothing of the shell in which it first ran, but its secrets."""
    if command and variables:
        command = f"{shlex.join(['env', *(f'{k}={v}' for k, v in variables.items())])} {command}"
    return command_without_secrets(command)
