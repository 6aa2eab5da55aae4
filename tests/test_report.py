"""The HTML report, in a real browser."""

from helpers import marked

from deepmet import study

MARKUP = "</script><img src=x onerror=alert(1)> {{ 7 }} <!--"


def open_report(page, analyses, tmp_path):
    study.write(analyses, tmp_path / "report.html")
    events = []
    page.on("request", lambda request: events.append(request.url))
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on("console", lambda message: events.append(message.text))
    page.goto((tmp_path / "report.html").as_uri())
    assert events == [page.url]


def column(page, number):
    return page.locator(f"#lines td:nth-child({number})").all_text_contents()


def test_it_works_offline_and_by_keyboard_and_text_stays_text(page, tmp_path):
    texts = [
        marked(f"😀 Prices *climbed {MARKUP} and *soared.", MARKUP, genre=MARKUP),
        marked("Bills *climb. Ice *froze.", "second", genre="news"),
    ]
    open_report(page, texts, tmp_path)
    assert page.locator("img").count() == 0
    assert page.locator("#text").text_content() == texts[0].text
    assert page.locator("#text mark").all_text_contents() == ["climbed", "soared"]
    assert "underline" in page.locator("#text mark").first.evaluate(
        "m => getComputedStyle(m).textDecorationLine"
    )
    assert MARKUP in page.get_by_role("region", name="By genre").text_content()

    page.locator("#search").focus()
    page.keyboard.type("clim")
    assert column(page, 3) == ["climbed", "climb"]
    for key in ["Tab"] * 5 + ["Enter"]:
        page.keyboard.press(key)
    assert page.locator("th[aria-sort=ascending]").text_content() == "left"
    assert column(page, 3) == ["climb", "climbed"]
    for key in ["Tab"] * 6 + ["Enter"]:
        page.keyboard.press(key)
    assert page.locator("#text").text_content() == texts[1].text
    assert page.locator(":focus").text_content() == "climb"


def test_a_long_text_is_paged_whole(page, tmp_path):
    text = marked("The rents *climbed again today. " * 900, "long")
    open_report(page, [text], tmp_path)
    pages = []
    for index in range(page.locator("#page option").count()):
        page.locator("#page").select_option(index=index)
        pages.append(page.locator("#text").text_content())
    assert (len(pages), "".join(pages)) == (3, text.text)
    page.get_by_role("button", name="Next").click()
    assert page.get_by_role("status").text_content() == "26–50 of 900"


def test_an_empty_study(page, tmp_path):
    open_report(page, [], tmp_path)
    assert page.get_by_role("status").text_content() == "Nothing found"
