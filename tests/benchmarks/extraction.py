"""The attachments pass: how many distinct files it reads in a second."""

import random
import shutil
import time

from tests.benchmarks import corpus
from tests.support.mac import Mac
from tests.support.store import APRIL_2023, mail

_FILES = 900


def report():
    shutil.rmtree(corpus.FOLDER / "extraction", ignore_errors=True)
    mac = Mac(corpus.FOLDER / "extraction").with_one_account()
    files = list(corpus.documents(random.Random(1), _FILES))
    for number, file in enumerate(files):
        mac.store.add(mail(files=[file], date=APRIL_2023 + number), mac.inbox, file="partial")
    mac.store.commit()
    seconds = {}
    for setting in ("0", "1"):
        mac.env["MAILSPUR_INDEX_ATTACHMENTS"] = setting
        start = time.perf_counter()
        assert mac.spawn("sync").status == 0
        seconds[setting] = time.perf_counter() - start
    print(f"Attachments {mac.json('status')['attachments']}: {_FILES / seconds['1']:.0f} files a second,")
    print(f"  {seconds['1'] / seconds['0']:.1f}× the time of indexing their messages")
