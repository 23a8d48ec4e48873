"""Mail that is very large, or shaped so that a careless reader takes minutes over it."""

import random
import subprocess
import sys
from functools import partial
from unicodedata import normalize

import pytest

from mailspur.demo.papers import pdf
from mailspur.documents import limits
from mailspur.documents.extract import Readers, extract
from mailspur.documents.pieces import Source
from mailspur.mime.content import MAX_TEXT_BYTES, MAX_TEXT_CHARACTERS
from mailspur.text import folding
from tests.support.files import file_states, zipped
from tests.support.raw_mail import html, multipart, raw
from tests.support.store import mail

PLAIN = "Content-Type: text/plain; charset=utf-8"
SHAPES = {
    "combining marks": f"{PLAIN}\n\nardoises a" + "\u0301\u0323" * 400_000,
    "half-width voicing marks": f"{PLAIN}\n\nardoises a" + "\u0301\uff9e" * 100_000,
    "quoted semicolons": f'{PLAIN}; a="{";" * 500_000}"\n\nardoises',
    "marks in a name": multipart(
        "\nardoises", "Content-Type: a/b; name=" + "\u0301\u0323" * 100_000 + "\n\nx"
    ),
    "encoded words": multipart(
        "\nardoises", "Content-Type: a/b; name=" + "=?utf-8?q?a?= " * 60_000 + "\n\nx"
    ),
    "a long character number": html("ardoises &#" + "1" * 1_000_000),
    "endless attributes": html("ardoises <a " + "=" * 1_000_000),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_an_awkward_shape_is_indexed(mac, shape):
    mac.receive(raw(SHAPES[shape]))
    assert "ardoises" in mac.one("ardoises")["excerpt"]
    assert mac.json("status")["accounts"][0]["without_body"] == {}


def test_long_text_folds_as_its_words_do():
    words = [
        "Œuvre",
        "re\u0301sume\u0301",
        "ｶﾞｷﾞ",
        normalize("NFD", "청구서"),
        "か\u3099",
        "கொ",
        "e\u0323\u0302",
        "ㄱㅏ",
    ]
    chosen = random.Random(1).choices(words, k=5000)
    assert folding.fold(" ".join(chosen)) == " ".join(map(folding.fold, chosen))


def test_the_start_of_a_long_body_is_indexed_and_counted(mac):
    filler = "é " * MAX_TEXT_BYTES
    mac.receive(
        raw(
            multipart(
                f"\ndécompte {filler} zinguerie", "Content-Type: text/plain; name=a.txt\n\nchéneau"
            )
        )
    )
    assert (mac.subjects("decompte cheneau"), mac.search("zinguerie")) == (["Devis"], [])
    assert mac.json("status")["accounts"][0]["without_body"] == {"too_large": 1}


def test_long_markup_around_a_short_text_is_read_whole(mac):
    mac.receive(raw(html(f'<img src="data:{"A" * 2 * MAX_TEXT_CHARACTERS}">ardoises')))
    assert mac.subjects("ardoises") == ["Devis"]
    assert mac.json("status")["accounts"][0]["without_body"] == {}


def test_the_files_of_one_message_share_a_limit(mac, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MESSAGE_CHARACTERS", 117)
    mac.receive(
        mail(
            body="x" * 95,
            files=[("b.txt", b"zinguerie et cheneau"), ("a.txt", b"ardoises"), ("c.jpg", b"x")],
        )
    )
    assert (mac.subjects("ardoises zinguerie"), mac.search("cheneau")) == (["Devis"], [])
    assert file_states(mac) == {"indexed": 1, "too_large": 1, "unsupported": 1}


def test_the_start_of_an_endless_paragraph_is_read(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 100_000)
    document = zipped({"word/document.xml": f"<p><t>{'ardoises ' * 50_000}</t></p>"})
    extracted = extract(Source.of_bytes("a.docx", document))
    state, text = extracted.state, extracted.text
    assert (state, text.split(None, 1)[0]) == ("too_large", "ardoises")


def test_a_file_that_goes_away_is_left_waiting_and_the_next_is_read(tmp_path):
    gone = Source("a.pdf", 1, partial(open, tmp_path / "gone.pdf", "rb"))
    files = [gone, Source.of_bytes("b.pdf", pdf("ardoises"))]
    with Readers(1) as readers:
        assert [result.state for _, result in readers.read(enumerate(files))] == [
            "waiting",
            "indexed",
        ]


def test_a_heavy_message_is_never_held_in_memory(mac):
    scan = (
        "Content-Type: image/tiff; name=a.tif\nContent-Transfer-Encoding: base64\n\n"
        + ("A" * 76 + "\n") * 1_200_000
    )
    mac.store.add(raw(multipart("\nardoises", scan)), mac.inbox)
    mac.store.commit()
    report = (
        "import atexit; from mailspur.system.workers import peak_memory;"
        " atexit.register(lambda: print(peak_memory()))"
    )
    program = f"{report}; import runpy; runpy.run_module('mailspur', run_name='__main__')"
    done = subprocess.run(
        [sys.executable, "-c", program, "sync"], env=mac.env, capture_output=True, check=True
    )
    assert int(done.stdout.split()[-1]) < len(scan)
    assert (mac.subjects("ardoises"), file_states(mac)) == (["Devis"], {"too_large": 1})
