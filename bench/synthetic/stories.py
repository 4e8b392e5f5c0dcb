"""What goes wrong, and when. README.md, which is copied into the archive, tells it in words.

Nights are counted back from the last. In a long archive, episodes recur every CYCLE nights.
"""

import random
from collections.abc import Callable, Container, Mapping

from .model import Kind, Mishap, Occasion, Outcome, PullRequest, Status, Test

CYCLE = 60
NEW_WINDOWS_IMAGE = 4
CHOLESKY_BROKEN = range(33, 37)
CLANG_BROKEN = range(21, 23)
PARTITION_DISABLED = 27
AMG_SLOWER = 14
MACOS_SLOWER = 19
INSTALL_FASTER = 40
XFAIL_PASSES = 9

DISABLING_PULL = PullRequest(
    412, "partition: skip a flaky test on Windows", "skip-partition-on-windows",
    "`Partition.BalancesUnevenGraph` is flaky on Windows: the partitioner seeds itself from the "
    "clock there. Skip it until the seed can be set.", PARTITION_DISABLED + 1)
SLOWING_PULL = PullRequest(
    423, "amg: coarsen with two passes", "two-pass-coarsening",
    "Gives better aggregates on anisotropic problems.", AMG_SLOWER + 1, superseded_pushes=1)
FAILING_PULL = PullRequest(
    431, "gmres: restart adaptively", "adaptive-restart",
    "Chooses the restart length from the rate of convergence.", 1, False, 1)
PULLS = [
    PullRequest(398, "csr: transpose in parallel", "parallel-transpose",
                "Splits the transpose by column blocks.", 47, superseded_pushes=2),
    DISABLING_PULL,
    SLOWING_PULL,
    FAILING_PULL,
]
# The commit that each of these nights brings: its subject, and the file that it changes.
CHANGES = {
    CHOLESKY_BROKEN[-1]: ("cholesky: vectorise the supernode update", "src/cholesky/cholesky.cpp"),
    CHOLESKY_BROKEN[0] - 1: ("cholesky: handle the remainder of the vector loop",
                             "src/cholesky/cholesky.cpp"),
    CLANG_BROKEN[-1]: ("ordering: replace the bucket queue", "src/ordering/bucket_queue.h"),
    CLANG_BROKEN[0] - 1: ("ordering: fix the build with Clang", "src/ordering/bucket_queue.h"),
    MACOS_SLOWER: ("cmake: build universal binaries on macOS", "CMakeLists.txt"),
    INSTALL_FASTER: ("python: cache the build of the extension", "python/pyproject.toml"),
    XFAIL_PASSES: ("python: convert complex64 without a copy", "python/arrays.cpp"),
} | {pull.ago - 1: (f"{pull.title} (#{pull.number})",
                    "src/{0}/{0}.cpp".format(pull.title.partition(":")[0]))
     for pull in PULLS if pull.merged}

Story = Callable[[Occasion, random.Random], Outcome | None]


def in_episode(occasion: Occasion, nights: Container[int], *values: str) -> bool:
    """Whether this is one of those nights, in a cell that has those values."""
    return occasion.ago % CYCLE in nights and all(value in occasion.cell.values for value in values)


def strikes(occasion: Occasion, cells_by_night: Mapping[int, tuple[str, ...]]) -> bool:
    """Whether a passing fault, which a re-run does not meet, hits this cell tonight."""
    values = cells_by_night.get(occasion.ago % CYCLE)
    return (values is not None and occasion.attempt == 1 and not occasion.pull
            and in_episode(occasion, cells_by_night, *values))


def failure(place: str, text: str) -> Outcome:
    return Outcome(Status.FAILED, f"{place}\n{text}")


def missing_locale(occasion: Occasion, _: random.Random) -> Outcome | None:
    if occasion.ago > NEW_WINDOWS_IMAGE or "windows-2022" not in occasion.cell.values:
        return None
    return failure("unknown file", 'C++ exception with description "bad locale name: en_US.UTF-8" '
                   "thrown in the test body.")


def wrong_factor(occasion: Occasion, rng: random.Random) -> Outcome | None:
    if not in_episode(occasion, CHOLESKY_BROKEN, "Release"):
        return None
    return failure("tests/residual.h:31", "Expected: (residual_norm(a, x, b)) < (1e-10), "
                   f"actual: {rng.uniform(0.01, 0.9):.6f} vs 1e-10")


STARVED_WORKERS = {ago: ("macos-15", build) for ago, build in [
    (56, "Debug"), (49, "Release"), (43, "Debug"), (30, "Debug"), (24, "Release"), (16, "Debug"),
    (11, "Release"), (7, "Debug")]}


def starved_worker(occasion: Occasion, rng: random.Random) -> Outcome | None:
    on_pull = occasion.pull == FAILING_PULL.number and in_episode(
        occasion, range(CYCLE), "macos-15", "Debug")
    if not on_pull and not strikes(occasion, STARVED_WORKERS):
        return None
    return failure("tests/thread_pool_test.cpp:142",
                   f"Failed\nworker {rng.randint(1, 3)} stole no task within "
                   f"{rng.randint(2000, 2090)} ms")


def stale_checkpoint(occasion: Occasion, rng: random.Random) -> Outcome | None:
    if not strikes(occasion, {53: ("gcc", "Debug"), 45: ("ubuntu-24.04", "clang", "Release"),
                              38: ("gcc", "Release"), 26: ("ubuntu-24.04", "clang", "Debug"),
                              18: ("gcc", "Debug"), 10: ("gcc", "Release")}):
        return None
    return failure("tests/checkpoint_test.cpp:88",
                   f"Failed\ncheckpoint /tmp/halyard-{rng.getrandbits(24):06x}/state.ckpt is "
                   f"truncated at byte {4096 * rng.randint(2, 90)}")


