using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

namespace Example;

/// <summary>The smallest test framework: five tests, which log their executions and fail as planned.</summary>
[FileExtension(".dll")]
[DefaultExecutorUri(Id)]
[ExtensionUri(Id)]
public class Adapter : ITestDiscoverer, ITestExecutor
{
    private const string Id = "executor://example";

    private static readonly (string Method, string Row, string Key)[] Tests =
    [
        ("Example.First.Steady", "", "steady"),
        ("Example.First.Flaky", "", "flaky"),
        ("Example.First.SteadyToo", "", "steady_too"),
        ("Example.First.Awkward", "(name: \"a+b | (c) & café\")", "awkward"),
        ("Example.Second.Last", "", "last"),
    ];

    public void DiscoverTests(IEnumerable<string> sources, IDiscoveryContext context, IMessageLogger logger, ITestCaseDiscoverySink sink)
    {
        Cases(sources).ToList().ForEach(sink.SendTestCase);
    }

    public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle)
    {
        var filter = context.GetTestCaseFilter(["FullyQualifiedName"], _ => TestCaseProperties.FullyQualifiedName);
        RunTests(Cases(sources).Where(test => filter?.MatchTestCase(test, _ => test.FullyQualifiedName) ?? true), context, handle);
    }

    public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle)
    {
        foreach (var test in tests)
        {
            var passes = Step(Tests.Single(each => each.Method == test.FullyQualifiedName).Key);
            handle.RecordResult(new TestResult(test)
            {
                Outcome = passes ? TestOutcome.Passed : TestOutcome.Failed,
                ErrorMessage = passes ? null : "planned failure",
            });
        }
        if (Environment.GetEnvironmentVariable("QA_EXTRA") == "1")
        {
            handle.SendMessage(TestMessageLevel.Error, "planned failure outside any test");
        }
    }

    public void Cancel()
    {
    }

    private static IEnumerable<TestCase> Cases(IEnumerable<string> sources) =>
        Tests.Select(test => new TestCase(test.Method, new Uri(Id), sources.First()) { DisplayName = test.Method + test.Row });

    private static bool Step(string key)
    {
        var log = Environment.GetEnvironmentVariable("QA_LOG");
        File.AppendAllLines(log, [key]);
        var count = File.ReadAllLines(log).Count(line => line == key);
        if (Environment.GetEnvironmentVariable("QA_CRASH") == key && count == 1)
        {
            Environment.Exit(0);
        }
        var plans = (Environment.GetEnvironmentVariable("QA_FAIL") ?? "").Split(',').Select(plan => plan.Split('='));
        return !plans.Any(plan => plan[0] == key && count <= int.Parse(plan[1]));
    }
}
