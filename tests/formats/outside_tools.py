"""Programs that some tests need and pip does not install. Without one a test skips, or in CI fails."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

WEB = Path(__file__).parents[2] / "web"


def lacking(what):
    if os.environ.get("WALKON_REQUIRE_TOOLS"):
        pytest.fail(f"needs {what}")
    pytest.skip(f"needs {what}")


def chromium():
    names = (os.environ.get("WALKON_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None) or lacking("Chromium on PATH or in WALKON_CHROMIUM")


def validator_complaints(glb):
    """The errors and warnings that Khronos's validator has for a file."""
    node = shutil.which("node")
    if not node or not (WEB / "node_modules" / "gltf-validator").is_dir():
        lacking("Node and Khronos's validator: npm ci --prefix web")
    script = """
        require("gltf-validator")
          .validateBytes(new Uint8Array(require("fs").readFileSync(process.argv[1])), { maxIssues: 0 })
          .then((report) => console.log(JSON.stringify(report.issues.messages)));
    """
    command = [node, "--input-type=commonjs", "-e", script, Path(glb).resolve()]
    messages = json.loads(subprocess.run(command, cwd=WEB, check=True, capture_output=True).stdout)
    return [message for message in messages if message["severity"] <= 1]
