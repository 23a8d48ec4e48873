import compileall
import multiprocessing
import shutil
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from mailspur.demo.archive import write_archive
from mailspur.sending import sent_mailbox
from tests.support.alfred import Alfred, quit_every_alfred
from tests.support.mac import Mac
from tests.support.mail_servers import Account, running_dovecot
from tests.support.scratch import keep_temporary_files_in_memory
from tests.support.store import mail
from workflow.pack import pack_alfred

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
keep_temporary_files_in_memory()


@pytest.fixture
def tmp_path(tmp_path):
    """A folder whose path no earlier test has had.

    pytest deletes the folder of a test that passed, and may give its path to a later test. A
    background sync that outlived the first would then write among the files of the second.
    """
    return Path(tempfile.mkdtemp(prefix="", dir=tmp_path))


@pytest.fixture(autouse=True)
def no_resident_process_is_left():
    yield
    quit_every_alfred()


@pytest.fixture
def forked_workers(monkeypatch):
    """Commands run in this process fork their workers from one that has done the slow imports.

    Commands run as real processes, and the tests of workers' limits, still start theirs afresh.
    """
    context = multiprocessing.get_context("forkserver")
    slow_imports = ["mailspur.sync.attachment_pass", "mailspur.documents.pdf", "pytest"]
    context.set_forkserver_preload([*slow_imports, "tests.support.full_priority"])
    monkeypatch.setattr(multiprocessing, "get_context", lambda method: context)


@pytest.fixture
def mac(tmp_path, forked_workers):
    """One empty account, and no index."""
    return Mac(tmp_path / "Camille’s Mac ?#%").with_one_account()


@pytest.fixture(scope="session")
def demo_library(tmp_path_factory):
    return write_archive(tmp_path_factory.mktemp("demo")).parent


@pytest.fixture(scope="session")
def demo_home(tmp_path_factory, demo_library):
    mac = Mac(tmp_path_factory.mktemp("indexed"))
    shutil.copytree(demo_library, mac.folder / "Library")
    mac.sync()
    return mac.home


@pytest.fixture
def demo(tmp_path, demo_library, demo_home, forked_workers):
    """The demo archive, indexed."""
    mac = Mac(tmp_path / "Camille’s Mac")
    shutil.copytree(demo_library, mac.folder / "Library")
    shutil.copytree(demo_home, mac.home)
    mac.sync()  # The index learns where the store now is, and keeps the attachments' text.
    return mac


@pytest.fixture(scope="session")
def dovecot():
    with running_dovecot() as running:
        yield running


@pytest.fixture
def account(mac, dovecot, monkeypatch):
    """On real servers, with sending turned on and no login yet."""
    monkeypatch.setattr(sent_mailbox, "SECONDS_FOR_OTHERS", 0)
    mac.env["MAILSPUR_ALLOW_SEND"] = "1"
    mac.receive(mail())
    made = Account(mac, dovecot)
    yield made
    made.smtp.close()


@pytest.fixture(scope="session")
def workflow(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alfred")
    with zipfile.ZipFile(pack_alfred(folder / "Mailspur.alfredworkflow")) as archive:
        archive.extractall(installed := folder / "Alfred Preferences/user workflow $1")
    compileall.compile_dir(installed / "lib", quiet=1)  # Once, not in every copy.
    return installed


@pytest.fixture
def alfred(workflow, demo):
    return Alfred(workflow, demo.env).with_python_found()
