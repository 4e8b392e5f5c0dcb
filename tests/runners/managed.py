"""Projects for Maven, Gradle and dotnet. None of them may ask a remote repository."""

from pathlib import Path

from project import FLAKY, NEW, STAYS, STEADY, TOOLS, Project, grouped

QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
JAVA_CHECK = """package util;
import java.nio.file.*;
public class Check {
    public static void number(int number) throws Exception {
        Files.writeString(Path.of(System.getenv("RAN")), number + "\\n", StandardOpenOption.APPEND);
        String failing = " " + Files.readString(Path.of(System.getenv("FAILING"))) + " ";
        if (failing.contains(" " + number + " "))
            throw new AssertionError("it went wrong");
    }
}
"""


class Java(Project):
    """With JUnit 5. A method "sizes" takes each of its tests as a case."""
    tests = [(FLAKY, "app.IoTest", "copy"), (STEADY, "app.IoTest", "copyAll"),
             (NEW, "app.IoTest", "copyTwice"), (STEADY, "old.IoTest", "copy"),
             (STEADY, "app.IoTestTest", "copy"), (FLAKY, "app.IoTest$Disk", "sync"),
             (STEADY, "app.IoTest$Disk", "copy"), (STAYS, "app.SizeTest", "sizes"),
             (STEADY, "app.SizeTest", "sizes"), (STEADY, "net.PoolTest", "opens"),
             (NEW, "zebra.RunTest", "copy")]

    def methods(self, members):
        cases = ", ".join(str(number) for number, name in members if name == "sizes")
        return "".join(f"@Test void {name}() throws Exception {{ Check.number({number}); }}\n"
                       for number, name in members if name != "sizes") + bool(cases) * (
            f'@ParameterizedTest(name = "a/b [{{0}}]") @ValueSource(ints = {{{cases}}})\n'
            "void sizes(int number) throws Exception { Check.number(number); }\n")

    def sources(self, tests):
        files = {"src/test/java/util/Check.java": JAVA_CHECK} | self.settings
        classes = grouped(tests)
        for name in (name for name in classes if "$" not in name):
            package, _, simple = name.rpartition(".")
            nested = classes.get(name + "$Disk")
            files[f"src/test/java/{name.replace('.', '/')}.java"] = f"""package {package};
                import org.junit.jupiter.api.*;
                import org.junit.jupiter.params.*;
                import org.junit.jupiter.params.provider.*;
                import util.Check;
                class {simple} {{
                    {self.methods(classes[name])}
                    {f"@Nested class Disk {{ {self.methods(nested)} }}" if nested else ""}
                }}"""
        return files


def debian_version(artifact):
    folder = Path("/usr/share/maven-repo/org/apache/maven/plugins", artifact)
    return max((path.name for path in folder.iterdir()),
               key=lambda name: [*map(int, name.split("."))])


class Maven(Java):
    """It also has an integration test, which must not come to run with the others."""
    runner = "maven"
    run = "mvn -B test {}"
    quarantine = "-Dtest=\"$(cidash quarantine --for maven)\"',!*IT'"
    shard = "$arguments,!*IT"
    forms = {"junit": ["target/surefire-reports/TEST-*.xml"], "console": []}
    unclear = {"console": 1}  # Surefire 2 does not name the nested class there.
    variables = {"JAVA_TOOL_OPTIONS": QUICK_START}

    def prepare(self):
        (self.home / "settings.xml").write_text(f"""<settings>
            <localRepository>{self.home}/repository</localRepository>
            <mirrors><mirror>
                <id>debian</id><mirrorOf>*</mirrorOf><url>file:///usr/share/maven-repo</url>
            </mirror></mirrors></settings>""")
        self.add_program("mvn", f"/usr/bin/mvn --lax-checksums -s {self.home}/settings.xml")

    @property
    def settings(self):
        plugins = "".join(
            f"<plugin><artifactId>{name}</artifactId><version>{debian_version(name)}</version>"
            "</plugin>" for name in (
                "maven-resources-plugin", "maven-compiler-plugin", "maven-surefire-plugin"))
        libraries = "".join(
            f"<dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter-{name}"
            "</artifactId><version>debian</version></dependency>" for name in ("engine", "params"))
        return {"pom.xml": f"""<project><modelVersion>4.0.0</modelVersion>
            <groupId>demo</groupId><artifactId>demo</artifactId><version>1</version>
            <properties>
            <maven.compiler.release>17</maven.compiler.release>
            <forkCount>0</forkCount></properties>
            <dependencies>{libraries}</dependencies><build><plugins>{plugins}</plugins></build>
            </project>""", "src/test/java/app/SlowIT.java": """package app;
            class SlowIT { @org.junit.jupiter.api.Test void waits() throws Exception {
                util.Check.number(99); } }"""}


