"""Draws the README's picture from what the built workflow answers on the demo archive: `make pictures`."""

import base64
import subprocess
import tempfile
import zipfile
from html import escape
from pathlib import Path

from mailspur.demo.archive import write_archive
from tests.support.alfred import Alfred
from tests.support.mac import Mac
from workflow.pack import pack_alfred

TYPED = "mail devis from:dup"
WIDTH, HEADER, ROW, ROWS = 760, 72, 56, 5


def draw(alfred):
    items = alfred.items[:ROWS]
    shapes = [
        f'<text x="24" y="47" font-size="27" fill="#f5f5f7">{escape(TYPED)}<tspan fill="#3d9bff">|</tspan></text>'
    ]
    shapes.append(f'<rect x="10" y="{HEADER}" width="{WIDTH - 20}" height="{ROW}" rx="9" fill="#35415a"/>')
    for number, item in enumerate(items):
        top = HEADER + number * ROW
        icon = base64.b64encode((alfred.folder / item["icon"]["path"]).read_bytes()).decode()
        subtitle = item["subtitle"] if len(item["subtitle"]) < 108 else f"{item['subtitle'][:106]}…"
        shapes += [
            f'<image x="18" y="{top + 7}" width="42" height="42" href="data:image/png;base64,{icon}"/>',
            f'<text x="70" y="{top + 25}" font-size="17" fill="#f5f5f7">{escape(item["title"])}</text>',
            f'<text x="70" y="{top + 44}" font-size="12" fill="#b4bac7">{escape(subtitle)}</text>',
        ]
    size = f'width="{WIDTH}" height="{HEADER + ROW * len(items) + 10}"'
    window = f'<rect {size} rx="16" fill="#1f2128"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="Inter">{window}{"".join(shapes)}</svg>'


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        mac = Mac(Path(scratch))
        write_archive(mac.folder)
        mac.json("sync")
        with zipfile.ZipFile(pack_alfred()) as archive:
            archive.extractall(workflow := mac.folder / "workflow")
        picture = draw(Alfred(workflow, mac.env).keyword(TYPED).settle())
    command = ["rsvg-convert", "--zoom", "2", "--output", Path(__file__).with_name("alfred.png")]
    subprocess.run(command, input=picture.encode(), check=True)
