"""Fills in what the files of earlier releases left unsaid. These tables never grow."""

import re
from pathlib import Path
from typing import Any

from .secrets import command_without_secrets

# Each field that identified a result, with the option that picks it.
_FIELDS = {
    **{"benchmark": None, "datatype": "type", "op": "op", "ranks": None, "memory": "accelerator"},
    **{"window": "win-options", "sync": "sync-option", "root": "root-rank", "topology": "nhbr"},
    **{"pairs": "num-pairs", "window_size": "window-size", "per_side": "num-test-calls"},
    **{"check": "queries"},
    **{
        option.replace("-", "_"): option
        for option in (
            *("requests", "ordering", "disp-unit", "target-disp", "user-op", "in-place", "uneven"),
            *("partitions", "peers", "via", "offset", "access", "mode", "layout", "etype"),
            *("representation", "ddt", "ddt-on", "empty-ranks", "info", "comm", "buffer-offset"),
            *("buffers", "in-flight", "threads"),
        )
    },
}
# The other options that changed what was measured, with their defaults.
_SETTINGS = {
    **dict.fromkeys(
        ("wrap", "session", "skip-refused", "hint", "sync", "serial", "sample", "links")
    ),
    **{"window-size": "64", "staging": "none", "timing": "barrier", "num-test-calls": "0"},
    **{"cuda-target": "cpu", "array-size": "32", "buffer-num": "single", "block": "1k"},
    **{"by": "rank"},
}
_CONDITIONS = (
    *("iterations", "warmup", "time-limit", "validation-warmup", "papi", "check-on", "rounds"),
    "dir",
)


def identity_from_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """For a `run` record without `identity`."""
    defaults = dict(_SETTINGS)
    if "partitions" in settings:
        defaults["buffer-num"] = None
    elif "buffer-num" in settings:  # point-to-point, whose results have fields for these
        del defaults["window-size"], defaults["num-test-calls"]
    elif "via" in settings:
        defaults["window-size"] = "16"
    changed = {
        name: settings[name]
        for name, default in defaults.items()
        if settings.get(name) and str(settings[name]).lower() != default
    }
    return {
        "fields": {name: option for name, option in _FIELDS.items() if name not in changed},
        "settings": changed,
        "conditions": {name: settings[name] for name in _CONDITIONS if name in settings},
    }


def complete_result(result: dict[str, Any], settings: dict[str, Any]) -> dict[str, Any]:
    """Commit 849fba5 has -D only among the settings of the run."""
    return (
        {**result, "ddt": settings["ddt"]}
        if settings.get("ddt") and "ddt" not in result
        else result
    )


def has_conclusion(folder: Path) -> bool:
    """For a folder that does not say whether its `check`, `links` or `tune` finished."""
    names = ("findings.json", "links.json", "tuning.json")
    return any((folder / name).is_file() for name in names)


def complete_ledger(saved: dict[str, Any], folder: Path) -> dict[str, Any]:
    has_finished = saved["whole"] or has_conclusion(folder)
    gaps = [] if has_finished else ["its command has not finished"]
    return {"gaps": gaps, "unsupported": [], "lines": {}, **saved}


def complete_entry(saved: dict[str, Any]) -> dict[str, Any]:
    """Its subject was only a part of its title, and its command could hold a secret."""
    subject = re.sub(r" \([^()]*\)$", "", saved["title"])
    return {"subject": subject, **saved, "command": command_without_secrets(saved["command"])}
