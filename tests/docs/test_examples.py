"""Every page's examples run, from top to bottom. docs/contributing.md says how to write one."""

import pytest

from tests.docs.pages import PAGES, Example, examples_of


@pytest.mark.parametrize("page", list(filter(examples_of, PAGES)), ids=lambda page: page.name)
def test_a_reader_can_follow_the_page(page, reader):
    failures = []
    for example in examples_of(page):
        try:
            reader.follow(example)
        except Exception as error:
            error.add_note(f"In the example at {page.name}:{example.line}")
            failures.append(error)
    if failures:
        raise ExceptionGroup(page.name, failures)


@pytest.mark.parametrize(
    ("language", "code", "runs", "complaint"),
    [
        ("python", "shop.similar(item='nothing')", True, "no item"),
        ("python", "shop.similar(", False, "never closed"),
        ("sh", "modiste similar myshop \\\n --item nothing  # gone", True, "no item"),
        ("sh", "modiste serve myshop --colour red", True, "No such option"),
        ("sh", "A=1 modiste rules pin myshop > log", False, "item"),
        ("sh", "modiste dress myshop", False, "no command"),
        ("sh", "curl http://127.0.0.1:8000/v1/recommend --json '{\n}'", True, "401"),
        ("sh", "pip install '.[x]'", True, "Not extras"),
        ("sh", "python benchmarks/load.py myshop --colour red", True, "no option"),
        ("python", "import socket; socket.getaddrinfo('localhost', 1)", True, "not run"),
    ],
)
def test_a_wrong_example_fails(reader, language, code, runs, complaint):
    with pytest.raises(Exception, match=complaint):
        reader.follow(Example(1, language, code, runs))


def test_only_a_mark_with_a_reason_keeps_an_example_from_running(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("".join(f"{mark}\n```sh\nls\n```\n" for mark in ("<!-- not run: slow -->", "", "<!-- not run -->")))
    assert [example.runs for example in examples_of(page)] == [False, True, True]
