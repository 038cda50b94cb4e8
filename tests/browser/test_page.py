"""The page, in Chromium."""

import re
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import Page, expect
from served import GAZETTE, Server, printed, serving, write_records

MARKUP = "<img src=x onerror=alert(1)>"
DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def settle(page: Page, title: str | re.Pattern[str]) -> None:
    expect(page.locator("h1")).to_have_text(title)
    expect(page.locator("[aria-busy]")).to_have_count(0)


def visit(page: Page, server: Server, view: str, **values: str) -> None:
    page.goto("about:blank")
    page.goto(f"{server.address}#/0/{view}?{urlencode(values)}")
    settle(page, re.compile("."))


def drop(page: Page, server: Server, files: dict[str, str]) -> None:
    page.goto(server.address)
    settle(page, "Open a corpus")
    page.evaluate(DROP, files)


def test_from_dropped_files_to_a_keyword_to_its_concordance_to_the_document(page: Page) -> None:
    lines = GAZETTE.read_text(encoding="utf-8").splitlines(keepends=True)
    with serving() as server:
        drop(page, server, {"early.jsonl": "".join(lines[:40]), "late.jsonl": "".join(lines[40:])})
        settle(page, "early.jsonl and 1 more")
        expect(page.locator(".tiles dd").first).to_contain_text(str(len(lines)))

        page.get_by_role("navigation").get_by_role("link", name="Compare").click()
        page.get_by_role("combobox", name="Field").select_option("section")
        page.locator("[data-side=a] input[value=food]").check()
        page.locator("[data-side=a] input[value=news]").uncheck()
        page.locator("[data-side=b] input:checked").uncheck()
        expect(page.locator(".command-line code")).to_have_text(
            "lexburst keywords early.jsonl late.jsonl --target 'section=food'"
        )
        keyword = page.locator("[data-kind=side-a] .bars a").first
        word = keyword.inner_text()
        keyword.click()
        settle(page, word)

        line = page.get_by_role("region", name="Concordance").locator("tbody tr").first
        expect(line.locator(".match")).to_have_text(word, ignore_case=True)
        doc = line.locator(".doc").inner_text()
        line.locator(".after").click()
        settle(page, doc)
        expect(page.locator("mark#target")).to_have_text(word, ignore_case=True)
        page.go_back()
        settle(page, word)


def test_a_documents_bursts_are_those_of_the_command(page: Page, server: Server) -> None:
    bursts = server.rows(server.run("bursts", term="cannery"), filter="doc=gazette-01")
    visit(page, server, "document", doc="gazette-01", term="cannery")
    assert bursts
    expect(page.locator(".burst mark")).to_have_count(sum(burst["count"] for burst in bursts))
    expect(page.locator(".burst .token")).to_have_count(
        sum(burst["end"] - burst["start"] + 1 for burst in bursts)
    )


def test_a_document_of_a_large_corpus_marks_its_own_bursts(page: Page, tmp_path: Path) -> None:
    filler = "and so the day went on as it had done " * 1000
    texts = [f"{'a whale, then ' * 8}{filler}"] + [filler] * 310
    records = [{"id": f"part, {n}", "text": text} for n, text in enumerate(texts)]
    with serving(write_records(tmp_path / "a.jsonl", records)) as server:
        visit(page, server, "document", doc="part, 0")
        expect(page.locator(".tracks li").filter(has_text="whale")).to_contain_text("8 uses, 1 burst")


def test_markup_shows_as_text(page: Page) -> None:
    rows = [
        f"{MARKUP}{n},{MARKUP if n % 2 else 'plain'},{f'{MARKUP} sea ' * 6}{'and so on ' * n}"
        for n in range(8)
    ]
    with serving() as server:
        drop(page, server, {f"{MARKUP}.csv": "\n".join([f"id,{MARKUP[:4]}>,text", *rows])})
        settle(page, f"{MARKUP}.csv")
        views = [
            ("overview", {}),
            ("word", {"term": "sea"}),
            ("word", {"term": MARKUP}),
            ("document", {"doc": f"{MARKUP}1", "term": "img"}),
            ("kwic", {"query": "sea"}),
            ("find", {"query": "sea"}),
            ("clusters", {}),
            ("compare", {"field": "file"}),
            ("freq", {"where": f"{MARKUP}=1"}),
            ("freq", {"by": "id", "term": "sea", "_show": "figure"}),
        ]
        for view, values in views:
            visit(page, server, view, **values)
            expect(page.locator("main")).to_contain_text("<img")
            expect(page.locator("main img:not(.figure img)")).to_have_count(0)
        figure = page.request.get(page.locator(".figure img").evaluate("image => image.src")).text()
        assert "&lt;img" in figure and "<img" not in figure


