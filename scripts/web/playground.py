"""Stage the playground as a static site, and serve it."""

import shutil
import webbrowser
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from web.package import DIST, compile_scripts
from web.steps import BINDINGS, BUILD, NODE_MODULES, ROOT, remove

SOURCE = BINDINGS / "playground"
SITE = BUILD / "playground"


def stage(quick: bool) -> None:
    remove(SITE)
    shutil.copytree(SOURCE, SITE, ignore=shutil.ignore_patterns("*.ts", "tsconfig.json"))
    shutil.copytree(DIST, SITE / "druse", ignore=shutil.ignore_patterns("*.d.ts"))
    shutil.copy(ROOT / "assets/demo.svg", SITE / "samples/geode.svg")
    (SITE / "fonts").mkdir()
    for name in ("inter", "jetbrains-mono"):
        package = NODE_MODULES / "@fontsource-variable" / name
        shutil.copy(package / f"files/{name}-latin-wght-normal.woff2", SITE / f"fonts/{name}.woff2")
        shutil.copy(package / "LICENSE", SITE / f"fonts/{name}-LICENSE.txt")
    compile_scripts(SOURCE, SITE, quick)


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        # Or a browser could mix the scripts of two builds.
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Only errors are logged."""


class Server(ThreadingHTTPServer):
    # A browser asks for dozens of modules at once.
    request_queue_size = 128


def serve(port: int) -> None:
    try:
        server = Server(("127.0.0.1", port), partial(Handler, directory=SITE))
    except (OSError, OverflowError) as error:
        raise SystemExit(f"web: cannot listen on port {port}: {error} (choose another with --port)") from None
    with server, suppress(KeyboardInterrupt):
        url = f"http://localhost:{server.server_port}/"
        print(f"The playground is at {url} until you press Ctrl+C.", flush=True)
        webbrowser.open(url)
        server.serve_forever()
