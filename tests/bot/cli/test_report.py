import json

import pytest

from tests import review_samples as samples


def report(project, *arguments):
    return project.run("report", "--offline", *arguments)


@pytest.mark.parametrize(
    "output",
    [
        "briefs/motion.md",
        "./quiz/../briefs/motion.md",
        "absent/../briefs/motion.md",
        "link.html",
        "hard.html",
    ],
)
@pytest.mark.parametrize("chosen", ["briefs/motion.md", "."])
def test_a_document_is_never_overwritten(project, chosen, output):
    project.write(samples.ALL)
    (project.root / "link.html").symlink_to("briefs/motion.md")
    (project.root / "hard.html").hardlink_to(project.root / "briefs/motion.md")
    result = report(project, chosen, "--format", "html", "-o", output)
    assert result.exit_code == 2
    assert "Choose another name" in result.stderr
    assert project.read("briefs/motion.md") == samples.BRIEF


@pytest.mark.parametrize("output", ["site/retention.md", ".citewarden.toml", "other.toml"])
def test_nor_is_a_cited_file_or_the_settings(project, output):
    files = {**samples.ALL, "other.toml": samples.ALL[".citewarden.toml"]}
    result = report(project.write(files), "research", "--config", "other.toml", "--format=html", "-o", output)
    assert result.exit_code == 2
    assert project.read(output) == files[output]


def test_nor_by_the_page_of_a_check(project):
    project.write(samples.ALL)
    (project.root / "link.html").symlink_to("briefs/motion.md")
    assert project.run("check", "--offline", "--page", "link.html").exit_code == 2
    assert project.read("briefs/motion.md") == samples.BRIEF


@pytest.mark.parametrize("command", [("check", "--page"), ("report", "-o")])
def test_nor_is_a_document_that_follows_the_option_by_mistake(project, command):
    result = project.write(samples.ALL).run(*command, "briefs/motion.md", "research", "--offline")
    assert (result.exit_code, ".html" in result.stderr) == (2, True)
    assert project.read("briefs/motion.md") == samples.BRIEF


@pytest.mark.parametrize(
    ("form", "output"), [("html", "new/review.html"), ("citation-json", "citations.json")]
)
def test_an_earlier_report_is_replaced_and_findings_do_not_fail_the_command(project, form, output):
    project.write({"briefs/motion.md": "See Doe v. Roe, 12 F.5th 34 (2d Cir. 2024).\n"})
    for _ in range(2):
        result = report(project, "--format", form, "-o", output)
        assert (result.exit_code, result.stderr.splitlines()[0]) == (0, f"Wrote {output}. 1 error.")
    assert "12 F.5th 34" in project.read(output)


def test_a_dash_is_standard_output(project):
    result = report(project.write(samples.ALL), "quiz", "--format", "evidence-json", "-o", "-")
    assert len(json.loads(result.stdout)) == 4
    assert not (project.root / "-").exists()


def test_a_folder_with_nothing_to_review_gets_a_page_that_says_so(project):
    assert "No citations in 1 checked file." in report(project.write({"a.md": "Hello.\n"}), "-o", "-").stdout