def test_a_folder_is_read_and_a_doubtful_text_field_is_asked_for(page: Page, tmp_path: Path) -> None:
    (tmp_path / "letters/early").mkdir(parents=True)
    for name in ["early/a.txt", "b #1%.txt"]:
        (tmp_path / "letters" / name).write_text("The sea is calm tonight.")
    with serving() as server:
        page.goto(server.address)
        page.locator("input[webkitdirectory]").set_input_files(tmp_path / "letters")
        settle(page, "letters")
        visit(page, server, "kwic", query="sea")
        expect(page.locator("a.doc")).to_have_text(["b #1%", "early/a"])

        page.evaluate(
            DROP, {"survey.csv": "likes,dislikes\n" + "I like the sea a lot,I hate the rain a lot\n" * 5}
        )
        expect(page.get_by_role("alert")).to_contain_text(
            "Survey.csv has no obvious text field", ignore_case=True
        )
        page.get_by_role("button", name="dislikes").click()
        settle(page, "survey.csv")
        page.get_by_role("link", name="freq", exact=True).click()
        expect(page.locator(".command-line code")).to_have_text(
            "lexburst freq survey.csv --text-field dislikes"
        )
        expect(page.get_by_role("link", name="rain", exact=True)).to_be_visible()


def test_every_option_of_every_command_has_a_control(page: Page, server: Server) -> None:
    page.goto(server.address)
    for command in server.get("api/commands")["commands"]:
        page.get_by_role("navigation").get_by_role("link", name=command["name"], exact=True).click()
        settle(page, command["summary"].replace("`", ""))
        names = page.locator("main form [name]").evaluate_all("all => all.map(control => control.name)")
        assert sorted(names) == sorted(option["name"] for option in command["options"])
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_table_keeps_its_state_in_its_address_and_feeds_another_command(page: Page, server: Server) -> None:
    visit(page, server, "freq")
    page.get_by_label("Filter the rows").fill("count>=5 & term~e")
    expect(page.locator(".table-foot")).to_contain_text("filtered from")
    page.get_by_role("button", name="term", exact=True).click()
    page.get_by_label("Next page").click()
    wanted = server.rows(server.run("freq"), filter=["count>=5", "term~e"], sort="term")
    terms = [row["term"] for row in wanted]
    expect(page.locator("a.term")).to_have_text(terms[50:100])
    page.reload()
    expect(page.locator("a.term")).to_have_text(terms[50:100])

    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="TSV").click()
    assert [
        line.split("\t")[0] for line in Path(download.value.path()).read_text("utf-8").splitlines()[1:]
    ] == terms
    page.get_by_role("button", name="This table").click()
    kept = page.locator(".menu-body [role=status] code").inner_text()
    visit(page, server, "freq")
    page.get_by_text("Which documents and terms").click()
    page.get_by_label("Terms", exact=True).select_option(label=kept)
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".table-foot")).to_contain_text(f"of {len(terms)} rows")


def test_a_file_option_is_an_upload(page: Page, server: Server, tmp_path: Path) -> None:
    (tmp_path / "my words.txt").write_text("cannery\nthe council\n")
    visit(page, server, "freq")
    page.get_by_text("Which documents and terms").click()
    page.locator("[data-name=terms] input[type=file]").set_input_files(tmp_path / "my words.txt")
    expect(page.locator("[name=terms]")).to_have_value(re.compile("my words.txt"))
    page.get_by_role("button", name="Run").click()
    expect(page.locator("a.term")).to_have_count(2)
    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="TSV").click()
    line = page.locator(".result-foot code").inner_text()
    assert Path(download.value.path()).read_bytes() == printed(line, tmp_path)


