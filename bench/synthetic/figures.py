"""What the jobs measure: Google Benchmark's JSON, the library's size, and Cobertura's XML."""

import json
import random

from . import stories
from .model import Job, Kind

# Each benchmark's usual milliseconds and noise.
BENCHMARKS = {
    "BM_AmgSetup/poisson3d": (184, 0.012),
    "BM_CgSolve/laplacian": (41.5, 0.008),
    "BM_CholeskyFactor/banded": (12.3, 0.02),
    "BM_CsrMultiply/1000000": (2.71, 0.015),
    "BM_CsrTranspose/1000000": (9.4, 0.03),
    "BM_ReadMatrixMarket/large": (612, 0.05),
}
LIBRARY_BYTES = 3_418_000
PYTHON_LINES = 1240


def benchmarks(job: Job) -> str:
    rng = random.Random(job.id)
    times = {name: round(usual * stories.benchmark_slowdown(job.occasion, name)
                         * rng.lognormvariate(0, noise), 4)
             for name, (usual, noise) in BENCHMARKS.items()}
    return json.dumps({
        "context": {"executable": "build/halyard-bench", "num_cpus": 4, "mhz_per_cpu": 3244},
        "benchmarks": [{"name": name, "run_type": "iteration", "iterations": round(700 / time),
                        "real_time": time, "cpu_time": time, "time_unit": "ms"}
                       for name, time in times.items()]})


def sizes(job: Job) -> str:
    size = LIBRARY_BYTES + 64 * random.Random(job.id).randrange(24)
    return json.dumps([{"name": "libhalyard.so", "unit": "bytes", "value": size}])


def coverage(job: Job) -> str:
    covered = 1105 if job.occasion.ago <= stories.XFAIL_PASSES else 1071
    return (f'<?xml version="1.0" ?>\n<coverage lines-valid="{PYTHON_LINES}" '
            f'lines-covered="{covered}" line-rate="{covered / PYTHON_LINES:.4f}"/>\n')


def files_of(job: Job) -> dict[str, str]:
    if job.cell.kind is Kind.BENCHMARK and not job.mishap:
        return {"benchmarks.json": benchmarks(job), "sizes.json": sizes(job)}
    if job.cell.kind is Kind.PYTHON and not job.mishap:
        return {"coverage.xml": coverage(job)}
    return {}
