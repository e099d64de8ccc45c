// A game in C#. It runs in a folder that bindings/tests/prepare has made.
using System.Globalization;
using System.Runtime.CompilerServices;
using System.Text.Json.Nodes;
using Skillforge;

// A player's culture must not reach the JSON.
CultureInfo.CurrentCulture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
CultureInfo.CurrentCulture.NumberFormat.NumberDecimalSeparator = ",";

if (args is ["manual"])
{
    Tavern.Play();
    return;
}

Fighter[] attacker = ["ada"];
Fighter[] defender = [new Fighter { Character = "troll" }];
var before = JsonNode.Parse(File.ReadAllText("before.json"))!;

ASavedFightGoesOnInAnotherEngine();
RefusalsAreExceptions();
ModsFromMemoryCallTheHost();
EveryPropertyReads();
JsonSurvivesARoundTrip();
ABattleMatchesTheCommandLineBeforeAndAfterAnEdit();
Console.WriteLine("The C# program passed.");

void ABattleMatchesTheCommandLineBeforeAndAfterAnEdit()
{
    using var engine = new SkillforgeEngine(new EngineOptions { Mods = { "mods" } });
    Check(engine.Diagnostics().Count == 0 && engine.Poll() == null);
    Parallel.For(0, 8, _ => Check(IsSame(engine.Battle(attacker, defender, seed: 7).Value, before)));
    File.Copy("courage.lua", "mods/tavern/courage.lua", overwrite: true);
    Check(engine.Poll(timeoutMs: 60_000)?.Applied == true);
    Check(IsSame(engine.Battle(attacker, defender, seed: 7).Value, JsonNode.Parse(File.ReadAllText("after.json"))));
}

void ASavedFightGoesOnInAnotherEngine()
{
    string save;
    using (var first = new SkillforgeEngine(new EngineOptions { Mods = { "mods" } }))
    using (var session = first.NewSession(seed: ulong.MaxValue))
    {
        var fight = session.StartFight(attacker, defender, seed: 7, played: ["attacker"]).Value.Fight!;
        Check(fight.Units[0].UnitName == "Adá 🗡" && fight.Decision!.Options[0].Ability == "chop");
        var step = session.Decide(new UseChoice { Ability = "chop", Targets = [new Place { Side = "defender", Slot = 1 }] });
        Check(step.Events.OfType<DamagedEvent>().First().Health == step.Value.Fight!.Units[1].Health.Current);
        save = session.Save();
    }
    using var second = new SkillforgeEngine(new EngineOptions { Mods = { "mods" } });
    var resumed = second.LoadSession(save);
    Check(resumed.Seed == ulong.MaxValue);
    BattleResult? report = null;
    while (report == null)
    {
        report = resumed.Decide(new AutoChoice()).Value.Report;
    }
    Check(IsSame(report.Attacker, before["attacker"]) && IsSame(report.Defender, before["defender"]));
}

void RefusalsAreExceptions()
{
    var wrong = new EngineOptions { Other = { ["limitz"] = 1 } };
    Check(Catch<ArgumentException>(() => _ = new SkillforgeEngine(wrong)).Message.Contains("unknown field `limitz`"));
    var engine = new SkillforgeEngine();
    using var session = engine.NewSession();
    var refusal = Catch<SkillforgeException>(() => session.GrantSkill("surg"));
    Check(refusal.Code == "unknown" && refusal.Message.Contains("did you mean `surge`"));
    Check(Catch<SkillforgeException>(() => engine.Call("mod")).RpcCode == -32601);
    Catch<ArgumentException>(() => session.AdvanceClock(double.NaN));
    engine.Dispose();
    engine.Dispose();
    Check(Catch<SkillforgeException>(() => engine.Mods()).Message.Contains("has been closed"));
}

