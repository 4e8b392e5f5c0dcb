"""Halyard, an imaginary library of sparse solvers: its workflows, tests and commits."""

import hashlib
import itertools
import random
import re
from datetime import datetime, timedelta, timezone

from . import stories
from .model import Cell, Kind, Suite, Test
from .repository import Repository

REPOSITORY = "example/halyard"
URL = f"https://github.com/{REPOSITORY}"
LAST_NIGHT = datetime(2025, 4, 30, 2, tzinfo=timezone.utc)
TIME_LIMIT_MINUTES = 60

TOOLCHAINS = [("ubuntu-24.04", "gcc"), ("ubuntu-24.04", "clang"), ("macos-15", "clang"),
              ("windows-2022", "msvc"), ("windows-2022", "clang")]
BUILDS = ["Debug", "Release"]
USUAL_JOBS = len(TOOLCHAINS) * len(BUILDS)

# Each step's name and usual seconds.
STEPS = {
    Kind.LINT: {"Check formatting": 21, "Run clang-tidy": 190},
    Kind.NATIVE: {"Configure": 24, "Build": 330, "Test": 95, "Upload test results": 3},
    Kind.PYTHON: {"Install": 260, "Test": 48},
    Kind.GPU: {"Configure": 18, "Build": 610, "Test": 240, "Upload test results": 3},
    Kind.SOAK: {"Configure": 18, "Build": 420, "Solve the matrix collection": 1500},
    Kind.BENCHMARK: {"Configure": 22, "Build": 280, "Run benchmarks": 75},
}

NATIVE_TESTS = {
    "Amg": "BuildsHierarchy CoarsensPoisson3D KeepsNullSpace SmoothsWithJacobi",
    "Cg": "ConvergesOnLaplacian HonoursTolerance RejectsIndefinite StopsAtMaxIterations",
    "Checkpoint": "ReadsVersion1 RejectsBadChecksum ResumesAfterInterrupt RoundTrips",
    "Cholesky": "FactorsBanded FactorsSupernodal ReportsZeroPivot SolvesManyRightHandSides",
    "Csr": "AddsInPlace DropsExplicitZeros MultipliesByVector SortsIndices Transposes",
    "Gmres": "ConvergesOnConvection OrthogonalisesTwice RestartsAfterStagnation",
    "Ilu": "DropsSmallEntries KeepsPattern ShiftsDiagonal",
    "Lu": "EstimatesCondition PivotsRows RefinesIteratively SolvesTransposed",
    "MatrixMarket": "ReadsComplexEntries ReadsPattern ReadsSymmetric SkipsComments "
                    "WritesFullPrecision",
    "Ordering": "AmdReducesFill NestedDissectionSeparates RcmNarrowsBand",
    "Partition": "BalancesUnevenGraph CutsGridInHalf HandlesIsolatedVertices",
    "ThreadPool": "JoinsOnDestruction PinsToNumaNode PropagatesExceptions StealsWorkUnderLoad",
}
GPU_TESTS = {
    "DeviceCg": "ConvergesOnLaplacian MatchesHost OverlapsTransfers UsesMixedPrecision",
    "DeviceIlu": "LevelSchedules MatchesHost SolvesTriangular",
    "DeviceMemory": "GrowsPool PinsHostBuffers ReleasesOnError ReusesBlocks",
    "DeviceSpgemm": "CountsProducts MatchesHost SquaresLaplacian",
    "DeviceSpmv": "BalancesLongRows HandlesEmptyRows MatchesHost UsesBlockFormat",
}
PYTHON_TESTS = {
    "test_arrays": "test_accepts_scipy_csr test_complex64_round_trip test_shares_memory",
    "test_solve": "test_callback_can_stop test_direct test_iterative test_singular_raises",
    "test_threads": "test_releases_gil test_survives_fork",
}
COMPONENTS = "amg cg checkpoint cholesky csr gmres ilu lu ordering partition".split()
CHANGES = ["avoid a copy in the set-up phase", "check sizes before allocating",
           "document the tolerance", "drop an unused parameter", "hoist a bounds check",
           "report the iteration count", "reuse the work array", "tidy the includes",
           "use 64-bit offsets"]
