"""Projects for ctest, GoogleTest, lit, Go and nextest."""

import json
from pathlib import Path

from project import FLAKY, NEW, STAYS, STEADY, TOOLS, Project, grouped

CHECK = 'echo "$1" >>"$RAN"; ! grep -qw "$1" "$FAILING"\n'


class Ctest(Project):
    runner = "ctest"
    tests = [(FLAKY, "a.b"), (STEADY, "axb"), (STEADY, "a.b.c"), (STEADY, "ca.b"), (NEW, "a.b2"),
             (FLAKY, "c++ (x|y)"), (STEADY, "y"), (FLAKY, "io/v[1]*?"), (STEADY, "io/v1"),
             (FLAKY, "-it's \"$HOME\"^"), (STEADY, "größe"), (STEADY, "grün"), (NEW, "zebra")]
    run = "ctest --test-dir build --output-junit ctest.xml {}"
    quarantine = '-E "$(cidash quarantine --for ctest)"'
    forms = {"console": [], "junit": ["build/ctest.xml"]}
    variables = {"BUILD": "true"}

    def sources(self, tests):
        return {"build/check": CHECK, "build/CTestTestfile.cmake": "".join(
            f"add_test([=[{name}]=] sh check {number})\n" for number, name in tests)}


GTEST_START = """#include <gtest/gtest.h>
bool passes(int number);
"""
GTEST_CHECK = """#include <cstdio>
#include <cstdlib>
bool passes(int number) {
    char line[99];
    snprintf(line, sizeof line, "sh %s/check %d", getenv("SOURCES"), number);
    return system(line) == 0;
}
"""


class GoogleTest(Project):
    runner = "gtest"
    tests = [(FLAKY, "Io", "Copy"), (STEADY, "Io", "CopyAll"), (NEW, "Io", "CopyTwice"),
             (STEADY, "DiskIo", "Copy"), (FLAKY, "Pool", "Steals"), (STEADY, "Pools", "Steals"),
             (NEW, "Zebra", "Runs"), (STEADY, "Sizes", 1), (FLAKY, "Sizes", 42),
             (STEADY, "Sizes", 7)]
    run = "make -s && ./tests --gtest_output=xml {}"
    quarantine = '--gtest_filter="$(cidash quarantine --for gtest)"'
    forms = {"console": [], "junit": ["test_detail.xml"]}
    variables = {"TEST_PROGRAM": "./tests", "BUILD": "make -s"}

    def prepare(self):
        self.environment["SOURCES"] = str(self.folder)

    def sources(self, tests):
        text = GTEST_START
        sizes = {name: number for number, suite, name in tests if suite == "Sizes"}
        for number, suite, name in tests:
            if suite != "Sizes":
                text += f"TEST({suite}, {name}) {{ EXPECT_TRUE(passes({number})); }}\n"
        number = "".join(f"GetParam() == {size} ? {number} : " for size, number in sizes.items())
        values = ", ".join(map(str, sizes))
        text += f"""struct Sizes : testing::TestWithParam<int> {{}};
            TEST_P(Sizes, Fit) {{ EXPECT_TRUE(passes({number} -1)); }}
            INSTANTIATE_TEST_SUITE_P(Small, Sizes, testing::Values({values}));"""
        return {"check": CHECK, "check.cc": GTEST_CHECK, "tests.cc": text, "Makefile":
                "tests: tests.o check.o\n\tc++ -o $@ $^ -lgtest -lgtest_main -pthread\n"}


class Lit(Project):
    runner = "lit"
    tests = [(FLAKY, "top.test"), (STEADY, "TOP.test"), (STEADY, "other/top.test"),
             (FLAKY, "c++/v1.2/a+b [x].test"), (STEADY, "c++/v1.2/ab x.test"),
             (NEW, "top.test.test"), (STEADY, "other/more.test"), (NEW, "zebra/a.test")]
    run = "lit t -o lit.json --xunit-xml-output junit.xml {}"
    quarantine = '--filter-out "$(cidash quarantine --for lit)"'
    forms = {"console": [], "json": ["lit.json"], "junit": ["junit.xml"]}
    variables = {"TEST_DIR": "t", "BUILD": "true"}

    def prepare(self):
        program = max(Path("/usr/lib").glob("llvm-*/build/utils/lit/lit.py"))
        self.add_program("lit", f"python3 {program}")

    def sources(self, tests):
        return {"check": CHECK, "t/lit.cfg": """import lit.formats, os
config.name = "My.Suite"
config.test_format = lit.formats.ShTest()
config.suffixes = [".test"]
config.test_exec_root = os.environ["HOME"] + "/output"
config.environment.update(os.environ)
"""} | {f"t/{name}": f"RUN: sh {self.folder}/check {number}" for number, name in tests}


