"""The demo, in a real browser."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

pytest.importorskip("gradio", reason="the demo extra is not installed")
playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
expect = playwright.expect
expect.set_options(timeout=30_000)

UPLOAD = "The café <b>climbed</b> <img src=x onerror=alert(1)> @home."


@pytest.fixture(params=["command", "space"])
def address(request, passage_run, tmp_path):
    model = str(passage_run / "fold-0")
    start = {
        "command": ["-m", "deepmet", "demo", "--model", model],
        "space": ["examples/space/app.py"],
    }
    env = {"DEEPMET_MODEL": model, "PYTHONPATH": str(ROOT), "GRADIO_TEMP_DIR": str(tmp_path / "g")}
    command = [sys.executable, "-u", *start[request.param]]
    with subprocess.Popen(
        command, cwd=ROOT, env=os.environ | env, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield next(
                found[0] for line in server.stdout if (found := re.search(r"http://\S+", line))
            )
        finally:
            server.terminate()


def test_tag_slide_upload_and_download(page, address, detector, tmp_path):
    assert address.startswith("http://127.0.0.1:")
    outside = []
    page.route(
        lambda url: not url.startswith(address),
        lambda r: outside.append(r.request.url) or r.abort(),
    )
    page.goto(address)
    page.get_by_label("Text", exact=True).fill("Prices climbed all winter.")
    page.get_by_role("button", name="Find metaphors").click()
    marked = len(detector("Prices climbed all winter.").metaphors)
    expect(page.get_by_text(f"Marked: {marked} of 4 words")).to_be_visible()
    for alpha, count in (("1", 0), ("0", 4)):
        page.get_by_role("spinbutton").fill(alpha)
        expect(page.get_by_text(f"Marked: {count} of 4 words")).to_be_visible()
        expect(page.locator("#marked").get_by_text("metaphor", exact=True)).to_have_count(count)

    (tmp_path / "mine.txt").write_bytes(UPLOAD.encode("utf-16"))
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a text file").click()
    chooser.value.set_files(tmp_path / "mine.txt")
    words = detector(UPLOAD).words
    expect(page.get_by_text(f"of {len(words)} words")).to_be_visible()
    expect(page.locator("#marked")).to_contain_text("café")
    assert page.locator("img[src=x]").count() == 0

    with page.expect_download() as download:
        page.get_by_text("Download the table").click()
    rows = list(csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))
    assert [row["word"] for row in rows] == [*(word.text for word in words[:-1]), "'@home"]
    assert [float(row["score"]) for row in rows] == pytest.approx(
        [w.score for w in words], abs=1e-4
    )
    assert outside == []
