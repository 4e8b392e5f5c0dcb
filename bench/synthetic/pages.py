"""GitHub's pages for the project's release workflow, as they are pasted or saved from a browser."""

from .project import REPOSITORY, URL, Project, night

WORKFLOW = "Wheels"
SECONDS = {"sdist": 94} | {
    f"wheel ({system}, {python})": seconds + 11 * index
    for system, seconds in (("manylinux", 512), ("macos", 437), ("windows", 698))
    for index, python in enumerate(("3.12", "3.13"))}
WARNING = "setup.py install is deprecated; use a standards-based tool."
SAVED_PAGE = """\
<!DOCTYPE html>
<html lang="en">
<head><title>{title} · {repository}@{commit:.7} · GitHub</title></head>
<body>
<a href="#start-of-content">Skip to content</a>
<div><a href="{url}/actions/workflows/wheels.yml">{workflow}</a></div>
<h1><span>{title}</span> <span>#{number}</span></h1>
<run-summary>
<div>Triggered via push <relative-time datetime="{start:%Y-%m-%dT%H:%M:%SZ}"></relative-time></div>
<div>halyard-bot</div><div>pushed</div>
<div><a href="{url}/commit/{commit}">{commit:.7}</a></div><div>main</div>
<div>Status</div><div>Success</div>
<div>Total duration</div><div>{total}</div>
</run-summary>
<action-graph>
<div>wheels.yml</div><div>on: push</div>
{jobs}</action-graph>
</body>
</html>
"""
SAVED_JOB = """\
<streaming-graph-job><a href="{url}/actions/runs/14099000087/job/{id}">
<svg aria-label="completed successfully: "></svg><div>{name}</div><div>{duration}</div>
</a></streaming-graph-job>
"""


def duration(seconds: int) -> str:
    return f"{seconds // 60}m {seconds % 60}s"


def saved_summary(project: Project) -> str:
    jobs = "".join(SAVED_JOB.format(url=URL, id=14099000100 + index, name=name,
                                    duration=duration(seconds - 9))
                   for index, (name, seconds) in enumerate(SECONDS.items()))
    return SAVED_PAGE.format(title="Release 2.3.1", number=87, repository=REPOSITORY, url=URL,
                             workflow=WORKFLOW, commit=project.commit(28), start=night(28),
                             total=duration(max(SECONDS.values())), jobs=jobs)


def heading(above: str, title: str) -> list[str]:
    return ["Skip to content", f"{REPOSITORY.replace('/', ' / ')} Public", "Insights", above, title]


def pasted_summary(project: Project) -> list[str]:
    start = night(8)
    return [*heading(WORKFLOW, "Release 2.4.0 #88"),
            f"Triggered via push {start:%B} {start.day}, {start:%Y %H:%M}", "@halyard-bot",
            f"pushed {project.commit(8):.7}", "main", "Status Success",
            f"Total duration {duration(max(SECONDS.values()) + 12)}", "Artifacts 7",
            "wheels.yml", "on: push", "sdist", duration(SECONDS["sdist"]), "sdist", "Matrix: wheel",
            "Annotations", "1 warning", "sdist", WARNING]


def pasted_run_time() -> list[str]:
    return [*heading(WORKFLOW, "Release 2.4.0 #88"), "Run time",
            "Learn about OS pricing on GitHub Actions", "Job Run time",
            *(line for name, seconds in SECONDS.items() for line in (name, duration(seconds))),
            duration(sum(SECONDS.values()))]


def pasted_pull_request() -> list[str]:
    return [*heading("Settings", "Document how to build the wheels #427"), "Merged",
            "Conversation", "Describes the release workflow, and how to run it on a fork.",
            "Sign up for free", "to subscribe to this conversation on GitHub."]


def pages(project: Project) -> dict[str, str]:
    """The text of each, by file name."""
    pasted = {"run-summary.txt": pasted_summary(project), "run-time.txt": pasted_run_time(),
              "pull-request.txt": pasted_pull_request()}
    return {"run-summary.html": saved_summary(project)} | {
        name: "\n".join(lines) + "\n" for name, lines in pasted.items()}