def uneven_partition(occasion: Occasion, rng: random.Random) -> Outcome | None:
    if "windows-2022" not in occasion.cell.values:
        return None
    if occasion.ago <= PARTITION_DISABLED or occasion.pull == DISABLING_PULL.number:
        return Outcome(Status.SKIPPED, "flaky on Windows")
    if not strikes(occasion, {51: ("msvc", "Debug"), 44: ("clang", "Release"),
                              41: ("msvc", "Release"), 32: ("clang", "Debug"),
                              29: ("msvc", "Debug")}):
        return None
    return failure("tests/partition_test.cpp:57", "Expected: (imbalance(parts)) <= (1.05), "
                   f"actual: {rng.uniform(1.06, 1.2):.4f} vs 1.05")


def stagnation(occasion: Occasion, _: random.Random) -> Outcome | None:
    if occasion.pull != FAILING_PULL.number:
        return None
    return failure("tests/gmres_test.cpp:203", "Expected equality of these values:\n"
                   "  report.restarts\n    Which is: 0\n  3")


def slower_coarsening(occasion: Occasion, _: random.Random) -> Outcome:
    return Outcome(slowdown=26 if occasion.ago <= AMG_SLOWER else 10)


def linux_only(occasion: Occasion, _: random.Random) -> Outcome | None:
    supported = "ubuntu-24.04" in occasion.cell.values
    return None if supported else Outcome(Status.SKIPPED, "needs libnuma")


def retired(occasion: Occasion, _: random.Random) -> Outcome | None:
    return Outcome(Status.REMOVED) if occasion.ago <= 12 else None


def complex_support(occasion: Occasion, _: random.Random) -> Outcome:
    status = Status.XPASS if occasion.ago <= XFAIL_PASSES else Status.XFAIL
    return Outcome(status, "complex64 is converted to complex128")


def contended_gil(occasion: Occasion, _: random.Random) -> Outcome | None:
    struck = strikes(occasion, dict.fromkeys((52, 39, 25, 13, 3), ()))
    return Outcome(Status.RETRIED) if struck else None


def device_lost(occasion: Occasion, rng: random.Random) -> Outcome | None:
    if not strikes(occasion, {17: ("cuda",)}):
        return None
    return failure("src/device/context.cpp:64", "Failed\ncudaErrorDevicesUnavailable: GPU "
                   f"0000:{rng.choice(['3b', 'af'])}:00.0 has fallen off the bus")


def rare_timeout(_: Occasion, rng: random.Random) -> Outcome | None:
    if rng.random() > 0.002:
        return None
    return failure("tests/regression_test.cpp:40",
                   f"Failed\nno convergence after {rng.randint(900, 9000)} iterations")


TEST_STORIES: dict[str, Story] = {
    "MatrixMarket.ReadsComplexEntries": missing_locale,
    "MatrixMarket.ReadsSymmetric": missing_locale,
    "MatrixMarket.WritesFullPrecision": missing_locale,
    "Cholesky.FactorsSupernodal": wrong_factor,
    "Cholesky.SolvesManyRightHandSides": wrong_factor,
    "ThreadPool.StealsWorkUnderLoad": starved_worker,
    "Checkpoint.ResumesAfterInterrupt": stale_checkpoint,
    "Partition.BalancesUnevenGraph": uneven_partition,
    "Gmres.RestartsAfterStagnation": stagnation,
    "Amg.CoarsensPoisson3D": slower_coarsening,
    "ThreadPool.PinsToNumaNode": linux_only,
    "Checkpoint.ReadsVersion1": retired,
    "test_arrays.test_complex64_round_trip": complex_support,
    "test_threads.test_releases_gil": contended_gil,
}


def story_of(test: Test) -> Story | None:
    if test.suite.startswith("Device"):
        return device_lost
    if test.suite.startswith("Collection") and test.name.endswith("00"):
        return rare_timeout
    return TEST_STORIES.get(f"{test.suite}.{test.name}")


def mishap_of(occasion: Occasion) -> Mishap | None:
    if in_episode(occasion, CLANG_BROKEN, "clang"):
        return Mishap.COMPILE_ERROR
    return Mishap.RUNNER_LOST if strikes(occasion, {31: ("rocm",)}) else None


def is_rerun(occasion: Occasion, mishap: Mishap | None) -> bool:
    """Whether a maintainer recognises the failure, and presses "Re-run failed jobs"."""
    return mishap in (Mishap.RUNNER_LOST, Mishap.TIME_LIMIT) or strikes(occasion, STARVED_WORKERS)


def step_slowdown(occasion: Occasion, step: str) -> float:
    cell, ago = occasion.cell, occasion.ago
    if cell.kind is Kind.SOAK and step.startswith("Solve"):
        cold_disk = strikes(occasion, {6: ()})
        return (1 + 0.9 * max(0, CYCLE - ago) / CYCLE) * (1.4 if cold_disk else 1)
    if step == "Build" and "macos-15" in cell.values and ago <= MACOS_SLOWER:
        return 1.9
    return 0.35 if step == "Install" and ago <= INSTALL_FASTER else 1


def benchmark_slowdown(occasion: Occasion, name: str) -> float:
    has_two_passes = occasion.ago <= AMG_SLOWER or occasion.pull == SLOWING_PULL.number
    return 1.18 if name.startswith("BM_AmgSetup") and has_two_passes else 1


def image_version(label: str, ago: int) -> str:
    if label == "windows-2022":
        return "20250420.1.0" if ago <= NEW_WINDOWS_IMAGE else "20250224.5.0"
    return "20250223.1.0"
