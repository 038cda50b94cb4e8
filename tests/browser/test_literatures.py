"""The loop that links two literatures, in Chromium."""

import json
import subprocess

from playwright.sync_api import expect
from served import BINARY, serving

MARKUP = "<img src=x onerror=alert(1)>"
DROP = """(zone, [name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    zone.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def export(subject, topics):
    titles = [f"{subject} and {topic}, part {n} {MARKUP}" for topic in topics for n in range(3)]
    records = [
        {"id": f"{subject}{n}", "text": text, "mesh": [subject, "Brain"]} for n, text in enumerate(titles)
    ]
    return "".join(json.dumps(record) + "\n" for record in records)


FILES = {
    "first": ("migraine.jsonl", export("Migraine", ["serotonin", "histamine", "vasospasm", "epilepsy"])),
    "second": (
        "zinc.jsonl",
        export("Zinc", ["serotonin", "histamine", "vasospasm with taurine", "epilepsy"]),
    ),
}


def drop_both(page, server):
    page.goto(server.address)
    page.get_by_role("link", name="Link literatures").click()
    for side, file in FILES.items():
        page.get_by_role("group", name=f"The {side} literature").evaluate(DROP, file)
    expect(term(page, "vasospasm")).to_be_visible()


def term(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_the_whole_loop(page, tmp_path):
    with serving(LEXBURST_HOME=str(tmp_path)) as server:
        drop_both(page, server)
        term(page, "vasospasm").click()
        for name, _ in FILES.values():
            side = page.get_by_role("region", name=name, exact=True)
            expect(side.locator("mark:not(.shared)")).to_have_text(["vasospasm"] * 3)
            expect(side.locator("mark.shared")).to_have_text(["Brain"] * 3)
            expect(side.locator("li").first).to_contain_text(MARKUP)

        term(page, "Strike out epilepsy").click()
        expect(term(page, "epilepsy")).to_have_count(0)
        term(page, "Undo").click()
        expect(term(page, "epilepsy")).to_be_visible()
        term(page, "Redo").click()
        expect(term(page, "epilepsy")).to_have_count(0)
        for name in ("serotonin", "histamine"):
            page.get_by_label(f"Tick {name}", exact=True).check()
        page.get_by_label("Name of the group").fill("amine")
        term(page, "Group as").click()
        expect(page.get_by_role("row").filter(has=term(page, "amine")).locator(".number").first).to_have_text(
            "6"
        )

        page.get_by_label("Tick vasospasm", exact=True).check()
        term(page, "Follow 1 bridge").click()
        expect(page.get_by_role("row").filter(has=term(page, "taurine"))).to_contain_text("by vasospasm")
        term(page, "taurine").click()
        expect(page.locator("mark:not(.shared)")).to_have_text(["taurine"] * 3)
        page.go_back()
        expect(term(page, "amine")).to_be_visible()
        expect(page.get_by_label("Tick vasospasm", exact=True)).to_be_checked()
        page.goto("about:blank")

    with serving(LEXBURST_HOME=str(tmp_path)) as server:
        drop_both(page, server)
        expect(term(page, "amine")).to_be_visible()
        shown = page.locator("button.term").all_text_contents()
        for name in ("struck.tsv", "groups.tsv"):
            with page.expect_download() as download:
                page.get_by_role("button", name=f"Save {name}").click()
            download.value.save_as(tmp_path / name)
        term(page, "Undo").click()
        expect(term(page, "serotonin")).to_be_visible()
        page.goto("about:blank")

    for name, text in FILES.values():
        (tmp_path / name).write_text(text)
    line = "bridges migraine.jsonl --against zinc.jsonl --stop struck.tsv --map groups.tsv --top 25"
    printed = subprocess.run(
        [BINARY, *line.split()], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert [row.split("\t")[0] for row in printed.stdout.splitlines()[1:]] == shown
    assert "epilepsy" not in shown


def test_two_tables_dropped_together_are_asked_about_and_keep_their_own_records(page, tmp_path):
    def table(subject, other):
        titles = [f"{subject}: serotonin in the trial {n}" for n in range(9)] + [f"{subject} beside {other}"]
        rows = (f"{n},{title},Smith J and Jones K of {subject} {n}\n" for n, title in enumerate(titles))
        (tmp_path / f"{subject}.csv").write_text("id,Heading,Authors\n" + "".join(rows))
        return tmp_path / f"{subject}.csv"

    with serving(LEXBURST_HOME=str(tmp_path)) as server:
        page.goto(f"{server.address}#/0/literatures")
        page.locator("input[type=file]").first.set_input_files([table("Gout", "gin"), table("Zinc", "gout")])
        term(page, "heading").click()
        term(page, "These are the two literatures").click()

        term(page, "Strike out serotonin").press("Enter")
        expect(term(page, "serotonin")).to_have_count(0)
        term(page, "Undo").press("Enter")
        expect(term(page, "serotonin")).to_be_visible()
        expect(page.get_by_role("region", name="B-list").locator(":focus")).to_have_count(1)

        term(page, "1 Known links").click()
        page.get_by_role("row").filter(has_text="Zinc beside gout").get_by_role("link").click()
        expect(page.locator("article")).to_have_text("Zinc beside gout")
        page.goto("about:blank")
