"""The script that a shop's pages load: the studio's own modules and styles, joined so that they take one request."""

import gzip
import json
import re
from functools import cache
from pathlib import Path

from fastapi import FastAPI, Request, Response

from modiste.server.studio import STATIC

HEADERS = {
    "Cache-Control": "public, max-age=600",
    "Cross-Origin-Resource-Policy": "cross-origin",
    "Vary": "Accept-Encoding",
}

# The modules use no other forms of these two statements.
_IMPORT = re.compile(r'^import (\{[^}]*\}|\w+) from "(.+?)"(?: with .*)?;$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)
_REM = re.compile(r"([\d.]+)rem\b")
_COMMENT_OR_INDENT = re.compile(r"^ */\*.*?\*/\n|^ *// [^\n]*\n|^ +", re.MULTILINE | re.DOTALL)


def add_widgets(app: FastAPI) -> None:
    async def script(request: Request) -> Response:
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(_packed(), 200, HEADERS | {"Content-Encoding": "gzip"}, "text/javascript")
        return Response(_script(), 200, HEADERS, "text/javascript")

    app.add_route("/widgets.js", script, include_in_schema=False)


@cache
def _packed() -> bytes:
    return gzip.compress(_script().encode())


@cache
def _script() -> str:
    modules: dict[Path, str] = {}  # each after those that it imports

    def add(path: Path) -> str:
        if path not in modules:
            source = _COMMENT_OR_INDENT.sub("", path.read_text("utf-8"))
            if path.suffix == ".css":  # a theme may set the root's font to any size: Shopify's Dawn makes it 10px
                modules[path] = json.dumps(_REM.sub(r"calc(\1 * var(--size))", source))
            else:
                source = _IMPORT.sub(
                    lambda line: f"const {line[1]} = {add((path.parent / line[2]).resolve())};", source
                )
                names = ", ".join(name for _, name in _EXPORT.findall(source))
                source = _EXPORT.sub(r"\1", source)
                modules[path] = f"(() => {{\n{source}return {{ {names} }};\n}})()"
        return f"module{list(modules).index(path)}"

    add(STATIC / "widgets/main.js")
    body = "".join(f"const module{number} = {code};\n" for number, code in enumerate(modules.values()))
    return f'"use strict";\nif (!customElements.get("modiste-stylist")) {{\n{body}}}\n'
