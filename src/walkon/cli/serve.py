"""`walkon serve`."""

from pathlib import Path
from typing import Annotated

import typer

from walkon.cli.options import BodyFile, Fps, MapFile, read_body
from walkon.errors import InputError

_SHORTEST_TOKEN = 8


def serve(
    source: Annotated[
        Path | None, typer.Argument(metavar="SCENE", readable=False, help="By default, the built-in scene.")
    ] = None,
    port: Annotated[int, typer.Option(metavar="P", min=0, max=65535, help="0 takes any that is free.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(metavar="SECRET", envvar="WALKON_TOKEN", help="What a host must bear.")
    ] = None,
    origins: Annotated[
        list[str] | None, typer.Option("--origin", metavar="URL", help="A site whose pages may use the server.")
    ] = None,
    stomp: Annotated[
        str | None, typer.Option(metavar="HOST[:PORT]", help="An ActiveMQ broker, for SmartBody's messages.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Replaces the scene's seed.")] = None,
    fps: Fps = 30,
    body: BodyFile = None,
    map_file: MapFile = None,
) -> None:
    """Run a scene live, with a studio for the browser and an interface for programs."""
    from walkon.server.guard import is_loopback

    if not is_loopback(host) and not token:
        raise InputError(f"--host {host} lets other machines in, so it needs --token SECRET, or WALKON_TOKEN.")
    if token and (len(token) < _SHORTEST_TOKEN or not token.isascii()):
        raise InputError(f"a token has at least {_SHORTEST_TOKEN} characters, all of them ASCII.")

    from urllib.parse import quote

    from walkon import arguments
    from walkon.cli.display import showing_progress
    from walkon.cli.inputs import read_input
    from walkon.cli.run import BUILT_IN
    from walkon.server import serving
    from walkon.server.broker import Broker
    from walkon.server.live import Live
    from walkon.server.rehearsal import run_through
    from walkon.server.world import World

    serving.listen(host, port).close()  # A port that is taken is refused before the wait.
    broker = Broker(stomp) if stomp else None
    file, own_body = read_input(source or BUILT_IN), read_body(body, map_file)
    with showing_progress():
        run_through(file.build(seed, None, own_body))
        folder = source.parent if source else Path()
        world = World(file.build(seed, None, own_body), folder, arguments.number("fps", fps, 1, 240), file.written)
        world.step(0)
        live = Live(world, token)
        live.broker = broker
    listener = serving.listen(host, port)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
    print(f"The studio is at {address}{f'#key={quote(token)}' if token else ''}")
    print(f"Invite guests to {address}#key={live.users.invitation}\nCtrl-C stops it.", flush=True)
    serving.serve(live, listener, origins or ())
