// Logs that are hard on a page: hostile and endless names, and a wide, ragged matrix.

export const HOSTILE = "</script><img src=x onerror=alert(1)>\"'";
const LONG = "AVeryLongNameWithNoPlaceToBreak".repeat(6);

const escaped = HOSTILE.replaceAll("<", "&lt;").replaceAll('"', "&quot;");

const names = ["ubuntu-22.04", "ubuntu-24.04", "windows-2022", "macos-14"]
  .flatMap((system) =>
    ["gcc", "clang"].flatMap((compiler) =>
      ["Debug", "Release"].flatMap((build) =>
        ["x64", "arm64"].map((arch) => `test (${system}, ${compiler}, ${build}, ${arch})`),
      ),
    ),
  )
  .filter((name) => !name.includes("macos-14, gcc"))
  .concat(
    LONG,
    HOSTILE,
    "pack (zip, -DWITH_A_VERY_LONG_OPTION=ON, -DAND_ANOTHER_ONE_THAT_WAS_CUT...",
  );

function night(day) {
  const id = 9_000_000_000 + day;
  const at = (minute) => `2024-05-0${day}T02:${minute}:00Z`;
  const broken = day > 2;
  const run = {
    id,
    name: HOSTILE,
    workflow_id: 1,
    run_number: day,
    run_attempt: 1,
    head_sha: String(day).repeat(40),
    head_branch: LONG,
    display_title: LONG,
    event: "schedule",
    status: "completed",
    conclusion: broken ? "failure" : "success",
    created_at: at(10),
    run_started_at: at(10),
    updated_at: at(59),
    repository: { full_name: `acme/${LONG}` },
  };
  const jobs = names.map((name, index) => ({
    id: id * 100 + index,
    run_id: id,
    run_attempt: 1,
    name,
    status: "completed",
    steps: [],
    conclusion:
      broken && name.includes("windows") ? "failure" : index % 9 ? "success" : "cancelled",
    created_at: at(10),
    started_at: at(11 + (index % 5)),
    completed_at: at(20 + index),
  }));
  const failure = broken ? `<failure message="${escaped}">${LONG.repeat(3)}</failure>` : "";
  return [
    [`${id}/run.json`, run],
    [`${id}/jobs.json`, { total_count: jobs.length, jobs }],
    [
      `${id}/unit/junit.xml`,
      `<testsuite><testcase classname="${LONG}" name="${LONG}" time="1">${failure}</testcase>
      <testcase classname="${escaped}" name="${escaped}" time="0.${day}"/></testsuite>`,
    ],
    [
      `${id}/unit/summary.md`,
      `### ${LONG}\n\n| a | b |\n|---|---|\n| ${HOSTILE} | ![x](https://example.org/x.png) |`,
    ],
  ];
}

// A second project gives each default branch a page of its own.
const [[, firstRun]] = night(1);
const otherProject = { ...Object(firstRun), id: 7, repository: { full_name: "acme/other" } };

export const AWKWARD = Object.fromEntries([
  ...[1, 2, 3, 4, 5].flatMap(night),
  ["7/run.json", otherProject],
]);

/** One board's report, where six tests fail everywhere and board 0 fails hundreds of its own. */
function boardReport(day, board) {
  const cases = Array.from({ length: 600 }, (_, index) => {
    const suite = `${["drivers", "kernel", "subsystem"][index % 3]}.peripheral_${index % 150}.without_optimizations`;
    const fails =
      index < 6 ? day > 2 : board === 0 ? index % day === 0 : (index + day) % 97 === board;
    const why = `Assertion failed in ${"qwertyuiop"[index % 10].repeat(3 + (index % 7))}: ${"the measurement exceeded its tolerance ".repeat(5)}`;
    const result = fails
      ? `<failure message="${why}">${`${why}\n`.repeat(20)}</failure>`
      : day > 5 && index > 500
        ? "<skipped/>"
        : "";
    return `<testcase classname="${suite}" name="${suite}.interrupt_handling.case_${index}" time="1">${result}</testcase>`;
  });
  return [
    `v3.1.0-${day}00-g${String(day).repeat(12)}/evaluation_board_${board}_with_microcontroller.xml`,
    `<testsuite timestamp="2024-05-0${day}T02:00:00">${cases.join("")}</testsuite>`,
  ];
}

// Many boards, many tests, long names and long messages.
export const CROWDED = Object.fromEntries(
  [1, 2, 3, 4, 5, 6, 7, 8].flatMap((day) =>
    Array.from({ length: 24 }, (_, board) => boardReport(day, board)),
  ),
);

export const LONE_REPORT = {
  "junit.xml":
    '<testsuite name="io"><testcase name="opens"/><testcase name="seeks"><failure message="no"/></testcase></testsuite>',
};
