"""Where a result came from."""

import json
import platform
import subprocess
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from fgsm_repro import __version__
from fgsm_repro.config.hashing import digest
from fgsm_repro.files import ROOT


def _git(*arguments: str) -> str:
    done = subprocess.run(["git", "-C", ROOT, *arguments], capture_output=True, check=True)
    return done.stdout.decode().strip()


def _source() -> dict[str, Any]:
    """Return the product's commit, not the working folder's. New results do not make it dirty."""
    if (ROOT / ".git").exists():
        try:
            changes = _git("status", "--porcelain", "--", ".", ":!results")
            return {"commit": _git("rev-parse", "HEAD"), "dirty": bool(changes)}
        except (OSError, subprocess.CalledProcessError):
            return {"commit": None, "dirty": None}
    origin = json.loads(metadata.distribution("fgsm-repro").read_text("direct_url.json") or "{}")
    commit = origin.get("vcs_info", {}).get("commit_id")
    return {"commit": commit, "dirty": False if commit else None}


@cache
def code_hash() -> str:
    """Return a hash that tells whether a stored result was measured by the code that runs now."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return digest([path.read_text("utf-8") for path in files])


def describe(device: str, hardware: str, config_hash: str, seconds: float) -> dict[str, Any]:
    return _source() | {
        "date": datetime.now(UTC).date().isoformat(),
        "versions": {"fgsm-repro": __version__, "python": platform.python_version()}
        | {name: metadata.version(name) for name in ("torch", "numpy")},
        "device": device,
        "hardware": hardware,
        "code_hash": code_hash(),
        "config_hash": config_hash,
        "seconds": round(seconds, 1),
    }
