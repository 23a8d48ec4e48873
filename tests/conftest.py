import shutil
import zipfile

import pytest
from hypothesis import HealthCheck, settings

from mailspur.demo.archive import write_archive
from tests.support.alfred import Alfred
from tests.support.mac import Mac
from workflow.pack import pack_alfred

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture
def mac(tmp_path):
    """One empty account, and no index."""
    return Mac(tmp_path / "Camille’s Mac ?#%").with_one_account()


@pytest.fixture(scope="session")
def demo_library(tmp_path_factory):
    return write_archive(tmp_path_factory.mktemp("demo")).parent


@pytest.fixture
def demo(tmp_path, demo_library):
    """The demo archive, indexed."""
    mac = Mac(tmp_path / "Camille’s Mac")
    shutil.copytree(demo_library, mac.folder / "Library")
    mac.sync()
    return mac


@pytest.fixture(scope="session")
def workflow(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alfred")
    with zipfile.ZipFile(pack_alfred(folder / "Mailspur.alfredworkflow")) as archive:
        archive.extractall(installed := folder / "Alfred Preferences/user workflow $1")
    return installed


@pytest.fixture
def alfred(workflow, demo):
    return Alfred(workflow, demo.env)
