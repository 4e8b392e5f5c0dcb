"""Services' files that are cut short before their end markers."""

import pytest

from service_files import fixture


@pytest.mark.parametrize("name, end_marker", [
    ("github-job.log", "Cleaning up orphan processes"),
    ("azure-job.log", "Finishing: Finalize Job"),
    ("travis-job.log", "Your build exited with 0"),
    ("gitlab-job.log", "Job succeeded"),
    ("jenkins-job.log", "Finished: SUCCESS"),
    ("jenkins-build.xml", "</flow-build>"),
    ("nightly.txt", "=== End Summary"),
])
def test_a_file_cut_short_is_no_success(cidash, name, end_marker):
    text = fixture(name)
    end = text.index(end_marker) + len(end_marker)
    for cut in range(end - 1, 0, -23):
        cidash.write(f"logs/{cut}/{name}", text[:cut])
    cidash.ingest("logs")
    assert cidash.column("SELECT status FROM jobs UNION SELECT status FROM runs") == ["unknown"]
