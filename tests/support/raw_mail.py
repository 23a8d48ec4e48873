"""Messages and their parts written out by hand, for shapes that `mail` cannot make."""

import base64

from tests.support.store import mail


def raw(content, **fields):
    data = content if isinstance(content, bytes) else content.encode()
    return mail(raw=b"Message-ID:\n <raw@x.example>\n" + data, message_id="raw@x.example", **fields)


def multipart(*parts, kind="mixed", boundary="b"):
    body = "".join(f"--{boundary}\n{part}\n" for part in parts)
    return f'Content-Type: multipart/{kind}; boundary="{boundary}"\n\n{body}--{boundary}--\n'


def html(source):
    return f"Content-Type: text/html; charset=utf-8\n\n{source}"


def encoded(kind, data, *headers):
    lines = [f"Content-Type: {kind}", "Content-Transfer-Encoding: base64", *headers]
    return "\n".join(lines) + f"\n\n{base64.encodebytes(data).decode()}"
