// Small histories, written as GitHub keeps its runs.

/** @typedef {number | string} Result the seconds of a pass, SKIPPED, or the error of a failure */

/**
 * @typedef {object} Job
 * @property {Record<string, Result>} [tests] by "suite.name"
 * @property {string} [conclusion] by default, what its tests and its error come to
 * @property {string} [error] that its log ends in
 * @property {string} [image] the version of the runner's image, which its log names
 */

export const SKIPPED = "skipped";

const escape = (/** @type {string} */ text) =>
  text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

const isFailure = (/** @type {Result} */ result) =>
  typeof result === "string" && result !== SKIPPED;

/** @param {Record<string, Result>} tests */
function report(tests) {
  const cases = Object.entries(tests).map(([test, result]) => {
    const [, suite, name] = /^(.*)\.(.*)$/.exec(escape(test)) ?? [];
    const start = `<testcase classname="${suite}" name="${name}"`;
    if (typeof result === "number") return `${start} time="${result}"/>`;
    const child = isFailure(result) ? `<failure message="${escape(result)}"/>` : "<skipped/>";
    return `${start}>${child}</testcase>`;
  });
  return `<testsuite>${cases.join("\n")}</testsuite>`;
}

/** @param {string} name @param {Job} job @param {string} time */
function log(name, { error, image }, time) {
  const lines = [
    "Current runner version: '2.320.0'",
    ...["##[group]Runner Image", "Image: ubuntu-22.04", `Version: ${image ?? 1}`, "##[endgroup]"],
    `Complete job name: ${name}`,
    ...["##[group]Run make", "make", "##[endgroup]"],
    ...(error ? [error, "##[error]Process completed with exit code 2."] : []),
    "Cleaning up orphan processes",
  ];
  return lines.map((line) => `${time.replace("Z", ".0000000Z")} ${line}\n`).join("");
}

/** @param {Job} job */
function conclusionOf({ tests = {}, conclusion, error }) {
  return conclusion ?? (error || Object.values(tests).some(isFailure) ? "failure" : "success");
}

/**
 * The files of run `number`, which starts on that day of May 2024, or so many days on.
 * @param {number} number @param {Record<string, Job>} jobs by name
 * @param {Record<string, any>} more fields of GitHub's description of the run
 * @returns {import("./harness.js").Logs}
 */
export function night(number, jobs, more = {}) {
  const attempt = more.run_attempt ?? 1;
  const folder = `${number}-${attempt}`;
  const at = (/** @type {number} */ minute) =>
    new Date(Date.UTC(2024, 4, number, 1 + attempt, minute)).toISOString().replace(".000", "");
  const listed = Object.entries(jobs).map(([name, job], index) => ({
    id: (number * 10 + attempt) * 100 + index,
    run_id: number,
    run_attempt: attempt,
    name,
    status: "completed",
    conclusion: conclusionOf(job),
    steps: [],
    started_at: at(1),
    completed_at: at(9),
  }));
  const worst = ["failure", "cancelled"].find((word) =>
    listed.some(({ conclusion }) => conclusion === word),
  );
  /** @type {import("./harness.js").Logs} */
  const files = {
    [`${folder}/jobs.json`]: { total_count: listed.length, jobs: listed },
    [`${folder}/run.json`]: {
      id: number,
      name: "CI",
      workflow_id: 1,
      run_number: number,
      run_attempt: attempt,
      head_sha: String(number).padEnd(40, "abcdef"),
      head_branch: "main",
      event: "schedule",
      status: "completed",
      conclusion: worst ?? "success",
      created_at: at(0),
      run_started_at: at(0),
      updated_at: at(10),
      html_url: `https://github.com/acme/engine/actions/runs/${number}`,
      repository: { full_name: "acme/engine" },
      ...more,
    },
  };
  for (const [name, job] of Object.entries(jobs)) {
    if (job.tests) files[`${folder}/${name}/junit.xml`] = report(job.tests);
    if (job.error || job.image) files[`${folder}/${name}/job.log`] = log(name, job, at(1));
  }
  return files;
}

/**
 * The runs from `first` to `last`.
 * @param {number} first @param {number} last @param {(number: number) => Record<string, Job>} jobsOf
 * @returns {import("./harness.js").Logs}
 */
export function nights(first, last, jobsOf) {
  const numbers = Array.from({ length: last - first + 1 }, (_, at) => first + at);
  return Object.assign({}, ...numbers.map((number) => night(number, jobsOf(number))));
}

/** `more` for a run of that pull request. @param {number} number */
export function ofPull(number) {
  return {
    event: "pull_request",
    head_branch: `change-${number}`,
    pull_requests: [{ number, base: { ref: "main" } }],
  };
}

/** `count` tests of one suite with the same result. @param {string} suite @param {number} count @param {Result} result */
export function manyTests(suite, count, result) {
  return Object.fromEntries(
    Array.from({ length: count }, (_, at) => [`${suite}.case_${at}`, result]),
  );
}
