"""The words of a part, whatever its charset and its markup."""

import tracemalloc

import pytest

from mailspur.mime.walk import content_of_bytes
from mailspur.text.charsets import decode
from mailspur.text.links import Link
from mailspur.text.markup import visible_text
from tests.support.raw_mail import html, raw
from tests.support.store import mail


def test_charsets(mac):
    texts = [
        ("ISO-8859-1", "cp1252", "cœur"),
        ("utf8", "utf-8", "décompte"),
        ("koi8-r", "koi8-r", "счёт"),
        ("ks_c_5601-1987", "cp949", "청구서"),
        ("iso-2022-jp", "iso-2022-jp", "請求書"),
        ("gb2312", "gbk", "发票"),
        ("x-mac-roman", "mac-roman", "décompte"),
        ("unknown-8bit", "cp1252", "décompte"),
        ("", "cp1252", "Réunion très tôt à Besançon, gros œuvre"),
        ("", "utf-8", "Réunion très tôt à Besançon, gros œuvre"),
    ]
    for number, (label, codec, text) in enumerate(texts):
        content = f"Content-Type: text/plain; charset={label}\n\n".encode() + text.encode(codec)
        mac.store.add(raw(content, subject=f"lot{number}"), mac.inbox)
    mac.sync()
    for number, (_, _, text) in enumerate(texts):
        assert mac.one(f"{text} subject:lot{number}")["excerpt"] == text


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("décompte", "utf-8", "iso-8859-1"),
        ("cœur brisé", "cp1252", "x-unknown"),
        ("청구서", "cp949", "MS949"),
        ("①請求書", "cp932", "Shift_JIS"),
        ("décompte", "utf-7", "unicode-1-1-utf-7"),
        ("décompte", "utf-16", None),
        ("décompte", "utf-8", "us-ascii"),
        ("décompte", "utf-8-sig", "koi8-r"),
    ],
)
def test_a_wrong_or_unusual_label(text, codec, label):
    assert decode(text.encode(codec), label) == text


def test_half_a_character_spoils_only_itself():
    assert decode(b"un +2D0- deux +2D3eAA-", "utf-7") == "un \ufffd deux 😀"


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("décompte", "utf-8", "utf-8"),
        ("décompte", "utf-8-sig", None),
        ("décompte", "utf-16", None),
        ("décompte", "cp1252", "iso-8859-1"),
        ("請求書", "cp932", "Shift_JIS"),
    ],
)
def test_one_bad_byte_spoils_only_itself(text, codec, label):
    assert decode(text.encode(codec) + b"\x81", label)[:-1] == text


def test_a_footer_in_another_charset_leaves_the_message_readable(mac):
    source = "Content-Type: text/plain; charset=utf-8\n\nLe décompte\n".encode() + b"\xa9 Liste"
    mac.receive(mail(raw=b"Subject: Devis\n" + source, message_id=""))
    assert mac.one("decompte")["excerpt"].startswith("Le décompte")


def test_flowed_paragraphs_are_joined_at_each_depth():
    source = b"Content-Type: text/plain; format=flowed\n\n> un \n> deux \ntrois \n quatre\n-- \nAda"
    assert content_of_bytes(source).body() == "> un deux \ntrois quatre\n-- \nAda"


def test_only_the_visible_text_of_html_is_found(mac):
    source = """<html><head><title>secret</title><style>.secret{}</style></head><!-- secret > secret -->
        <div style="display: none"><div>secret</div>secret</div><script>if (a<b) secret()</script>
        <p title="a > secret">Gros&nbsp;&oelig;uvre</p><p>ar<b>doi</b>ses</p><td>un</td><td>deux</td>
        <a href="https://x.example/secret?u=secret">prix</a> 3 < 4 <img hidden src=x>fin<style>secret"""
    mac.receive(raw(html(source)))
    assert mac.one("ardoises")["excerpt"] == "Gros œuvre ardoises un deux prix 3 < 4 fin"
    assert mac.search("secret") == []


def test_unclosed_html_does_not_stall(mac):
    units = ["<style>", "<!--", "<", "<a b='", "<a b= ", "<p hidden>", "</script", "&#", "<title>"]
    mac.receive(*(raw(html("ardoises " + unit * 100_000), subject=unit) for unit in units))
    assert len(mac.search("ardoises")) == len(units)


def test_the_cells_of_a_table_do_not_make_one_number():
    assert visible_text("<tr>\t<td> 2 </td> <td>150,00\t€</td>") == "2\t150,00 €"


@pytest.mark.parametrize(("written", "read"), [("le  lot ", "le lot "), ("&oelig;uf ", "œuf ")])
def test_a_page_of_one_long_paragraph_takes_little_memory(written, read):
    source = written * 100_000
    tracemalloc.start()
    text = visible_text(source)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert text == (read * 100_000).strip()
    assert peak < 12 * len(source)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ('un<b style="DISPLAY: block">de<b>u</b>x</b>trois', ["un", "deux", "trois"]),
        ('<a style="margin-right:8px">un</a><a>deux</a>', ["un", "deux"]),
        ('<div style="display:flex"><i>un</i><i>deux</i></div>', ["un", "deux"]),
        ('ar<span style="margin:0;color:red">doi</span>se', ["ardoise"]),
    ],
)
def test_styles_set_words_apart(source, words):
    assert visible_text(source).split() == words


def test_links_come_from_targets_and_from_text():
    source = html('<a href="https://a.example/?x=1&amp;y">Le <b>plan</b></a> (www.b.example).')
    assert content_of_bytes(source.encode()).links == [
        Link("Le plan", "https://a.example/?x=1&y"),
        Link("www.b.example", "http://www.b.example"),
    ]