def test_search_clusters_and_the_report(page: Page, server: Server) -> None:
    visit(page, server, "find")
    page.keyboard.type("flooding harbours\n")
    best = server.rows(server.run("search", query="flooding harbours"), limit=10)
    expect(page.locator("a.hit")).to_have_text([row["doc"] for row in best])
    expect(page.locator(".snippet mark").first).to_have_text(re.compile("^(flood|harbour)", re.IGNORECASE))
    page.get_by_role("link", name="More like this").first.click()
    expect(page.get_by_role("heading", name=f"Like {best[0]['doc']}")).to_be_visible()

    visit(page, server, "clusters", clusters="3")
    page.locator("[data-kind=cluster] button").nth(2).click()
    members = server.rows(server.run("cluster", clusters=3), filter="cluster=3", sort="-similarity")
    expect(page.locator(".result a.doc")).to_have_text([row["doc"] for row in members])

    visit(page, server, "report")
    page.get_by_role("button", name="Make the report").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Save report.html").click()
    assert "cannery" in Path(download.value.path()).read_text("utf-8")


def test_a_name_leads_to_its_document_and_not_to_a_token_numbered_as_its_character(
    page: Page, server: Server
) -> None:
    visit(page, server, "annotate", list="entities")
    link = page.locator("a.doc").first
    assert "at=" not in (link.get_attribute("href") or "at=")
    link.click()
    expect(page.locator("mark.token").first).to_be_visible()


def test_groups_of_a_list_field_are_compared_without_their_overlap(page: Page, tmp_path: Path) -> None:
    tags = [["sea"]] * 6 + [["land"]] * 5 + [["sea", "land"]] * 2
    records = [{"text": f"{' '.join(own * 3)} number {n}", "tags": own} for n, own in enumerate(tags)]
    with serving(write_records(tmp_path / "a.jsonl", records)) as server:
        for sides in [{}, {"a": "sea", "b": "land"}]:
            visit(page, server, "compare", field="tags", **sides)
            expect(page.get_by_role("alert")).to_have_count(0)
        row = page.get_by_role("row").filter(has=page.get_by_role("link", name="sea"))
        expect(row.locator(".number").first).to_have_text("18")
        page.goto("about:blank")


def test_long_work_can_be_cancelled(page: Page, server: Server) -> None:
    page.goto(f"{server.address}#/0/calibrate?splits=99999")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", re.compile("."))
    with page.expect_response(lambda response: response.request.method == "DELETE") as cancelled:
        page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Run again")).to_be_focused()
    job = server.get(cancelled.value.url.removeprefix(server.address))
    assert server.finish(job)["state"] == "cancelled"


def test_it_works_by_keyboard(page: Page, server: Server) -> None:
    def tab_to(selector: str) -> None:
        for _ in range(150):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    visit(page, server, "overview")
    page.keyboard.type("/cannery\n")
    settle(page, "cannery")
    tab_to(".strip")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".strip .tip")).to_contain_text("from gazette-01")
    tab_to(".match a")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    settle(page, "gazette-01")
    expect(page.locator("mark").nth(1)).to_have_id("target")

    visit(page, server, "freq")
    tab_to("th button[data-key=docs]")
    page.keyboard.press("Enter")
    expect(page.locator("th[aria-sort=descending] button")).to_be_focused()


def test_lines_of_arabic_run_from_the_right_and_nothing_overflows_a_phone(page: Page, tmp_path: Path) -> None:
    records = [
        {"year": 2000 + n, "side": n % 2, "text": "ذهب الولد إلى البحر في الصباح. " * 9} for n in range(6)
    ]
    page.set_viewport_size({"width": 375, "height": 800})
    with serving(write_records(tmp_path / "a.jsonl", records)) as server:
        views = {
            "overview": {},
            "compare": {},
            "freq": {},
            "open": {},
            "clusters": {},
            "word": {"term": "البحر"},
        }
        for view, values in views.items():
            visit(page, server, view, **values)
            assert page.evaluate("document.documentElement.scrollWidth") <= 375, view
        before, after = (page.locator(side).first.bounding_box() for side in ["td.before", "td.after"])
        assert before and after and before["x"] > after["x"]