void ModsFromMemoryCallTheHost()
{
    var files = new Dictionary<string, byte[]> { ["inn.json"] = """{ "Kind": "character", "Id": "guest", "Health": 9 }"""u8.ToArray() };
    var story = RawJson.Object(("name", "feast"), ("text", "action toast to=guest cups=2.5\naction spill"));
    using var engine = new SkillforgeEngine(new EngineOptions
    {
        Mods = { ModSource.Optional("nowhere"), ModSource.InMemory("inn", files) },
        Other = { ["scenarios"] = new[] { story } },
        Functions = { ["half"] = (_, arguments) => arguments[0].AsDouble() / 2 },
        Actions =
        {
            ["toast"] = (game, arguments) => game.SetFlag("left", game.Health(arguments["to"].AsString()) - arguments["cups"].AsDouble()),
            ["spill"] = (_, _) => throw new InvalidOperationException("no more ale"),
        },
    });
    GC.Collect();
    Check(engine.Diagnostics().Count == 0 && engine.Roll("half(5) * 4").Value.Value == 10);
    var session = engine.NewSession();
    var problem = session.StartScenario("feast").Events.OfType<DiagnosticEvent>().Single();
    Check(problem.Message == "InvalidOperationException: no more ale" && problem.Line == 2);
    Check(session.Flag("left").Value.AsDouble() == 6.5);
}

void EveryPropertyReads()
{
    using var engine = new SkillforgeEngine();
    var names = typeof(SkillforgeEngine).GetMethods().Concat(typeof(Session).GetMethods()).Select(method => method.Name);
    Check(engine.Methods().All(method => names.Contains(method.Name.Replace("_", ""), StringComparer.OrdinalIgnoreCase)));
    var fight = engine.NewSession().StartFight(["brenna", "ilyra"], ["grukk"], seed: 1, played: ["attacker"]);
    object[] results =
    [
        engine.Mods(), engine.Show("skill", "surge"), engine.Roll("2d6").Value, engine.Distribution("2d6").Value,
        engine.Simulate(["mira"], ["coco"], 10, seed: 1).Value, fight.Value, fight.Events,
        engine.Battle(["tock", "fenn", "osric"], ["scrapper", "marsh_witch"], seed: ulong.MaxValue, explain: true).Value,
    ];
    Check(CountValues(results) > 1000);
}

static int CountValues(object? value) => value switch
{
    Record record => record.GetType().GetProperties().Sum(property => CountValues(property.GetValue(record))),
    IEnumerable<object> items => items.Sum(CountValues),
    _ => 1,
};

void JsonSurvivesARoundTrip()
{
    var random = new Random(1);
    for (var round = 0; round < 500; round++)
    {
        var text = new string([.. Enumerable.Range(0, 6).Select(_ => (char)random.Next(round % 2 == 0 ? 128 : 0xD800))]);
        var number = (random.NextDouble() - 0.5) * Math.Pow(10, random.Next(-30, 30));
        var written = RawJson.From(new object?[] { text, number, null, RawJson.Object((text, true)) }).ToString();
        var read = RawJson.Parse(JsonNode.Parse(written)!.ToJsonString(new() { WriteIndented = true }));
        Check(read[0].AsString() == text && read[1].AsDouble() == number && read[2].IsNull && read[3][text].AsBool());
    }
    foreach (var broken in new[] { "", "[1,", "[1 2]", "{\"a\"}", "\"a", "1 1", "nul", new string('[', 100_000) })
    {
        Catch<FormatException>(() => RawJson.Parse(broken));
    }
}

static bool IsSame(Record record, JsonNode? expected) => JsonNode.DeepEquals(JsonNode.Parse(record.ToString()), expected);

static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
{
    if (!holds)
    {
        throw new InvalidOperationException($"This does not hold: {what}");
    }
}

static T Catch<T>(Action act) where T : Exception
{
    try
    {
        act();
    }
    catch (T error)
    {
        return error;
    }
    throw new InvalidOperationException($"There was no {typeof(T).Name}.");
}
