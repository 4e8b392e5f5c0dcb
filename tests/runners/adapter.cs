// A test adapter whose tests are the lines of the file $TESTS: a number, a class and a method.
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

[FileExtension(".dll"), DefaultExecutorUri(Id), ExtensionUri(Id)]
public class Adapter : ITestDiscoverer, ITestExecutor
{
    const string Id = "executor://lines";

    static string PathOf(string variable) => Environment.GetEnvironmentVariable(variable);

    public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle)
    {
        var filter = context.GetTestCaseFilter(new[] { "FullyQualifiedName" }, _ => null);
        var failing = File.ReadAllText(PathOf("FAILING")).Split(' ');
        foreach (var fields in File.ReadLines(PathOf("TESTS")).Select(line => line.Split('\t')))
        {
            string shown = $"{fields[1]}.{fields[2]}";
            string qualified = shown.Contains(": ") ? shown.Split('(')[0] : shown;
            var test = new TestCase(qualified, new Uri(Id), sources.First())
            {
                DisplayName = shown,
                Id = Guid.NewGuid(),
            };
            if (filter != null && !filter.MatchTestCase(test, _ => qualified))
                continue;
            File.AppendAllText(PathOf("RAN"), fields[0] + "\n");
            bool fails = failing.Contains(fields[0]);
            handle.RecordResult(new TestResult(test)
            {
                DisplayName = shown,
                Outcome = fails ? TestOutcome.Failed : TestOutcome.Passed,
                ErrorMessage = fails ? "it went wrong" : null,
                Duration = TimeSpan.FromMilliseconds(10),
            });
        }
    }

    public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) =>
        throw new NotSupportedException();

    public void DiscoverTests(IEnumerable<string> sources, IDiscoveryContext context,
                              IMessageLogger logger, ITestCaseDiscoverySink sink) =>
        throw new NotSupportedException();

    public void Cancel() { }
}
