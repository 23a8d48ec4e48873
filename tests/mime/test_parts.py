"""Our MIME reader beside the standard library's, and at its limits."""

import base64
import binascii
import email
import os
import quopri
import random

import pytest

from mailspur.mime import parse, payload
from mailspur.mime.headers import parameters
from mailspur.mime.payload import Payload, Span
from tests.support.raw_mail import multipart


def ours(part):
    return [ours(child) for child in part.children] or (part.kind, part.payload.read())


def theirs(part):
    if part.is_multipart():
        return [theirs(child) for child in part.get_payload()]
    return part.get_content_type(), part.get_payload(decode=True)


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("chunk", [3, payload.CHUNK])
@pytest.mark.parametrize(
    "source",
    [
        multipart(
            "\none", multipart("\ntwo", "Content-Type: TEXT/html\n\nthree\n", boundary="b_alt")
        ),
        multipart("\none --b\n--bb\n--b x", "no blank line", "", "Content-Type: nonsense\n\nx")
        + "epilogue",
        multipart("\none", "\ntwo").replace("--b\n", "--b \t\n--b\n"),
        multipart("\none", "\ntwo")[:-2],
        multipart("\none", "\ntwo")[:-7],
        multipart("\none", boundary="a;b=(c)*"),
        multipart("\none").replace('"b"', '"another"'),
        "From someone\nContent-Type: multipart/mixed;\n\tBOUNDARY = b\n\npreamble\n--b\n\none\n--b--",
        "Content-Type: multipart/mixed\n\n--b\n\none",
        "Subject: nothing else",
    ],
)
def test_parts_divide_as_in_the_standard_library(monkeypatch, source, chunk, line_break):
    monkeypatch.setattr(parse, "CHUNK", chunk)
    data = source.replace("\n", line_break).encode()
    assert ours(parse.Splitter().message(Span.of_bytes(data))) == theirs(
        email.message_from_bytes(data)
    )


def uuencode(data):
    lines = [binascii.b2a_uu(data[at : at + 45]) for at in range(0, len(data), 45)]
    return b"begin 644 a\n" + b"".join(lines) + b"`\nend\n"


@pytest.mark.parametrize(
    ("encoding", "encode"),
    [
        ("base64", base64.encodebytes),
        ("base64", lambda data: base64.encodebytes(data) + b"-- \nThe list's footer"),
        ("base64", lambda data: base64.b64encode(data).rstrip(b"=")),
        ("quoted-printable", quopri.encodestring),
        ("x-uuencode", uuencode),
    ],
)
def test_a_payload_is_the_same_wherever_its_chunks_end(monkeypatch, encoding, encode):
    data = random.Random(1).randbytes(1000).replace(b"\r", b"r").replace(b"\n", b"n")
    for chunk in range(1, 80):
        monkeypatch.setattr(payload, "CHUNK", chunk)
        assert Payload(Span.of_bytes(encode(data)), encoding).read() == data


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ('NAME="a;b \\"c\\".pdf"; name=second', 'a;b "c".pdf'),
        ("name*1*=%A9.pdf; name*0*=utf-8'fr'caf%C3", "café.pdf"),
        ("name*=utf-8''whole; name*0=a; name*1=b", "ab"),
        (f"name*{'1' * 5000}=x; name=a", "a"),
    ],
    ids=lambda value: value[:20],
)
def test_parameters(written, name):
    assert parameters(f"application/pdf; {written}")["name"] == name


@pytest.mark.parametrize(
    "source",
    [
        multipart(*["\nx"] * parse.MAX_PARTS),
        "".join(
            f"Content-Type: multipart/mixed; boundary={n}\n\n--{n}\n"
            for n in range(parse.MAX_DEPTH + 1)
        ),
        "a:\n" * (parse.MAX_HEADER_BYTES // 3 + 1),
        multipart("\n" + "--bb\n" * parse.MAX_BOUNDARY_MATCHES),
    ],
    ids=["parts", "depth", "headers", "boundaries"],
)
def test_a_message_past_a_limit_is_too_complex(source):
    with pytest.raises(parse.Unreadable, match="too_complex"):
        parse.Splitter().message(Span.of_bytes(source.encode()))


def test_a_range_of_a_file_that_has_changed_is_not_read(tmp_path):
    (path := tmp_path / "a").write_bytes(b"before")
    span = Span.on_disk(str(path))
    path.write_bytes(b"after!")
    os.utime(path, (1, 1))
    with pytest.raises(OSError, match="changed"):
        span.read(0, 6)


@pytest.mark.parametrize(
    "footer", [b"", b"\nCordialement\n", b"-- \nThe list", b"Sent by the list"]
)
@pytest.mark.parametrize("sizes", [[4], [4, 5, 6, 100], [payload.CHUNK, 7, payload.CHUNK]])
def test_base64_in_runs_is_whole_and_a_footer_is_left_out(sizes, footer):
    runs = [random.Random(1).randbytes(size) for size in sizes]
    part = Payload(Span.of_bytes(b"".join(map(base64.encodebytes, runs)) + footer), "base64")
    assert part.read() == b"".join(runs)
    assert part.size() == sum(sizes)
