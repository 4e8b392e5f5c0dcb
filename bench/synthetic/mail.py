"""The nightly mails of the project's Chapel port, as one mailbox."""

from datetime import timedelta
from email.utils import format_datetime

from .project import URL, Project, night

NIGHTS = 14
TESTS = 312
CONFIGURATIONS = {"linux64": ("none", 52), "gasnet": ("gasnet", 131)}  # CHPL_COMM, and minutes


def errors(configuration: str, ago: int) -> set[str]:
    if configuration == "gasnet" and ago in range(6, 9):
        return {f"[Error matching program output for distributed/{name}]"
                for name in ("haloExchange", "blockCyclicSpmv")}
    return set()


def section(title: str, lines: set[str]) -> list[str]:
    return [f"--- {title} ".ljust(45, "-"), *sorted(lines), ""]


def message(project: Project, configuration: str, ago: int) -> list[str]:
    comm, minutes = CONFIGURATIONS[configuration]
    start = night(ago) - timedelta(minutes=50)
    end = start + timedelta(minutes=minutes, seconds=ago * 7919 % 240)
    now, before = errors(configuration, ago), errors(configuration, ago + 1)
    change = len(now) - len(before)
    return [
        f"From nightly@example.org {end.ctime()}",
        "From: nightly@example.org", "To: test-results@example.org",
        f"Subject: Cron {configuration}", f"Date: {format_datetime(end)}", "",
        "=== Summary ".ljust(63, "="),
        "Hostname: cluster.example.org",
        f"Revision: {URL}/commit/{project.commit(ago)[:10]}",
        f"Logfile:  /var/log/nightly/day{start:%w-%a}-{configuration}.log",
        f"Started:  {start.ctime()}", f"Ended:    {end.ctime()}", "Tests run: ", "",
        f"{TESTS} Tests (+0), 0 Futures (+0)",
        f"Tests run: {TESTS - len(now)} Successes ({-change:+}), {len(now)} Failures ({change:+})",
        "=== End Summary ".ljust(63, "="), "",
        *section("New Errors", now - before),
        *section("Resolved Errors", before - now),
        *section("Unresolved Errors", now & before),
        "=== Chapel Environment ".ljust(63, "="),
        "CHPL_TARGET_PLATFORM: linux64", f"CHPL_COMM: {comm} *", "CHPL_TASKS: qthreads", "",
    ]


def mailbox(project: Project, nights: int) -> str:
    return "".join(f"{line}\n" for ago in reversed(range(min(nights, NIGHTS)))
                   for configuration in CONFIGURATIONS
                   for line in message(project, configuration, ago))
