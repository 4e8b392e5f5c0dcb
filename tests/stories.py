"""Histories drawn as a letter for each night, for the tests of failure findings."""

from xml.sax.saxutils import escape, quoteattr

from nightly import Nightly, job
from service_files import stamped

PASS, SKIP = "", "<skipped/>"
MATRIX = [f"t ({system}, {compiler})"
          for system in ("linux", "macos", "windows") for compiler in ("clang", "gcc")]
NO_SPACE = "cannot write out.bin: no space left on device"


def fail(message="the checksum differs", tag="failure"):
    return f"<{tag} message={quoteattr(message)}>{escape(message)}</{tag}>"


RESULTS = {".": PASS, "F": fail(), "G": fail("the socket was closed early"), "s": SKIP,
           "r": fail(tag="flakyFailure")}


def cell(name, tests=None, status=None, error=None, image=None):
    """A job. `tests` maps "suite.name" or a name to the content of its JUnit element, or is a list
    of such pairs. `error` and `image` go into its log."""
    tests = list(tests.items()) if isinstance(tests, dict) else tests or []
    failed = error or any(child.startswith("<failure") for _, child in tests)
    files = {}
    if tests:
        files["junit.xml"] = "<testsuite>" + "".join(
            f"<testcase classname={quoteattr(test.rpartition('.')[0] or 'io')} "
            f"name={quoteattr(test.rpartition('.')[2])}>{child}</testcase>"
            for test, child in tests) + "</testsuite>"
    if error or image:
        files["job.log"] = stamped(
            "Current runner version: '2.320.0'", "##[group]Runner Image", "Image: ubuntu-22.04",
            f"Version: {image or 1}", "##[endgroup]", f"Complete job name: {name}",
            "##[group]Run make", "make", "##[endgroup]",
            *([error, "##[error]Process completed with exit code 2."] if error else []),
            "Cleaning up orphan processes")
    return job(name, status=status or ("failure" if failed else "success")) | {"files": files}


def drawn(name, letter):
    """See RESULTS for the test `copy`. With "-" it is missing; "B" is a job whose build fails, "X"
    one that fails without a word, and "c" a cancelled one."""
    if letter in "BXc":
        return cell(name, status="cancelled" if letter == "c" else "failure",
                    error="main.c:3:1: error: unknown type name 'size'" if letter == "B" else None)
    return cell(name, {"other": PASS} | ({} if letter == "-" else {"copy": RESULTS[letter]}))


class Story(Nightly):
    def job_record(self, folder, night, attempt, one):
        for name, text in one["files"].items():
            self.cidash.write(f"{folder}/{one['name'].replace('/', '_')}/{name}", text)
        return super().job_record(folder, night, attempt, one)

    def draw(self, lines, start=0, **options):
        """`lines` maps a job's name to its letters, with " " where it did not run. A string is the
        line of a lone job, and a list has one for each cell of MATRIX."""
        if not isinstance(lines, dict):
            lines = {"test": lines} if isinstance(lines, str) else dict(zip(MATRIX, lines))
        for night, letters in enumerate(zip(*lines.values()), start):
            self.run(night, *(drawn(name, letter) for name, letter in zip(lines, letters)
                              if letter != " "), **options)
        return self


def mass(count=60, message="device 3 stopped answering"):
    """The results of many tests in several suites, which all fail unless `message` is None."""
    return {f"suite{i % 5}.case_{i}": fail(message) if message else PASS for i in range(count)}
