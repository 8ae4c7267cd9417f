"""The notebook for a class runs on the shipped nets, and shows what its text says that it does."""

import json

import pytest

from fgsm_repro.scheduling import trained
from tests.conftest import REPOSITORY

NOTEBOOK = REPOSITORY / "notebooks/adversarial-examples.ipynb"
# This runs after the notebook's own cells, and checks each lesson of its text.
LESSONS = """
assert error(net, x) < 3
assert error(net, api.examples(net, x, y, 0.25, attack="random-signs", bounds=None)) < 10
assert 80 < textbook_error < exact_error - 2
assert (survived & saturated).sum() > 0.9 * survived.sum()
assert error(trained, x) < 3
assert error(trained, one_step) < 30
assert error(trained, many_steps) > error(trained, one_step) + 50
assert (many_steps - x).abs().max() < 0.2501
"""


def test_it_is_stored_without_outputs():
    cells = json.loads(NOTEBOOK.read_bytes())["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert code
    assert not any(cell["outputs"] or cell["execution_count"] for cell in code)


def test_it_runs_and_its_lessons_hold(tmp_path):
    nbformat = pytest.importorskip("nbformat", reason="nbformat is not installed")
    nbclient = pytest.importorskip("nbclient", reason="nbclient is not installed")
    pytest.importorskip("ipykernel", reason="ipykernel is not installed")
    # A net that did not ship would be trained, which is no work for a test.
    assert {"maxout", "maxout-adversarial"} <= set(trained.shipped_names())
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(LESSONS))
    nbclient.NotebookClient(notebook, timeout=120).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 6
    assert not list(tmp_path.rglob("*.safetensors"))
