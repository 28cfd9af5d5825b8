"""walkon as a process of its own."""

import os
import subprocess
import sys
from types import SimpleNamespace


def start(folder, *arguments, limits=None, **environment):
    """`limits` are by the names of `resource`. A variable that is None is unset."""

    def limit():
        import resource

        for name, most in limits.items():
            resource.setrlimit(getattr(resource, name), (most, most))

    variables = {name: str(value) for name, value in (os.environ | environment).items() if value is not None}
    return subprocess.Popen(
        [sys.executable, "-m", "walkon", *map(str, arguments)],
        cwd=folder,
        env=variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=limit if limits else None,
    )


def finish(process):
    out, errors = process.communicate(timeout=400)
    assert "Traceback" not in errors, errors
    return SimpleNamespace(status=process.returncode, out=out, errors=errors)


def run(folder, *arguments, **options):
    return finish(start(folder, *arguments, **options))
