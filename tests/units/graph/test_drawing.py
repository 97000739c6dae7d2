import re

from graph.drawing import as_mermaid
from tests.conftest import ROOT


def test_the_architecture_page_shows_the_graph_as_it_is():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    assert f"```mermaid\n{as_mermaid()}\n```" in page, "Paste what `copydesk graph` prints."


def test_every_file_that_the_architecture_page_names_exists():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    paths = re.findall(r"`(\w+/[\w/.]*)`", page)
    assert len(paths) > 50
    assert [path for path in paths if not (ROOT / path).exists()] == []
