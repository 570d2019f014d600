"""Screenshots of demo pages, light and wide, dark and narrow.

python -m scripts.screenshots FOLDER /desk /s/HALO.DEMO
"""

import re
import sys
import tempfile
from pathlib import Path

from tests.support.browser import chromium, settled, signed_in
from tests.support.server import Server

VIEWS = (("light", 1440), ("dark", 390))


def main(folder: Path, paths: list[str]) -> None:
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        server = Server(home, "--demo")
        try:
            for scheme, width in VIEWS:
                with signed_in(browser, server, color_scheme=scheme, viewport={"width": width, "height": 900}) as page:
                    for path in paths:
                        page.set_viewport_size({"width": width, "height": 900})
                        page.goto(path)
                        settled(page)
                        hidden = page.get_by_role("main").evaluate("main => main.scrollHeight - main.clientHeight")
                        page.set_viewport_size({"width": width, "height": 900 + min(hidden, 1100)})
                        page.wait_for_timeout(400)
                        name = "-".join([*re.findall(r"\w+", path), scheme])
                        page.screenshot(path=folder / f"{name}.png")
                        print(folder / f"{name}.png")
        finally:
            server.kill()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