TESTS_PER_EXTRA_SUITE = 25
CODEOWNERS = """\
*                  @example/solvers
/src/ordering/     @example/graphs
partition*         @example/graphs
ordering*          @example/graphs
matrix_market*     @example/io
checkpoint*        @example/io
thread_pool*       @example/runtime
device*            @example/runtime
/python/           @example/python
"""


def make_suites(names: dict[str, str], rng: random.Random) -> tuple[Suite, ...]:
    return tuple(Suite(suite, tuple(Test(suite, name, min(rng.lognormvariate(-0.8, 1.5), 12))
                                    for name in tests.split()))
                 for suite, tests in names.items())


def extra_tests(count: int) -> dict[str, str]:
    """Parameterised tests, which bring the native suite to any size."""
    return {f"Collection{first // TESTS_PER_EXTRA_SUITE}/Regression":
            " ".join(f"Solves{COMPONENTS[i % len(COMPONENTS)].title()}Case/{i}"
                     for i in range(first, min(first + TESTS_PER_EXTRA_SUITE, count)))
            for first in range(0, count, TESTS_PER_EXTRA_SUITE)}


def matrix(jobs: int) -> list[tuple[str, ...]]:
    """The values of each cell. A matrix that is larger than usual has a fourth axis."""
    cells = [(*toolchain, build) for toolchain in TOOLCHAINS for build in BUILDS]
    if jobs <= len(cells):
        return list(cells[:jobs])
    wide = ((*cell, f"c++{17 + 3 * i}") for i in itertools.count() for cell in cells)
    return list(itertools.islice(wide, jobs))


def source_files() -> dict[str, str]:
    stems = [re.sub("(?<=.)(?=[A-Z])", "_", suite).lower() for suite in NATIVE_TESTS | GPU_TESTS]
    paths = [*(f"tests/{stem}_test.cpp" for stem in stems), "tests/residual.h",
             *(f"src/{stem}/{stem}.cpp" for stem in stems), "src/ordering/bucket_queue.h",
             *(f"python/{suite}.py" for suite in PYTHON_TESTS)]
    return dict.fromkeys(paths, "") | {".github/CODEOWNERS": CODEOWNERS}


class Project:
    def __init__(self, seed: int, nights: int, jobs: int, tests: int) -> None:
        self.seed = seed
        self.repository = Repository(source_files())
        self.tips = {ago: self.commit_day(ago)
                     for ago in reversed(range(max(nights, stories.CYCLE)))}
        rng = random.Random(seed)
        named = sum(len(names.split()) for names in NATIVE_TESTS.values())
        gpu, python = make_suites(GPU_TESTS, rng), make_suites(PYTHON_TESTS, rng)
        native = make_suites(NATIVE_TESTS | extra_tests(tests - named), rng)
        linux = ("ubuntu-24.04",)
        self.workflows = {
            "CI": [Cell(Kind.LINT, "lint", (), linux),
                   *(Cell(Kind.NATIVE, "test", values, values[:1], native)
                     for values in matrix(jobs)),
                   Cell(Kind.PYTHON, "python bindings", (), linux, python),
                   Cell(Kind.BENCHMARK, "benchmarks", (), linux)],
            "GPU": [*(Cell(Kind.GPU, "device tests", (backend,), ("self-hosted", "linux", backend),
                           gpu) for backend in ("cuda", "rocm")),
                    Cell(Kind.SOAK, "soak", (), ("self-hosted", "linux", "cuda"))],
        }

    def commit_day(self, ago: int) -> tuple[str, str]:
        """Makes the commits before a night, and returns the hash and the subject of the last."""
        rng = random.Random(f"{self.seed} {ago}")
        changes = [(f"{part}: {rng.choice(CHANGES)}", f"src/{part}/{part}.cpp")
                   for part in rng.sample(COMPONENTS, rng.randint(2, 4))]
        if ago in stories.CHANGES:
            changes.insert(1, stories.CHANGES[ago])
        for hour, (subject, path) in enumerate(changes, -12):
            self.repository.commit(subject, [path], night(ago) + timedelta(hours=hour))
        return self.repository.head, changes[-1][0]

    def commit(self, ago: int) -> str:
        """The hash that a night tested."""
        return self.tips[ago][0]

    def pull_commit(self, number: int, push: int) -> str:
        return hashlib.sha1(repr((self.seed, number, push)).encode()).hexdigest()


def night(ago: int) -> datetime:
    return LAST_NIGHT - timedelta(days=ago)
