"""Runs, jobs, annotations and pull requests as GitHub's REST API gives them."""

from datetime import datetime, timedelta

from .logs import runner_name
from .model import Job, Mishap, PullRequest, Run
from .project import REPOSITORY, TIME_LIMIT_MINUTES, URL, night

Json = dict[str, object]


def stamp(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"


def run_json(run: Run) -> Json:
    return {
        "id": run.id, "name": run.workflow, "display_title": run.title,
        "path": f".github/workflows/{run.workflow.lower()}.yml",
        "run_number": run.number, "run_attempt": run.attempt,
        "event": "pull_request" if run.pull else "schedule",
        "status": "completed", "conclusion": run.conclusion,
        "head_branch": run.branch, "head_sha": run.commit,
        "pull_requests": [{"number": run.pull.number}] if run.pull else [],
        "created_at": stamp(run.start), "run_started_at": stamp(run.start),
        "updated_at": stamp(max(job.steps[-1].end for job in run.jobs)),
        "actor": {"login": "halyard-contributor" if run.pull else "halyard-bot"},
        "html_url": f"{URL}/actions/runs/{run.id}",
        "repository": {"full_name": REPOSITORY, "html_url": URL, "private": False,
                       "default_branch": "main"},
    }


def job_json(run: Run, job: Job) -> Json:
    return {
        "id": job.id, "run_id": run.id, "run_attempt": run.attempt, "name": job.cell.name,
        "workflow_name": run.workflow, "head_branch": run.branch, "head_sha": run.commit,
        "status": "completed", "conclusion": job.conclusion, "created_at": stamp(run.start),
        "started_at": stamp(job.steps[0].start), "completed_at": stamp(job.steps[-1].end),
        "labels": job.cell.labels, "runner_name": runner_name(job),
        "html_url": f"{URL}/actions/runs/{run.id}/job/{job.id}",
        "steps": [{"number": number, "name": step.name, "status": "completed",
                   "conclusion": step.conclusion, "started_at": stamp(step.start),
                   "completed_at": stamp(step.end)} for number, step in enumerate(job.steps, 1)],
    }


def jobs_json(run: Run) -> Json:
    return {"total_count": len(run.jobs), "jobs": [job_json(run, job) for job in run.jobs]}


def annotations_json(run: Run, job: Job) -> list[Json]:
    """What the service alone knows of why a job ended."""
    message = job.mishap and {
        Mishap.SUPERSEDED:
            f"Canceling since a higher priority waiting request for 'CI-{run.branch}' exists",
        Mishap.RUNNER_LOST: f"The self-hosted runner: {runner_name(job)} lost communication with "
                            "the server.",
        Mishap.TIME_LIMIT: f"The job running on runner {runner_name(job)} has exceeded the "
                           f"maximum execution time of {TIME_LIMIT_MINUTES} minutes.",
    }.get(job.mishap)
    return [{"path": ".github", "start_line": 1, "end_line": 1, "annotation_level": "failure",
             "title": "", "message": message}] if message else []


def pull_json(pull: PullRequest, merge_commit: str) -> Json:
    updated = stamp(night(pull.ago) + timedelta(hours=14))
    return {
        "number": pull.number, "title": pull.title, "body": pull.body,
        "state": "closed" if pull.merged else "open", "updated_at": updated,
        "merged_at": updated if pull.merged else None,
        "merge_commit_sha": merge_commit if pull.merged else None,
        "html_url": f"{URL}/pull/{pull.number}", "user": {"login": "halyard-contributor"},
        "head": {"ref": pull.branch}, "base": {"ref": "main", "repo": {"full_name": REPOSITORY}},
    }