GO_START = """package %s

import ("os/exec"; "testing")

func check(t *testing.T, number string) {
    if exec.Command("sh", "../check", number).Run() != nil { t.Error("it went wrong") }
}
"""


class Go(Project):
    runner = "go"
    tests = [(FLAKY, "api", "Read", None), (STEADY, "api", "ReadAll", None),
             (NEW, "api", "ReadTwice", None), (FLAKY, "api", "Routes", "GET /"),
             (STEADY, "api", "Routes", "GET /items"), (NEW, "api", "Routes", "GET /users"),
             (FLAKY, "api", "Routes", "a|b [1] (it's \"$x\")"), (STEADY, "api", "Routes", "b"),
             (STAYS, "api", "Open", None), (STEADY, "disk", "Open", None),
             (STEADY, "disk", "Sync", None), (NEW, "disk", "Zebra", None)]
    run = "go test -count=1 -v {} ./..."
    quarantine = '-skip "$(cidash quarantine --for go)"'
    forms = {"console": []}
    variables = {"GOPROXY": "off", "GOTOOLCHAIN": "local", "GOFLAGS": "-vet=off",
                 "GOCACHE": str(TOOLS / "go-cache")}

    def prepare(self):
        self.use_tools(TOOLS / "conda/bin")
        self.shell("go telemetry off")

    def sources(self, tests):
        files = {"check": CHECK, "go.mod": "module example.org/demo\n\ngo 1.20\n"}
        for package, members in grouped(tests).items():
            text = GO_START % package
            for name, parts in grouped(members).items():
                body = "".join(
                    f't.Run({json.dumps(part)}, func(t *testing.T) {{ check(t, "{n}") }})\n'
                    if part else f'check(t, "{n}")\n' for n, part in parts)
                text += f"func Test{name}(t *testing.T) {{\n{body}}}\n"
            files[f"{package}/all_test.go"] = text
        return files


RUST_START = """fn check(number: &str) {
    let status = std::process::Command::new("sh").args(["check", number]).status();
    assert!(status.unwrap().success());
}
"""


class Nextest(Project):
    runner = "nextest"
    tests = [(FLAKY, "disk", "io", "copy"), (STEADY, "disk", "io", "copy_all"),
             (NEW, "disk", "io", "copy_twice"), (STEADY, "disk", "stdio", "copy"),
             (STEADY, "net-io", "io", "copy"), (FLAKY, "net-io", "pool", "größe"),
             (STEADY, "net-io", "pool", "grün"), (NEW, "disk", "pool", "größe"),
             (NEW, "zebra", "io", "copy")]
    run = "cargo nextest run --no-fail-fast {}"
    quarantine = '-E "$(cidash quarantine --for nextest)"'
    forms = {"console": [], "junit": ["target/nextest/default/junit.xml"]}
    variables = {"CARGO_NET_OFFLINE": "true"}

    def prepare(self):
        self.use_tools(TOOLS / "conda/bin")

    def sources(self, tests):
        files = {"check": CHECK, "src/lib.rs": "",
                 "Cargo.toml": '[package]\nname = "demo"\nversion = "0.1.0"\nedition = "2021"\n',
                 ".config/nextest.toml": '[profile.default.junit]\npath = "junit.xml"\n'}
        for binary, members in grouped(tests).items():
            files[f"tests/{binary}.rs"] = RUST_START + "".join(
                f"mod {module} {{\n" + "".join(f'#[test] fn {name}() {{ crate::check("{n}") }}\n'
                                               for n, name in names) + "}\n"
                for module, names in grouped(members).items())
        return files
