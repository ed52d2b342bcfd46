"""The manual is true: its commands print what it shows, and its links lead somewhere.

A page's `console` and `pycon` blocks run in order, in an empty folder with a copy of `data`. In their output, `...`
stands for any text. The programs are those that `cargo test` has built; `OSCULATE` may name another `osculate`, with
the experiments and the folder `examples` beside it.
"""

import doctest
import inspect
import operator
import os
import re
import shlex
import shutil
import subprocess
import textwrap
from pathlib import Path

import osculate
import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
LOOSE = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def read(path):
    return path.read_text(encoding="utf-8")


def blocks(page, *languages):
    return [(language, code) for language, code in FENCED.findall(read(page)) if language in languages]


def each_page(*languages):
    pages = [page for page in PAGES if not languages or blocks(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


def command_line():
    if given := os.environ.get("OSCULATE"):
        return ROOT / given
    target = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
    built = [
        path for profile in ("debug", "release") if (path := shutil.which("osculate", path=target / profile))
    ]
    assert built, f"there is no osculate in {target}: run `cargo test --no-default-features` first"
    return Path(max(built, key=os.path.getmtime))


def arguments(command):
    """The command, with the program that is already built in place of `osculate` or `cargo run`."""
    match [word for word in shlex.split(command) if word not in ("--release", "--no-default-features")]:
        case ["osculate", *rest] | ["cargo", "run", "--", *rest]:
            return [command_line(), *rest]
        case ["cargo", "run", "--example", name, "--", *rest] | ["cargo", "run", "--example", name, *rest]:
            return [command_line().parent / "examples" / name, *rest]
        case ["cargo", "run", "--bin", name, "--", *rest] | ["cargo", "run", "--bin", name, *rest]:
            return [command_line().parent / name, *rest]
    pytest.fail(f"a console block cannot run `{command}`")


def run_console(code):
    for step in re.split(r"^\$ ", code.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, shown = step.split("\n", 1)
        done = subprocess.run(
            arguments(command), capture_output=True, encoding="utf-8", timeout=600, check=False
        )
        printed = done.stdout + done.stderr if done.returncode else done.stdout
        assert (done.returncode != 0) == shown.startswith("error:"), f"{command}\n{printed}"
        assert doctest.OutputChecker().check_output(shown, printed, LOOSE), f"{command} prints:\n{printed}"


def run_python(code, page, names):
    test, report = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0), []
    outcome = doctest.DocTestRunner(verbose=False, optionflags=LOOSE).run(
        test, out=report.append, clear_globs=False
    )
    assert outcome.attempted and not outcome.failed, "".join(report)
    names.update(test.globs)


@each_page("console", "pycon")
def test_a_page_shows_what_its_commands_print(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for language, code in blocks(page, "console", "pycon"):
        if language == "console":
            run_console(code)
        else:
            run_python(code, page, names)


@each_page("rust")
def test_a_pages_rust_is_taken_from_an_example(page):
    examples = [read(path) for path in ROOT.glob("examples/*.rs")]
    for _, code in blocks(page, "rust"):
        assert any(code in text or textwrap.indent(code, "    ") in text for text in examples), code


def prose(page):
    return FENCED.sub("", read(page))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path if path else page).resolve(), anchor


@each_page()
def test_a_pages_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target), f"{target.name}#{anchor}"


def test_every_page_and_picture_is_linked():
    linked = {target for page in PAGES for target, _ in links(page)}
    assert {path.resolve() for path in ROOT.glob("docs/**/*.*")} <= linked


def cells(column):
    """The names in one column of the table of calls."""
    rows = [line.split("|") for line in read(ROOT / "docs/calls.md").splitlines() if line.startswith("| ")]
    return {name for row in rows for name in re.findall("`(.*?)`", row[column])}


def test_the_table_of_calls_names_real_commands_and_flags():
    assert "robot sweep --yes-or-no" in cells(2)
    for cell in cells(2):
        command, _, flag = cell.partition(" --")
        usage = subprocess.check_output(arguments(f"osculate {command} --help"), encoding="utf-8")
        assert not flag or re.search(rf"^ +(-\w, )?--{flag}\b", usage, re.MULTILINE), cell


def test_the_table_of_calls_names_real_python_calls_and_options():
    assert "sweep(leave=True)" in cells(3)
    for cell in cells(3):
        call = operator.attrgetter(cell.partition("(")[0])(osculate)
        assert set(re.findall(r"(\w+)=", cell)) <= set(inspect.signature(call).parameters), cell


def test_the_packages_example_runs():
    assert doctest.testmod(osculate) == (0, 3)