class Gradle(Java):
    runner = "gradle"
    run = "./gradlew test {}"
    forms = {"junit": ["build/test-results/test/*.xml"]}
    settings = {"settings.gradle": "", "build.gradle": """plugins { id 'java' }
        dependencies {
            testImplementation fileTree('/usr/share/java') {
                include 'junit-jupiter-api.jar', 'junit-jupiter-engine.jar',
                    'junit-jupiter-params.jar',
                    'junit-platform-commons.jar', 'junit-platform-engine.jar',
                    'junit-platform-launcher.jar', 'opentest4j.jar', 'apiguardian-api.jar',
                    'univocity-parsers.jar'
            }
        }
        test { useJUnitPlatform(); outputs.upToDateWhen { false } }""",
                "gradle.properties": "org.gradle.daemon.idletimeout=60000\n"
                                     f"org.gradle.jvmargs={QUICK_START}\n"}

    def prepare(self):
        self.environment |= {"JAVA_HOME": str(TOOLS / "conda/lib/jvm"),
                             "GRADLE_USER_HOME": str(self.home / "gradle")}
        self.add_program("gradle", f"{TOOLS}/conda/bin/gradle --offline")
        (self.folder / "gradlew").symlink_to(self.home / "bin/gradle")

    def close(self):
        """It stops only the daemons of its own GRADLE_USER_HOME."""
        self.shell("gradle --stop")

    def quarantine_line(self):
        return "cidash quarantine --for gradle >flaky.gradle && ./gradlew -I flaky.gradle test"

    def run_shard(self, options):
        return self.shell(f"cidash split {options} --for gradle >shard.gradle && "
                          "./gradlew -I shard.gradle test")


class Dotnet(Project):
    """xUnit, NUnit and MSTest are only on NuGet, so adapter.cs stands in for them. The command, the
    filter's parser and matcher, the console and the TRX logger are those of the SDK. A name with
    arguments is qualified with them as in NUnit, and one with named arguments without, as in xUnit.
    """
    runner = "dotnet"
    tests = [(FLAKY, "Acme.Io", "Copy"), (STEADY, "Acme.Io", "CopyAll"),
             (NEW, "Acme.Io", "CopyTwice"),
             (STEADY, "Old.Acme.Io", "Copy"), (FLAKY, "Acme.Io+Disk", "Sync"),
             (STAYS, "Acme.Pool", "Opens"), (STEADY, "Acme.Pool", "opens"),
             (STAYS, "Acme.Text", 'Reads("a b/[c]")'), (STEADY, "Acme.Text", 'Reads("d")'),
             (STAYS, "Acme.Size", "Fits(size: 1)"), (STEADY, "Acme.Size", "Fits(size: 2)"),
             (NEW, "Zebra.Herd", "Runs")]
    strays = 2  # "Opens" matches "opens", and "Acme.Io" matches "Old.Acme.Io"
    run = "dotnet test -l 'trx;LogFileName=results.trx' -l 'console;verbosity=normal' {}"
    quarantine = '--filter "$(cidash quarantine --for dotnet)"'
    forms = {"trx": ["TestResults/results.trx"], "console": []}
    variables = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", "DOTNET_LTTNG": "0",
                 "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1", "MSBUILDDISABLENODEREUSE": "1",
                 "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "UseSharedCompilation": "false",
                 "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false", "DOTNET_TieredPGO": "0"}

    def prepare(self):
        self.use_tools(TOOLS / "conda/lib/dotnet")
        self.environment |= {"DOTNET_ROOT": str(TOOLS / "conda/lib/dotnet"),
                             "TESTS": str(self.folder / "tests.txt")}

    def sources(self, tests):
        return {"tests.txt": "".join("\t".join(map(str, test)) + "\n" for test in tests),
                "adapter.cs": Path(__file__).with_name("adapter.cs").read_text(),
                "nuget.config": "<configuration><packageSources><clear/></packageSources>"
                                "</configuration>",
                "Demo.TestAdapter.csproj": """<Project Sdk="Microsoft.NET.Sdk">
            <PropertyGroup>
                <TargetFramework>net8.0</TargetFramework><ImplicitUsings>true</ImplicitUsings>
                <GenerateDependencyFile>false</GenerateDependencyFile>
                <IsTestProject>true</IsTestProject><NuGetAudit>false</NuGetAudit>
            </PropertyGroup>
            <ItemGroup><Reference Private="false" Include=
                "$(MSBuildToolsPath)/Microsoft.VisualStudio.TestPlatform.ObjectModel.dll"/></ItemGroup>
            </Project>"""}
