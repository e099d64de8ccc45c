// Skillforge for C#. Put this file and the skillforge_c library in your project; docs/csharp.md is the manual.
// It needs .NET Standard 2.1 and C# 8, and no package. MIT licence.
#nullable enable

using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Skillforge
{
    /// <summary>A set of loaded mods, in this process. Any thread may use it.</summary>
    public sealed partial class SkillforgeEngine : IDisposable
    {
        // The library calls back through one static method, as Unity's IL2CPP requires.
        private static readonly Native.Callback Dispatcher = Dispatch;
        private static readonly ConcurrentDictionary<IntPtr, Handlers> HandlersByKey =
            new ConcurrentDictionary<IntPtr, Handlers>();
        private static int lastKey;
        [ThreadStatic] private static int callbackDepth;

        private readonly IntPtr key = new IntPtr(Interlocked.Increment(ref lastKey));
        private readonly IntPtr handle;

        /// <summary>Loads mods. A broken one is left out, and <see cref="Diagnostics"/> says why.</summary>
        /// <exception cref="ArgumentException">If the options are wrong.</exception>
        public SkillforgeEngine(EngineOptions? options = null)
        {
            options ??= new EngineOptions();
            HandlersByKey[key] = new Handlers(options);
            handle = Native.Open(Native.Encode(options.ToJson().ToString()), Dispatcher, key, out var error);
            if (handle == IntPtr.Zero)
            {
                HandlersByKey.TryRemove(key, out _);
                throw new ArgumentException(Native.Take(error), nameof(options));
            }
        }

        ~SkillforgeEngine() => Close();

        /// <summary>The library's version.</summary>
        public static string Version => Marshal.PtrToStringUTF8(Native.Version()) ?? "";

        /// <summary>Calls any RPC method by name. A parameter that is null is left out.</summary>
        /// <exception cref="SkillforgeException">If the call is refused.</exception>
        public RawJson Call(string method, params (string Name, object? Value)[] parameters)
        {
            var reply = Native.Call(handle, Native.Request(method, parameters));
            GC.KeepAlive(this);
            return Native.Result(reply);
        }

        /// <summary>Waits for the calls under way, and frees the mods and all sessions.</summary>
        public void Dispose()
        {
            if (callbackDepth > 0)
            {
                throw new InvalidOperationException("An action or a function cannot dispose of an engine.");
            }
            Close();
            GC.SuppressFinalize(this);
        }

        private void Close()
        {
            // If the library could not be loaded, there is no handle, and to call it again would throw.
            if (handle != IntPtr.Zero)
            {
                Native.Close(handle);
            }
            HandlersByKey.TryRemove(key, out _);
        }

        [Native.MonoPInvokeCallback(typeof(Native.Callback))]
        private static void Dispatch(IntPtr key, IntPtr context, IntPtr callJson)
        {
            callbackDepth++;
            try
            {
                var call = RawJson.Parse(Marshal.PtrToStringUTF8(callJson) ?? "");
                var result = HandlersByKey[key].Run(new Context(context), call);
                Native.Return(context, Native.Encode(RawJson.From(result).ToString()));
            }
            catch (Exception error)
            {
                // No exception may pass through the library.
                Native.Fail(context, Native.Encode($"{error.GetType().Name}: {error.Message}"));
            }
            finally
            {
                callbackDepth--;
            }
        }

        private sealed class Handlers
        {
            private readonly Dictionary<string, Action<Context, RawJson>> actions;
            private readonly Dictionary<string, Func<Context, RawJson, object?>> functions;

            public Handlers(EngineOptions options)
            {
                actions = new Dictionary<string, Action<Context, RawJson>>(options.Actions);
                functions = new Dictionary<string, Func<Context, RawJson, object?>>(options.Functions);
            }

            public object? Run(Context context, RawJson call)
            {
                var name = call["name"].AsString();
                if (call["kind"].AsString() == "function")
                {
                    return functions[name](context, call["arguments"]);
                }
                actions[name](context, call["arguments"]);
                return null;
            }
        }
    }

    /// <summary>What an engine loads. With nothing set, that is the mods that are built in.</summary>
    public sealed class EngineOptions
    {
        /// <summary>In order. A string is a folder of mods, or one mod's folder or zip.</summary>
        public List<ModSource> Mods { get; } = new List<ModSource>();
        /// <summary>Whether the built-in mods load first. By default they do only if there are no others.</summary>
        public bool? ShippedMods { get; set; }
        /// <summary>The language of names and texts, such as "ru".</summary>
        public string? Language { get; set; }
        /// <summary>The ruleset to use in place of "default".</summary>
        public string? Rules { get; set; }
        /// <summary>Whether <see cref="SkillforgeEngine.Poll"/> notices changed files. By default it does.</summary>
        public bool? Watch { get; set; }
        /// <summary>Any other option of docs/c.md, such as "limits", under its name there.</summary>
        public Dictionary<string, object?> Other { get; } = new Dictionary<string, object?>();
        /// <summary>The game's own scenario actions. Each gets an object of its arguments.</summary>
        public Dictionary<string, Action<Context, RawJson>> Actions { get; } =
            new Dictionary<string, Action<Context, RawJson>>();
        /// <summary>The game's own functions for formulas. Each gets an array, and may run on any thread.</summary>
        public Dictionary<string, Func<Context, RawJson, object?>> Functions { get; } =
            new Dictionary<string, Func<Context, RawJson, object?>>();

        internal RawJson ToJson()
        {
            var json = RawJson.Object(
                ("mods", Mods.Count > 0 ? Mods.Select(source => source.Json) : null),
                ("shipped_mods", ShippedMods),
                ("language", Language),
                ("rules", Rules),
                ("watch", Watch),
                ("callbacks", RawJson.Object(("actions", Actions.Keys), ("functions", Functions.Keys))));
            foreach (var option in Other)
            {
                json[option.Key] = RawJson.From(option.Value);
            }
            return json;
        }
    }

    /// <summary>A place that mods come from.</summary>
    public sealed class ModSource
    {
        private ModSource(RawJson json) => Json = json;

        internal RawJson Json { get; }

        public static implicit operator ModSource(string path) => new ModSource(path);

        /// <summary>A folder of mods that need not exist yet.</summary>
        public static ModSource Optional(string path) => new ModSource(RawJson.Object(("optional", path)));

        /// <summary>One mod from memory: each file's path in the mod, and its string or bytes.</summary>
        public static ModSource InMemory<T>(string name, IReadOnlyDictionary<string, T> files) =>
            new ModSource(RawJson.Object(("name", name), ("files", files)));
    }

    /// <summary>One player's game. The engine keeps it until it is disposed of.</summary>
    public sealed partial class Session : IDisposable
    {
        private readonly SkillforgeEngine engine;

        internal Session(SkillforgeEngine engine, RawJson info)
        {
            this.engine = engine;
            Name = info["session"].AsString();
            Seed = info["seed"].AsULong();
        }

        public string Name { get; }
        public ulong Seed { get; }

        /// <summary>Calls any RPC method on this session.</summary>
        public RawJson Call(string method, params (string Name, object? Value)[] parameters) =>
            engine.Call(method, parameters.Append(("session", Name)).ToArray());

        /// <summary>The text for <see cref="SkillforgeEngine.LoadSession"/>.</summary>
        public string Save() => engine.SaveSession(Name);

        public void Dispose()
        {
            try
            {
                engine.CloseSession(Name);
            }
            catch (SkillforgeException)
            {
                // It is closed already, or its engine is.
            }
        }
    }

    /// <summary>The game while it waits for an action or a function. It is good only until that returns.</summary>
    public sealed partial class Context
    {
        private readonly IntPtr handle;

        internal Context(IntPtr handle) => this.handle = handle;

        /// <summary>Calls any of a callback's methods by name.</summary>
        public RawJson Call(string method, params (string Name, object? Value)[] parameters) =>
            Native.Result(Native.ContextCall(handle, Native.Request(method, parameters)));
    }

    /// <summary>What came of a call on a game.</summary>
    public class Reply
    {
        internal Reply(RawJson json) => Events = json["events"].AsList(Event.From);

        /// <summary>What the call caused. A script's fault is a <see cref="DiagnosticEvent"/>.</summary>
        public IReadOnlyList<Event> Events { get; }
    }

    /// <summary>What came of a call on a game, with its value.</summary>
    public sealed class Reply<T> : Reply
    {
        internal Reply(RawJson json, Func<RawJson, T> read) : base(json) => Value = read(json["value"]);

        public T Value { get; }
    }

    /// <summary>A call was refused, and has changed nothing.</summary>
    public sealed class SkillforgeException : Exception
    {
        internal SkillforgeException(RawJson error) : base(error["message"].AsString())
        {
            RpcCode = error["code"].AsInt();
            Diagnostic = error["data"]["diagnostic"].AsOptional(json => new Diagnostic(json));
            Events = error["data"]["events"].AsOptional(json => json.AsList(Event.From)) ?? Array.Empty<Event>();
        }

        /// <summary>JSON-RPC's code. It is -32000 when the engine refused, and there is then a diagnostic.</summary>
        public int RpcCode { get; }
        public Diagnostic? Diagnostic { get; }
        /// <summary>Why the engine refused, such as "unknown" or "cooldown".</summary>
        public string? Code => Diagnostic?.Code;
        /// <summary>What happened meanwhile, such as a buff that expired.</summary>
        public IReadOnlyList<Event> Events { get; }
    }

    /// <summary>A typed view of a JSON object.</summary>
    public abstract class Record
    {
        protected Record() => Json = RawJson.Object();
        protected Record(RawJson json) => Json = json;

        /// <summary>The object itself, with any keys that are newer than this file.</summary>
        public RawJson Json { get; }

        public override string ToString() => Json.ToString();
    }

    public partial class Fighter
    {
        /// <summary>A fresh unit of the character with this id.</summary>
        public static implicit operator Fighter(string character) => new Fighter { Character = character };
    }

    /// <summary>Any JSON value. .NET Standard has no JSON of its own, and Unity's cannot read a free form.</summary>
    public sealed class RawJson
    {
        public static readonly RawJson Null = new RawJson(null);

        // Null, a bool, a string, a Number, a list or a dictionary.
        private readonly object? content;

        private RawJson(object? content) => this.content = content;

        public bool IsNull => content == null;

        /// <summary>A member of an object, or <see cref="Null"/> if there is none.</summary>
        public RawJson this[string key]
        {
            get => content is Dictionary<string, RawJson> map && map.TryGetValue(key, out var found) ? found : Null;
            set
            {
                var map = As<Dictionary<string, RawJson>>("an object");
                if (value.IsNull)
                {
                    map.Remove(key);
                }
                else
                {
                    map[key] = value;
                }
            }
        }

        public RawJson this[int index] => As<List<RawJson>>("an array")[index];

        public static implicit operator RawJson(string? text) => From(text);
        public static implicit operator RawJson(double number) => From(number);
        public static implicit operator RawJson(bool truth) => From(truth);

        /// <summary>An object of those members that are not null.</summary>
        public static RawJson Object(params (string Key, object? Value)[] members)
        {
            var json = new RawJson(new Dictionary<string, RawJson>());
            foreach (var (key, value) in members)
            {
                json[key] = From(value);
            }
            return json;
        }

        /// <summary>Converts plain values, records, and dictionaries and sequences of them.</summary>
        public static RawJson From(object? value) => value switch
        {
            null => Null,
            RawJson json => json,
            Record record => record.Json,
            string text => new RawJson(text),
            bool truth => new RawJson(truth),
            double number when double.IsFinite(number) => new RawJson(new Number(number, "R")),
            float number when float.IsFinite(number) => new RawJson(new Number(number, "R")),
            IFormattable number when IsExact(number) => new RawJson(new Number(number, "G")),
            IDictionary map => new RawJson(
                map.Keys.Cast<object>().ToDictionary(key => key.ToString() ?? "", key => From(map[key]))),
            IEnumerable items => new RawJson(items.Cast<object?>().Select(From).ToList()),
            _ => throw new ArgumentException($"JSON cannot hold the {value.GetType().Name} {value}.", nameof(value)),
        };

        /// <exception cref="FormatException">If the text is not JSON.</exception>
        public static RawJson Parse(string text) => new Parser(text).ReadWhole();

        public bool AsBool() => As<bool>("a boolean");
        public string AsString() => As<string>("a string");
        public double AsDouble() => double.Parse(Digits, NumberStyles.Float, CultureInfo.InvariantCulture);
        public int AsInt() => int.Parse(Digits, NumberStyles.Float, CultureInfo.InvariantCulture);
        public long AsLong() => long.Parse(Digits, NumberStyles.Float, CultureInfo.InvariantCulture);
        public ulong AsULong() => ulong.Parse(Digits, NumberStyles.Float, CultureInfo.InvariantCulture);
        public T? AsOptional<T>(Func<RawJson, T> read) where T : class => IsNull ? null : read(this);
        public T? AsNullable<T>(Func<RawJson, T> read) where T : struct => IsNull ? (T?)null : read(this);

        public IReadOnlyList<T> AsList<T>(Func<RawJson, T> read) =>
            As<List<RawJson>>("an array").Select(read).ToList();

        public IReadOnlyDictionary<string, T> AsDictionary<T>(Func<RawJson, T> read) =>
            As<Dictionary<string, RawJson>>("an object").ToDictionary(pair => pair.Key, pair => read(pair.Value));

        /// <summary>The value as JSON, on one line.</summary>
        public override string ToString() => content switch
        {
            bool truth => truth ? "true" : "false",
            string text => Quote(text),
            Number number => number.Digits,
            List<RawJson> items => $"[{string.Join(",", items)}]",
            Dictionary<string, RawJson> map =>
                "{" + string.Join(",", map.Select(pair => $"{Quote(pair.Key)}:{pair.Value}")) + "}",
            _ => "null",
        };

        private string Digits => As<Number>("a number").Digits;

        private T As<T>(string what) => content is T found ? found : throw new InvalidCastException($"{this} is not {what}.");

        private static bool IsExact(object number) =>
            !(number is Enum) && !(number is double) && !(number is float)
            && Convert.GetTypeCode(number) is var code && code >= TypeCode.SByte && code <= TypeCode.Decimal;

        private static string Quote(string text)
        {
            var quoted = new StringBuilder("\"");
            foreach (var letter in text)
            {
                if (letter == '"' || letter == '\\')
                {
                    quoted.Append('\\').Append(letter);
                }
                else if (letter < ' ')
                {
                    quoted.Append("\\u").Append(((int)letter).ToString("x4", CultureInfo.InvariantCulture));
                }
                else
                {
                    quoted.Append(letter);
                }
            }
            return quoted.Append('"').ToString();
        }

        // It is kept as text, since a seed may have more digits than a double.
        private sealed class Number
        {
            public Number(string digits) => Digits = digits;
            public Number(IFormattable number, string format) => Digits = number.ToString(format, CultureInfo.InvariantCulture);

            public string Digits { get; }
        }

        private sealed class Parser
        {
            private const int DeepestNesting = 256;

            private readonly string text;
            private int position;

            public Parser(string text) => this.text = text;

            public RawJson ReadWhole()
            {
                var value = ReadValue(0);
                SkipSpace();
                return position == text.Length ? value : throw Unexpected();
            }

            private RawJson ReadValue(int depth)
            {
                if (depth > DeepestNesting)
                {
                    throw new FormatException($"This JSON is nested past the limit of {DeepestNesting}.");
                }
                if (Take("{"))
                {
                    return ReadObject(depth + 1);
                }
                if (Take("["))
                {
                    return ReadArray(depth + 1);
                }
                return Take("\"") ? new RawJson(ReadString())
                    : Take("true") ? new RawJson(true)
                    : Take("false") ? new RawJson(false)
                    : Take("null") ? Null
                    : ReadNumber();
            }

            private RawJson ReadObject(int depth)
            {
                var map = new Dictionary<string, RawJson>();
                while (!Take("}"))
                {
                    if (map.Count > 0)
                    {
                        Expect(",");
                    }
                    Expect("\"");
                    var key = ReadString();
                    Expect(":");
                    map[key] = ReadValue(depth);
                }
                return new RawJson(map);
            }

            private RawJson ReadArray(int depth)
            {
                var items = new List<RawJson>();
                while (!Take("]"))
                {
                    if (items.Count > 0)
                    {
                        Expect(",");
                    }
                    items.Add(ReadValue(depth));
                }
                return new RawJson(items);
            }

            private RawJson ReadNumber()
            {
                var start = position;
                while (position < text.Length && "0123456789+-.eE".Contains(text[position], StringComparison.Ordinal))
                {
                    position++;
                }
                var digits = text[start..position];
                var isNumber = double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out _);
                return isNumber ? new RawJson(new Number(digits)) : throw Unexpected();
            }

            private string ReadString()
            {
                var read = new StringBuilder();
                for (var letter = Next(); letter != '"'; letter = Next())
                {
                    read.Append(letter == '\\' ? ReadEscape() : letter);
                }
                return read.ToString();
            }

            private char ReadEscape() => Next() switch
            {
                'b' => '\b',
                'f' => '\f',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'u' => (char)Convert.ToUInt16(new string(new[] { Next(), Next(), Next(), Next() }), 16),
                var letter => letter,
            };

            private char Next() => position < text.Length ? text[position++] : throw Unexpected();

            private void Expect(string token)
            {
                if (!Take(token))
                {
                    throw Unexpected();
                }
            }

            private bool Take(string token)
            {
                SkipSpace();
                var isThere = string.CompareOrdinal(text, position, token, 0, token.Length) == 0;
                position += isThere ? token.Length : 0;
                return isThere;
            }

            private void SkipSpace()
            {
                while (position < text.Length && char.IsWhiteSpace(text[position]))
                {
                    position++;
                }
            }

            private FormatException Unexpected() => new FormatException($"This is not JSON, at character {position}.");
        }
    }

    /// <summary>The functions of skillforge.h.</summary>
    internal static class Native
    {
        private const string Library = "skillforge_c";

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        public delegate void Callback(IntPtr userData, IntPtr context, IntPtr callJson);

        [DllImport(Library, EntryPoint = "sf_version", CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr Version();

        [DllImport(Library, EntryPoint = "sf_open_with_callback", CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr Open(byte[] options, Callback callback, IntPtr userData, out IntPtr error);

        [DllImport(Library, EntryPoint = "sf_call", CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr Call(IntPtr engine, byte[] request);

        [DllImport(Library, EntryPoint = "sf_close", CallingConvention = CallingConvention.Cdecl)]
        public static extern void Close(IntPtr engine);

        [DllImport(Library, EntryPoint = "sf_context_call", CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr ContextCall(IntPtr context, byte[] request);

        [DllImport(Library, EntryPoint = "sf_context_return", CallingConvention = CallingConvention.Cdecl)]
        public static extern void Return(IntPtr context, byte[] value);

        [DllImport(Library, EntryPoint = "sf_context_fail", CallingConvention = CallingConvention.Cdecl)]
        public static extern void Fail(IntPtr context, byte[] message);

        [DllImport(Library, EntryPoint = "sf_free", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Free(IntPtr text);

        public static byte[] Encode(string text) => Encoding.UTF8.GetBytes(text + "\0");

        /// <summary>Reads a text that the library gave, and frees it.</summary>
        public static string Take(IntPtr text)
        {
            try
            {
                return Marshal.PtrToStringUTF8(text) ?? "";
            }
            finally
            {
                Free(text);
            }
        }

        public static byte[] Request(string method, (string, object?)[] parameters) => Encode(
            RawJson.Object(("jsonrpc", "2.0"), ("id", 1), ("method", method), ("params", RawJson.Object(parameters)))
                .ToString());

        public static RawJson Result(IntPtr reply)
        {
            var json = RawJson.Parse(Take(reply));
            return json["error"].IsNull ? json["result"] : throw new SkillforgeException(json["error"]);
        }

        /// <summary>IL2CPP looks for an attribute of this name, in any namespace.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        public sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) => DelegateType = type;

            public Type DelegateType { get; }
        }
    }
}

// The rest is generated by `SKILLFORGE_BLESS=1 cargo test --test bindings`.
namespace Skillforge
{
    public sealed partial class SkillforgeEngine
    {
        /// <summary>`[{name, params}]`</summary>
        public IReadOnlyList<MethodInfo> Methods() =>
            Call("methods").AsList(item_ => new MethodInfo(item_));

        /// <summary>`[{id, version, enabled, name, picture, why_off, ...}]`, in load order</summary>
        public IReadOnlyList<ModInfo> Mods() =>
            Call("mods").AsList(item_ => new ModInfo(item_));

        /// <summary>The problems that loading met</summary>
        public IReadOnlyList<Diagnostic> Diagnostics() =>
            Call("diagnostics").AsList(item_ => new Diagnostic(item_));

        /// <summary>A hash of the load order and all content, for two programs to compare</summary>
        public string ModsHash() =>
            Call("mods_hash").AsString();

        /// <summary>The kinds of definition</summary>
        public IReadOnlyList<string> Kinds() =>
            Call("kinds").AsList(item_ => item_.AsString());

        /// <summary>The languages that mods have texts in</summary>
        public IReadOnlyList<string> Languages() =>
            Call("languages").AsList(item_ => item_.AsString());

        /// <summary>`[{name, file, scene, seed}]`</summary>
        public IReadOnlyList<ScenarioInfo> Scenarios() =>
            Call("scenarios").AsList(item_ => new ScenarioInfo(item_));

        /// <summary>The ids of a kind's definitions</summary>
        public IReadOnlyList<string> Ids(string kind) =>
            Call("ids", ("kind", kind)).AsList(item_ => item_.AsString());

        /// <summary>Every definition of a kind</summary>
        public IReadOnlyList<RawJson> List(string kind, string? language = null) =>
            Call("list", ("kind", kind), ("language", language)).AsList(item_ => item_);

        /// <summary>`{definition, history, used_by, ...}`</summary>
        public Definition Show(string kind, string id, string? language = null) =>
            new Definition(Call("show", ("kind", kind), ("id", id), ("language", language)));

        /// <summary>A definition's picture as `{mod, path, media_type, base64}`, or `null`</summary>
        public PictureData? Picture(string kind, string id) =>
            Call("picture", ("kind", kind), ("id", id)).AsOptional(item_ => new PictureData(item_));

        /// <summary>The same by its path, in the last mod that has it</summary>
        public PictureData? PictureNamed(string name) =>
            Call("picture_named", ("name", name)).AsOptional(item_ => new PictureData(item_));

        /// <summary>The same for a mod's own picture, also if the mod is off</summary>
        public PictureData? ModPicture(string id) =>
            Call("mod_picture", ("id", id)).AsOptional(item_ => new PictureData(item_));

        /// <summary>Declares the game's own actions, and gives the mistakes in scenarios' use of them</summary>
        public IReadOnlyList<Diagnostic> DeclareActions(IReadOnlyDictionary<string, RawJson> actions) =>
            Call("declare_actions", ("actions", actions)).AsList(item_ => new Diagnostic(item_));

        /// <summary>Reads everything again now: `{applied, diagnostics}`</summary>
        public Reload Reload() =>
            new Reload(Call("reload"));

        /// <summary>The same if files have changed, else `null`. It waits up to `timeout_ms`; the default is 0</summary>
        public Reload? Poll(long? timeoutMs = null) =>
            Call("poll", ("timeout_ms", timeoutMs)).AsOptional(item_ => new Reload(item_));

        /// <summary>Stops or starts watching the files. It is on at first</summary>
        public void SetWatching(bool watching) =>
            Call("set_watching", ("watching", watching));

        /// <summary>`{session, seed}`, each made up if not given. A name in use is refused</summary>
        public Session NewSession(string? session = null, ulong? seed = null, string? language = null) =>
            new Session(this, Call("new_session", ("session", session), ("seed", seed), ("language", language)));

        /// <summary>The same, from a save</summary>
        public Session LoadSession(string save, string? session = null) =>
            new Session(this, Call("load_session", ("save", save), ("session", session)));

        /// <summary>The save, as a string</summary>
        public string SaveSession(string session) =>
            Call("save_session", ("session", session)).AsString();

        /// <summary>`{session, seed}` of a copy with dice of its own, named `to`</summary>
        public Session ForkSession(string session, string? to = null, ulong? seed = null) =>
            new Session(this, Call("fork_session", ("session", session), ("to", to), ("seed", seed)));

        /// <summary>A hash of the game, for lockstep</summary>
        public string StateHash(string session) =>
            Call("state_hash", ("session", session)).AsString();

        public void CloseSession(string session) =>
            Call("close_session", ("session", session));

        /// <summary>Its own language, or `null` if it follows the engine's</summary>
        public string? Language(string session) =>
            Call("language", ("session", session)).AsOptional(item_ => item_.AsString());

        /// <summary>Gives it one, or takes it away</summary>
        public void SetLanguage(string session, string? language = null) =>
            Call("set_language", ("session", session), ("language", language));

        /// <summary>The names of those that are open</summary>
        public IReadOnlyList<string> Sessions() =>
            Call("sessions").AsList(item_ => item_.AsString());

        /// <summary>`{value, dice, bonus, stats}`. `stats`, as in `{"DEX": 15}`, and `seed` are for a call without `session`. `lvl` sets `Level`, and a stat that nothing knows gives a warning among the events</summary>
        public Reply<Roll> Roll(string formula, string? who = null, IReadOnlyDictionary<string, double>? stats = null, ulong? seed = null) =>
            new Reply<Roll>(Call("roll", ("formula", formula), ("who", who), ("stats", stats), ("seed", seed)), value => new Roll(value));

        /// <summary>`{min, max, mean, variance, exact, outcomes}`</summary>
        public Reply<Distribution> Distribution(string formula, string? who = null, IReadOnlyDictionary<string, double>? stats = null, ulong? seed = null) =>
            new Reply<Distribution>(Call("distribution", ("formula", formula), ("who", who), ("stats", stats), ("seed", seed)), value => new Distribution(value));

        /// <summary>`{seed, mode, outcome, attempts, attacker, defender, events, diagnostics}`, and with `explain` an `explanation`. The battle's events are here, inside the value</summary>
        public Reply<BattleResult> Battle(IEnumerable<Fighter> attacker, IEnumerable<Fighter> defender, string? mode = null, string? rules = null, ulong? seed = null, bool? explain = null, string? policy = null, string? attackerPolicy = null, string? defenderPolicy = null) =>
            new Reply<BattleResult>(Call("battle", ("attacker", attacker), ("defender", defender), ("mode", mode), ("rules", rules), ("seed", seed), ("explain", explain), ("policy", policy), ("attacker_policy", attackerPolicy), ("defender_policy", defenderPolicy)), value => new BattleResult(value));

        /// <summary>`{battles, win, draw, loss, ...}`, as `sim --json` prints it</summary>
        public Reply<SimReport> Simulate(IEnumerable<Fighter> attacker, IEnumerable<Fighter> defender, long battles, string? mode = null, string? rules = null, ulong? seed = null, string? policy = null, string? attackerPolicy = null, string? defenderPolicy = null) =>
            new Reply<SimReport>(Call("simulate", ("attacker", attacker), ("defender", defender), ("battles", battles), ("mode", mode), ("rules", rules), ("seed", seed), ("policy", policy), ("attacker_policy", attackerPolicy), ("defender_policy", defenderPolicy)), value => new SimReport(value));

        /// <summary>None: it starts the same in the background, under the name `simulation`</summary>
        public Reply StartSimulation(string simulation, IEnumerable<Fighter> attacker, IEnumerable<Fighter> defender, long battles, string? mode = null, string? rules = null, ulong? seed = null, long? leaseMs = null, string? policy = null, string? attackerPolicy = null, string? defenderPolicy = null) =>
            new Reply(Call("start_simulation", ("simulation", simulation), ("attacker", attacker), ("defender", defender), ("battles", battles), ("mode", mode), ("rules", rules), ("seed", seed), ("lease_ms", leaseMs), ("policy", policy), ("attacker_policy", attackerPolicy), ("defender_policy", defenderPolicy)));

        /// <summary>Says how it stands. It waits up to `timeout_ms` for the end; the default is 0</summary>
        public SimulationState PollSimulation(string simulation, long? timeoutMs = null) =>
            new SimulationState(Call("poll_simulation", ("simulation", simulation), ("timeout_ms", timeoutMs)));

        /// <summary>Ends it, and reports on the battles so far</summary>
        public SimulationState StopSimulation(string simulation) =>
            new SimulationState(Call("stop_simulation", ("simulation", simulation)));

        /// <summary>The events as lines of plain text</summary>
        public Reply<IReadOnlyList<string>> Narrate(IEnumerable<Event> events, string? language = null, bool? explain = null, bool? itemize = null) =>
            new Reply<IReadOnlyList<string>>(Call("narrate", ("events", events), ("language", language), ("explain", explain), ("itemize", itemize)), value => value.AsList(item_ => item_.AsString()));

        /// <summary>The same as `[{event, depth, parts}]`, for a game that styles them</summary>
        public Reply<IReadOnlyList<Line>> NarrateStyled(IEnumerable<Event> events, string? language = null, bool? explain = null, bool? itemize = null) =>
            new Reply<IReadOnlyList<Line>>(Call("narrate_styled", ("events", events), ("language", language), ("explain", explain), ("itemize", itemize)), value => value.AsList(item_ => new Line(item_)));
    }

    public sealed partial class Session
    {
        /// <summary>Whether it was new to the collection, or to `who`</summary>
        public Reply<bool> GrantSkill(string skill, string? who = null) =>
            new Reply<bool>(Call("grant_skill", ("skill", skill), ("who", who)), value => value.AsBool());

        /// <summary>Whether it was there</summary>
        public Reply<bool> RemoveSkill(string skill, string? who = null) =>
            new Reply<bool>(Call("remove_skill", ("skill", skill), ("who", who)), value => value.AsBool());

        /// <summary>Whether the collection has it</summary>
        public Reply<bool> HasSkill(string skill) =>
            new Reply<bool>(Call("has_skill", ("skill", skill)), value => value.AsBool());

        /// <summary>Skill ids</summary>
        public Reply<IReadOnlyList<string>> Collection() =>
            new Reply<IReadOnlyList<string>>(Call("collection"), value => value.AsList(item_ => item_.AsString()));

        /// <summary>`[{key, name, value, percent}]`. `only` is `battle`, `expedition` or `global`</summary>
        public Reply<IReadOnlyList<CollectionTotal>> CollectionTotals(string? only = null) =>
            new Reply<IReadOnlyList<CollectionTotal>>(Call("collection_totals", ("only", only)), value => value.AsList(item_ => new CollectionTotal(item_)));

        /// <summary>Ability ids</summary>
        public Reply<IReadOnlyList<string>> ActionPool() =>
            new Reply<IReadOnlyList<string>>(Call("action_pool"), value => value.AsList(item_ => item_.AsString()));

        public Reply EquipAction(string who, string ability) =>
            new Reply(Call("equip_action", ("who", who), ("ability", ability)));

        /// <summary>Entity ids, the leader first</summary>
        public Reply<IReadOnlyList<string>> Party() =>
            new Reply<IReadOnlyList<string>>(Call("party"), value => value.AsList(item_ => item_.AsString()));

        public Reply AddToParty(string who) =>
            new Reply(Call("add_to_party", ("who", who)));

        public Reply RemoveFromParty(string who) =>
            new Reply(Call("remove_from_party", ("who", who)));

        public Reply Spawn(string id, string entityType) =>
            new Reply(Call("spawn", ("id", id), ("entity_type", entityType)));

        public Reply SpawnCharacter(string id, string character) =>
            new Reply(Call("spawn_character", ("id", id), ("character", character)));

        public Reply Despawn(string who) =>
            new Reply(Call("despawn", ("who", who)));

        /// <summary>Entity ids</summary>
        public Reply<IReadOnlyList<string>> Entities() =>
            new Reply<IReadOnlyList<string>>(Call("entities"), value => value.AsList(item_ => item_.AsString()));

        /// <summary>An attribute, with buffs applied</summary>
        public Reply<double> Stat(string who, string code) =>
            new Reply<double>(Call("stat", ("who", who), ("code", code)), value => value.AsDouble());

        /// <summary>`{code: value}`</summary>
        public Reply<IReadOnlyDictionary<string, double>> Stats(string who) =>
            new Reply<IReadOnlyDictionary<string, double>>(Call("stats", ("who", who)), value => value.AsDictionary(item_ => item_.AsDouble()));

        /// <summary>None: it sets the base value</summary>
        public Reply SetStat(string who, string code, double value) =>
            new Reply(Call("set_stat", ("who", who), ("code", code), ("value", value)));

        /// <summary>The modifiers on an attribute</summary>
        public Reply<IReadOnlyList<Contribution>> Contributions(string who, string code) =>
            new Reply<IReadOnlyList<Contribution>>(Call("contributions", ("who", who), ("code", code)), value => value.AsList(item_ => new Contribution(item_)));

        public Reply AddBuff(string who, string buff) =>
            new Reply(Call("add_buff", ("who", who), ("buff", buff)));

        public Reply RemoveBuff(string who, string buff) =>
            new Reply(Call("remove_buff", ("who", who), ("buff", buff)));

        /// <summary>None: it takes one stack</summary>
        public Reply DeactivateBuff(string who, string buff) =>
            new Reply(Call("deactivate_buff", ("who", who), ("buff", buff)));

        /// <summary>The active stacks</summary>
        public Reply<int> Stacks(string who, string buff) =>
            new Reply<int>(Call("stacks", ("who", who), ("buff", buff)), value => value.AsInt());

        /// <summary>None: it sends an event, for triggers. `fields` is an object of plain values</summary>
        public Reply Emit(string who, string @event, IReadOnlyDictionary<string, RawJson>? fields = null) =>
            new Reply(Call("emit", ("who", who), ("event", @event), ("fields", fields)));

        /// <summary>None: it lets buffs propagate, and unless `pull` is false, those already spreading too</summary>
        public Reply Link(string from, string to, bool? pull = null) =>
            new Reply(Call("link", ("from", from), ("to", to), ("pull", pull)));

        public Reply Unlink(string from, string to) =>
            new Reply(Call("unlink", ("from", from), ("to", to)));

        /// <summary>The health left</summary>
        public Reply<double> Health(string who) =>
            new Reply<double>(Call("health", ("who", who)), value => value.AsDouble());

        /// <summary>None: it takes health, unreduced</summary>
        public Reply Damage(string who, double amount) =>
            new Reply(Call("damage", ("who", who), ("amount", amount)));

        /// <summary>The health regained</summary>
        public Reply<double> Heal(string who, double amount) =>
            new Reply<double>(Call("heal", ("who", who), ("amount", amount)), value => value.AsDouble());

        /// <summary>What is left of it</summary>
        public Reply<double> Resource(string who, string resource) =>
            new Reply<double>(Call("resource", ("who", who), ("resource", resource)), value => value.AsDouble());

        public Reply SetResource(string who, string resource, double amount) =>
            new Reply(Call("set_resource", ("who", who), ("resource", resource), ("amount", amount)));

        public Reply Equip(string who, string item) =>
            new Reply(Call("equip", ("who", who), ("item", item)));

        /// <summary>Whether it was worn</summary>
        public Reply<bool> Unequip(string who, string item) =>
            new Reply<bool>(Call("unequip", ("who", who), ("item", item)), value => value.AsBool());

        /// <summary>None: it sets the rank in a skill or an ability</summary>
        public Reply SetRank(string who, string id, int rank) =>
            new Reply(Call("set_rank", ("who", who), ("id", id), ("rank", rank)));

        public Reply GrantAbility(string who, string ability) =>
            new Reply(Call("grant_ability", ("who", who), ("ability", ability)));

        public Reply RemoveAbility(string who, string ability) =>
            new Reply(Call("remove_ability", ("who", who), ("ability", ability)));

        /// <summary>All that a HUD shows</summary>
        public Reply<UnitStatus> Status(string who) =>
            new Reply<UnitStatus>(Call("status", ("who", who)), value => new UnitStatus(value));

        /// <summary>A description in that one's own numbers</summary>
        public Reply<string> Describe(string who, string kind, string id) =>
            new Reply<string>(Call("describe", ("who", who), ("kind", kind), ("id", id)), value => value.AsString());

        /// <summary>None: it fills pools and ends cooldowns</summary>
        public Reply Restore(string who) =>
            new Reply(Call("restore", ("who", who)));

        /// <summary>Ability ids</summary>
        public Reply<IReadOnlyList<string>> Abilities(string who) =>
            new Reply<IReadOnlyList<string>>(Call("abilities", ("who", who)), value => value.AsList(item_ => item_.AsString()));

        /// <summary>None: it is one use outside a battle</summary>
        public Reply UseAbility(string who, string ability, string? target = null) =>
            new Reply(Call("use_ability", ("who", who), ("ability", ability), ("target", target)));

        /// <summary>The session's clock, in seconds</summary>
        public Reply<double> Now() =>
            new Reply<double>(Call("now"), value => value.AsDouble());

        /// <summary>None: it moves the clock there, but never back, and settles what is due. A Unix time serves</summary>
        public Reply SetTime(double seconds) =>
            new Reply(Call("set_time", ("seconds", seconds)));

        public Reply AdvanceClock(double seconds) =>
            new Reply(Call("advance_clock", ("seconds", seconds)));

        /// <summary>None: it fixes the next random draws, each from 0 to 1</summary>
        public Reply ForceDraws(IEnumerable<double> draws) =>
            new Reply(Call("force_draws", ("draws", draws)));

        /// <summary>`{value, dice, bonus, stats}`. `stats`, as in `{"DEX": 15}`, and `seed` are for a call without `session`. `lvl` sets `Level`, and a stat that nothing knows gives a warning among the events</summary>
        public Reply<Roll> Roll(string formula, string? who = null, IReadOnlyDictionary<string, double>? stats = null, ulong? seed = null) =>
            new Reply<Roll>(Call("roll", ("formula", formula), ("who", who), ("stats", stats), ("seed", seed)), value => new Roll(value));

        /// <summary>`{min, max, mean, variance, exact, outcomes}`</summary>
        public Reply<Distribution> Distribution(string formula, string? who = null, IReadOnlyDictionary<string, double>? stats = null, ulong? seed = null) =>
            new Reply<Distribution>(Call("distribution", ("formula", formula), ("who", who), ("stats", stats), ("seed", seed)), value => new Distribution(value));

        /// <summary>`{seed, mode, outcome, attempts, attacker, defender, events, diagnostics}`, and with `explain` an `explanation`. The battle's events are here, inside the value</summary>
        public Reply<BattleResult> Battle(IEnumerable<Fighter> attacker, IEnumerable<Fighter> defender, string? mode = null, string? rules = null, ulong? seed = null, bool? explain = null, string? policy = null, string? attackerPolicy = null, string? defenderPolicy = null) =>
            new Reply<BattleResult>(Call("battle", ("attacker", attacker), ("defender", defender), ("mode", mode), ("rules", rules), ("seed", seed), ("explain", explain), ("policy", policy), ("attacker_policy", attackerPolicy), ("defender_policy", defenderPolicy)), value => new BattleResult(value));

        /// <summary>`{battles, win, draw, loss, ...}`, as `sim --json` prints it</summary>
        public Reply<SimReport> Simulate(IEnumerable<Fighter> attacker, IEnumerable<Fighter> defender, long battles, string? mode = null, string? rules = null, ulong? seed = null, string? policy = null, string? attackerPolicy = null, string? defenderPolicy = null) =>
            new Reply<SimReport>(Call("simulate", ("attacker", attacker), ("defender", defender), ("battles", battles), ("mode", mode), ("rules", rules), ("seed", seed), ("policy", policy), ("attacker_policy", attackerPolicy), ("defender_policy", defenderPolicy)), value => new SimReport(value));

        /// <summary>None: it starts the same in the background, under the name `simulation`</summary>
        public Reply StartSimulation(string simulation, IEnumerable<Fighter> attacker, IEnumerable<Fighter> defender, long battles, string? mode = null, string? rules = null, ulong? seed = null, long? leaseMs = null, string? policy = null, string? attackerPolicy = null, string? defenderPolicy = null) =>
            new Reply(Call("start_simulation", ("simulation", simulation), ("attacker", attacker), ("defender", defender), ("battles", battles), ("mode", mode), ("rules", rules), ("seed", seed), ("lease_ms", leaseMs), ("policy", policy), ("attacker_policy", attackerPolicy), ("defender_policy", defenderPolicy)));

        /// <summary>Starts one. `played` lists the sides whose decisions it pauses for</summary>
        public Reply<FightState> StartFight(IEnumerable<Fighter> attacker, IEnumerable<Fighter> defender, string? mode = null, string? rules = null, ulong? seed = null, IEnumerable<string>? played = null, bool? realTime = null, string? policy = null, bool? openEnded = null, bool? field = null, string? attackerPolicy = null, string? defenderPolicy = null) =>
            new Reply<FightState>(Call("start_fight", ("attacker", attacker), ("defender", defender), ("mode", mode), ("rules", rules), ("seed", seed), ("played", played), ("real_time", realTime), ("policy", policy), ("open_ended", openEnded), ("field", field), ("attacker_policy", attackerPolicy), ("defender_policy", defenderPolicy)), value => new FightState(value));

        /// <summary>Gives `{round, units, areas, effects, shown, grid, decision}`, or `null`</summary>
        public Reply<FightView?> Fight() =>
            new Reply<FightView?>(Call("fight"), value => value.AsOptional(item_ => new FightView(item_)));

        /// <summary>Answers `decision`</summary>
        public Reply<FightState> Decide(Choice choice, bool? field = null) =>
            new Reply<FightState>(Call("decide", ("choice", choice), ("field", field)), value => new FightState(value));

        /// <summary>Gives `{hit, crit, kill, damage, damage_on_hit, healing, ...}`</summary>
        public Reply<Preview> Preview(Place user, string ability, Place target) =>
            new Reply<Preview>(Call("preview", ("user", user), ("ability", ability), ("target", target)), value => new Preview(value));

        /// <summary>Brings a unit in, and gives its place</summary>
        public Reply<Place> JoinFight(string side, Fighter fighter) =>
            new Reply<Place>(Call("join_fight", ("side", side), ("fighter", fighter)), value => new Place(value));

        /// <summary>Takes one out</summary>
        public Reply<FightState> LeaveFight(Place unit, bool? field = null) =>
            new Reply<FightState>(Call("leave_fight", ("unit", unit), ("field", field)), value => new FightState(value));

        /// <summary>In real time: uses an ability</summary>
        public Reply<FightState> Cast(Place user, string ability, IEnumerable<Place>? targets = null, Point? aim = null, bool? field = null) =>
            new Reply<FightState>(Call("cast", ("user", user), ("ability", ability), ("targets", targets), ("aim", aim), ("field", field)), value => new FightState(value));

        /// <summary>In real time: uses one that the game's own physics says has hit these units</summary>
        public Reply<FightState> CastHitting(Place user, string ability, IEnumerable<Place> hit, bool? field = null) =>
            new Reply<FightState>(Call("cast_hitting", ("user", user), ("ability", ability), ("hit", hit), ("field", field)), value => new FightState(value));

        /// <summary>In real time: pays for one, and gives a projectile's number</summary>
        public Reply<long> Launch(Place user, string ability, Point? aim = null) =>
            new Reply<long>(Call("launch", ("user", user), ("ability", ability), ("aim", aim)), value => value.AsLong());

        /// <summary>In real time: ends its flight</summary>
        public Reply<FightState> Land(long projectile, IEnumerable<Place>? hit = null, Point? at = null, bool? field = null) =>
            new Reply<FightState>(Call("land", ("projectile", projectile), ("hit", hit), ("at", at), ("field", field)), value => new FightState(value));

        /// <summary>In real time: hits units with it, and lets it fly on</summary>
        public Reply<FightState> Pierce(long projectile, IEnumerable<Place> hit, bool? field = null) =>
            new Reply<FightState>(Call("pierce", ("projectile", projectile), ("hit", hit), ("field", field)), value => new FightState(value));

        /// <summary>In real time: charges an ability</summary>
        public Reply<FightState> Charge(Place user, string ability, bool? field = null) =>
            new Reply<FightState>(Call("charge", ("user", user), ("ability", ability), ("field", field)), value => new FightState(value));

        /// <summary>In real time: has a unit walk</summary>
        public Reply<FightState> MoveUnit(Place unit, Point to, bool? field = null) =>
            new Reply<FightState>(Call("move_unit", ("unit", unit), ("to", to), ("field", field)), value => new FightState(value));

        /// <summary>In real time: sets the positions `[{unit, to}]`, whatever roots a unit</summary>
        public Reply<FightState> MoveUnits(IEnumerable<UnitMove> moves, bool? field = null) =>
            new Reply<FightState>(Call("move_units", ("moves", moves), ("field", field)), value => new FightState(value));

        /// <summary>Turns a unit</summary>
        public Reply<FightState> Face(Place unit, Point toward, bool? field = null) =>
            new Reply<FightState>(Call("face", ("unit", unit), ("toward", toward), ("field", field)), value => new FightState(value));

        /// <summary>In real time: moves the fight's clock on</summary>
        public Reply<FightState> AdvanceFight(double seconds, bool? field = null) =>
            new Reply<FightState>(Call("advance_fight", ("seconds", seconds), ("field", field)), value => new FightState(value));

        /// <summary>Calls the fight off</summary>
        public Reply<FightState> StopFight() =>
            new Reply<FightState>(Call("stop_fight"), value => new FightState(value));

        /// <summary>Plays one scenario</summary>
        public Reply<Progress> StartScenario(string name, bool? playFights = null) =>
            new Reply<Progress>(Call("start_scenario", ("name", name), ("play_fights", playFights)), value => global::Skillforge.Progress.From(value));

        /// <summary>Plays a scene's eligible scenarios</summary>
        public Reply<Progress> StartScene(string scene, bool? playFights = null) =>
            new Reply<Progress>(Call("start_scene", ("scene", scene), ("play_fights", playFights)), value => global::Skillforge.Progress.From(value));

        /// <summary>Takes an option; the first is 1</summary>
        public Reply<Progress> Choose(int number, bool? playFights = null) =>
            new Reply<Progress>(Call("choose", ("number", number), ("play_fights", playFights)), value => global::Skillforge.Progress.From(value));

        /// <summary>Says that the game's own action has been carried out</summary>
        public Reply<Progress> AnswerAction(RawJson? result = null, long? number = null, bool? playFights = null) =>
            new Reply<Progress>(Call("answer_action", ("result", result), ("number", number), ("play_fights", playFights)), value => global::Skillforge.Progress.From(value));

        /// <summary>Says where the run stands, and goes on if its fight is over</summary>
        public Reply<Progress> Resume(bool? playFights = null) =>
            new Reply<Progress>(Call("resume", ("play_fights", playFights)), value => global::Skillforge.Progress.From(value));

        /// <summary>Runs one scenario action</summary>
        public Reply RunAction(string name, IReadOnlyDictionary<string, RawJson>? arguments = null) =>
            new Reply(Call("run_action", ("name", name), ("arguments", arguments)));

        /// <summary>Gives a story flag, or `null`</summary>
        public Reply<RawJson> Flag(string name) =>
            new Reply<RawJson>(Call("flag", ("name", name)), value => value);

        /// <summary>Sets one, or clears it</summary>
        public Reply SetFlag(string name, RawJson? value = null) =>
            new Reply(Call("set_flag", ("name", name), ("value", value)));

        /// <summary>The events as lines of plain text</summary>
        public Reply<IReadOnlyList<string>> Narrate(IEnumerable<Event> events, string? language = null, bool? explain = null, bool? itemize = null) =>
            new Reply<IReadOnlyList<string>>(Call("narrate", ("events", events), ("language", language), ("explain", explain), ("itemize", itemize)), value => value.AsList(item_ => item_.AsString()));

        /// <summary>The same as `[{event, depth, parts}]`, for a game that styles them</summary>
        public Reply<IReadOnlyList<Line>> NarrateStyled(IEnumerable<Event> events, string? language = null, bool? explain = null, bool? itemize = null) =>
            new Reply<IReadOnlyList<Line>>(Call("narrate_styled", ("events", events), ("language", language), ("explain", explain), ("itemize", itemize)), value => value.AsList(item_ => new Line(item_)));
    }

    public sealed partial class Context
    {
        /// <summary>The id of the unit whose formula this is</summary>
        public string Holder() =>
            Call("holder").AsString();

        /// <summary>An attribute, with buffs applied</summary>
        public double Stat(string code, string? who = null) =>
            Call("stat", ("code", code), ("who", who)).AsDouble();

        /// <summary>The health left</summary>
        public double Health(string? who = null) =>
            Call("health", ("who", who)).AsDouble();

        /// <summary>The active stacks</summary>
        public int Stacks(string buff, string? who = null) =>
            Call("stacks", ("buff", buff), ("who", who)).AsInt();

        /// <summary>A story flag, or `null`</summary>
        public RawJson Flag(string name) =>
            Call("flag", ("name", name));

        /// <summary>A number from 0 up to 1, from the game's seeded stream</summary>
        public double Random() =>
            Call("random").AsDouble();

        /// <summary>The health that it lost</summary>
        public double Damage(string who, double amount) =>
            Call("damage", ("who", who), ("amount", amount)).AsDouble();

        /// <summary>The health that it gained</summary>
        public double Heal(string who, double amount) =>
            Call("heal", ("who", who), ("amount", amount)).AsDouble();

        public void AddBuff(string who, string buff) =>
            Call("add_buff", ("who", who), ("buff", buff));

        public void RemoveBuff(string who, string buff) =>
            Call("remove_buff", ("who", who), ("buff", buff));

        /// <summary>None: it writes to the log</summary>
        public void Log(string text) =>
            Call("log", ("text", text));

        /// <summary>None: it sets a flag, or clears it</summary>
        public void SetFlag(string name, RawJson? value = null) =>
            Call("set_flag", ("name", name), ("value", value));

        /// <summary>None: it runs a scenario action once this one has returned</summary>
        public void RunAction(string name, IReadOnlyDictionary<string, RawJson>? arguments = null) =>
            Call("run_action", ("name", name), ("arguments", arguments));
    }

    /// <summary>A problem: what is wrong, where, and what to do about it.</summary>
    public partial class Diagnostic : Record
    {
        public Diagnostic() { }
        public Diagnostic(RawJson json) : base(json) { }
        public string Severity { get => Json["severity"].AsString(); set => Json["severity"] = RawJson.From(value); }
        public string Message { get => Json["message"].AsString(); set => Json["message"] = RawJson.From(value); }
        public string? Mod { get => Json["mod"].AsOptional(item_ => item_.AsString()); set => Json["mod"] = RawJson.From(value); }
        public string? File { get => Json["file"].AsOptional(item_ => item_.AsString()); set => Json["file"] = RawJson.From(value); }
        public int? Line { get => Json["line"].AsNullable(item_ => item_.AsInt()); set => Json["line"] = RawJson.From(value); }
        public int? Column { get => Json["column"].AsNullable(item_ => item_.AsInt()); set => Json["column"] = RawJson.From(value); }
        public string? Hint { get => Json["hint"].AsOptional(item_ => item_.AsString()); set => Json["hint"] = RawJson.From(value); }
        /// <summary>Why a call was refused, such as `unknown` or `cooldown`.</summary>
        public string? Code { get => Json["code"].AsOptional(item_ => item_.AsString()); set => Json["code"] = RawJson.From(value); }
        public IReadOnlyList<string>? Notes { get => Json["notes"].AsOptional(item_ => item_.AsList(item__ => item__.AsString())); set => Json["notes"] = RawJson.From(value); }
        /// <summary>The same problem in other places.</summary>
        public IReadOnlyList<Diagnostic>? Repeats { get => Json["repeats"].AsOptional(item_ => item_.AsList(item__ => new Diagnostic(item__))); set => Json["repeats"] = RawJson.From(value); }
    }

    /// <summary>The sum of one effect over the player's collection.</summary>
    public partial class CollectionTotal : Record
    {
        public CollectionTotal() { }
        public CollectionTotal(RawJson json) : base(json) { }
        /// <summary>The effect's `Key`.</summary>
        public string Key { get => Json["key"].AsString(); set => Json["key"] = RawJson.From(value); }
        /// <summary>The key as players see it.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>The sum.</summary>
        public double Value { get => Json["value"].AsDouble(); set => Json["value"] = RawJson.From(value); }
        /// <summary>Whether it is shown with `%`.</summary>
        public bool Percent { get => Json["percent"].AsBool(); set => Json["percent"] = RawJson.From(value); }
    }

    /// <summary>A unit or entity, as an event names it.</summary>
    public partial class UnitRef : Record
    {
        public UnitRef() { }
        public UnitRef(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
    }

    /// <summary>A place on the plane, in metres.</summary>
    public partial class Point : Record
    {
        public Point() { }
        public Point(RawJson json) : base(json) { }
        /// <summary>Metres from the origin, towards the defenders.</summary>
        public double X { get => Json["x"].AsDouble(); set => Json["x"] = RawJson.From(value); }
        /// <summary>Metres from the origin, across the field.</summary>
        public double Y { get => Json["y"].AsDouble(); set => Json["y"] = RawJson.From(value); }
    }

    /// <summary>One die of a roll.</summary>
    public partial class Die : Record
    {
        public Die() { }
        public Die(RawJson json) : base(json) { }
        public int Sides { get => Json["sides"].AsInt(); set => Json["sides"] = RawJson.From(value); }
        public int Value { get => Json["value"].AsInt(); set => Json["value"] = RawJson.From(value); }
        public bool Kept { get => Json["kept"].AsBool(); set => Json["kept"] = RawJson.From(value); }
        public bool? Fudge { get => Json["fudge"].AsNullable(item_ => item_.AsBool()); set => Json["fudge"] = RawJson.From(value); }
    }

    /// <summary>A stat that a formula read.</summary>
    public partial class StatRead : Record
    {
        public StatRead() { }
        public StatRead(RawJson json) : base(json) { }
        /// <summary>The word as the formula has it, such as `DEX` or `target.Level`.</summary>
        public string Stat { get => Json["stat"].AsString(); set => Json["stat"] = RawJson.From(value); }
        /// <summary>Its value, with buffs applied.</summary>
        public double Value { get => Json["value"].AsDouble(); set => Json["value"] = RawJson.From(value); }
    }

    /// <summary>A formula's result and what went into it.</summary>
    public partial class Roll : Record
    {
        public Roll() { }
        public Roll(RawJson json) : base(json) { }
        /// <summary>The result, not rounded.</summary>
        public double Value { get => Json["value"].AsDouble(); set => Json["value"] = RawJson.From(value); }
        /// <summary>Every die, in the order rolled.</summary>
        public IReadOnlyList<Die> Dice { get => Json["dice"].AsList(item_ => new Die(item_)); set => Json["dice"] = RawJson.From(value); }
        /// <summary>The sum of the terms without dice: 2 in `1d20-1d4+2`.</summary>
        public double Bonus { get => Json["bonus"].AsDouble(); set => Json["bonus"] = RawJson.From(value); }
        /// <summary>Every stat that was read, once each. In JSON, an object.</summary>
        public RawJson Stats { get => Json["stats"]; set => Json["stats"] = RawJson.From(value); }
    }

    /// <summary>One step from a roll to the attack, defence, damage or healing that it became.</summary>
    public partial class Step : Record
    {
        public Step() { }
        public Step(RawJson json) : base(json) { }
        /// <summary>What happened, such as `DR 5`.</summary>
        public string Label { get => Json["label"].AsString(); set => Json["label"] = RawJson.From(value); }
        /// <summary>The amount after it.</summary>
        public double Value { get => Json["value"].AsDouble(); set => Json["value"] = RawJson.From(value); }
    }

    /// <summary>Something that happened.</summary>
    public partial class Event : Record
    {
        public Event(RawJson json) : base(json) { }
        public string Type => Json["type"].AsString();
        /// <summary>The class for its type, or this one for a type that is newer than this file.</summary>
        public static Event From(RawJson json) => json["type"].AsString() switch
        {
            "diagnostic" => new DiagnosticEvent(json),
            "scenario_started" => new ScenarioStartedEvent(json),
            "scene_entered" => new SceneEnteredEvent(json),
            "text" => new TextEvent(json),
            "title" => new TitleEvent(json),
            "notify" => new NotifyEvent(json),
            "choice" => new ChoiceEvent(json),
            "chosen" => new ChosenEvent(json),
            "cue" => new CueEvent(json),
            "action_requested" => new ActionRequestedEvent(json),
            "expectation" => new ExpectationEvent(json),
            "run_ended" => new RunEndedEvent(json),
            "skill_granted" => new SkillGrantedEvent(json),
            "skill_removed" => new SkillRemovedEvent(json),
            "collection_changed" => new CollectionChangedEvent(json),
            "action_granted" => new ActionGrantedEvent(json),
            "action_equipped" => new ActionEquippedEvent(json),
            "party_changed" => new PartyChangedEvent(json),
            "simulated" => new SimulatedEvent(json),
            "buff_applied" => new BuffAppliedEvent(json),
            "buff_removed" => new BuffRemovedEvent(json),
            "buff_resisted" => new BuffResistedEvent(json),
            "log" => new LogEvent(json),
            "battle_started" => new BattleStartedEvent(json),
            "phase" => new PhaseEvent(json),
            "power_changed" => new PowerChangedEvent(json),
            "power_calculated" => new PowerCalculatedEvent(json),
            "suppressed" => new SuppressedEvent(json),
            "skill_lent" => new SkillLentEvent(json),
            "attempt_resolved" => new AttemptResolvedEvent(json),
            "outcome_changed" => new OutcomeChangedEvent(json),
            "retry" => new RetryEvent(json),
            "battle_ended" => new BattleEndedEvent(json),
            "round_started" => new RoundStartedEvent(json),
            "turn_started" => new TurnStartedEvent(json),
            "turn_skipped" => new TurnSkippedEvent(json),
            "moved" => new MovedEvent(json),
            "charging" => new ChargingEvent(json),
            "ability_used" => new AbilityUsedEvent(json),
            "ability_refused" => new AbilityRefusedEvent(json),
            "attack_rolled" => new AttackRolledEvent(json),
            "reacted" => new ReactedEvent(json),
            "damaged" => new DamagedEvent(json),
            "healed" => new HealedEvent(json),
            "died" => new DiedEvent(json),
            "downed" => new DownedEvent(json),
            "revived" => new RevivedEvent(json),
            "benched" => new BenchedEvent(json),
            "brought_in" => new BroughtInEvent(json),
            "resource_changed" => new ResourceChangedEvent(json),
            "equipment_changed" => new EquipmentChangedEvent(json),
            "effect_placed" => new EffectPlacedEvent(json),
            "effect_removed" => new EffectRemovedEvent(json),
            "summoned" => new SummonedEvent(json),
            "joined" => new JoinedEvent(json),
            "left" => new LeftEvent(json),
            "dismissed" => new DismissedEvent(json),
            "area_placed" => new AreaPlacedEvent(json),
            "area_triggered" => new AreaTriggeredEvent(json),
            "area_removed" => new AreaRemovedEvent(json),
            _ => new Event(json),
        };
    }

    /// <summary>A problem came up while running.</summary>
    public partial class DiagnosticEvent : Event
    {
        public DiagnosticEvent() : base(RawJson.Object(("type", "diagnostic"))) { }
        public DiagnosticEvent(RawJson json) : base(json) { }
        public string Severity { get => Json["severity"].AsString(); set => Json["severity"] = RawJson.From(value); }
        public string Message { get => Json["message"].AsString(); set => Json["message"] = RawJson.From(value); }
        public string? Mod { get => Json["mod"].AsOptional(item_ => item_.AsString()); set => Json["mod"] = RawJson.From(value); }
        public string? File { get => Json["file"].AsOptional(item_ => item_.AsString()); set => Json["file"] = RawJson.From(value); }
        public int? Line { get => Json["line"].AsNullable(item_ => item_.AsInt()); set => Json["line"] = RawJson.From(value); }
        public int? Column { get => Json["column"].AsNullable(item_ => item_.AsInt()); set => Json["column"] = RawJson.From(value); }
        public string? Hint { get => Json["hint"].AsOptional(item_ => item_.AsString()); set => Json["hint"] = RawJson.From(value); }
        /// <summary>Why a call was refused, such as `unknown` or `cooldown`.</summary>
        public string? Code { get => Json["code"].AsOptional(item_ => item_.AsString()); set => Json["code"] = RawJson.From(value); }
        public IReadOnlyList<string>? Notes { get => Json["notes"].AsOptional(item_ => item_.AsList(item__ => item__.AsString())); set => Json["notes"] = RawJson.From(value); }
        /// <summary>The same problem in other places.</summary>
        public IReadOnlyList<Diagnostic>? Repeats { get => Json["repeats"].AsOptional(item_ => item_.AsList(item__ => new Diagnostic(item__))); set => Json["repeats"] = RawJson.From(value); }
    }

    /// <summary>A scenario began to play, with the session's `seed` and the keys of its `header` that only a host knows.</summary>
    public partial class ScenarioStartedEvent : Event
    {
        public ScenarioStartedEvent() : base(RawJson.Object(("type", "scenario_started"))) { }
        public ScenarioStartedEvent(RawJson json) : base(json) { }
        public string Scenario { get => Json["scenario"].AsString(); set => Json["scenario"] = RawJson.From(value); }
        public ulong Seed { get => Json["seed"].AsULong(); set => Json["seed"] = RawJson.From(value); }
        public IReadOnlyDictionary<string, RawJson> Header { get => Json["header"].AsDictionary(item_ => item_); set => Json["header"] = RawJson.From(value); }
    }

    /// <summary>A scene was entered.</summary>
    public partial class SceneEnteredEvent : Event
    {
        public SceneEnteredEvent() : base(RawJson.Object(("type", "scene_entered"))) { }
        public SceneEnteredEvent(RawJson json) : base(json) { }
        public string Scene { get => Json["scene"].AsString(); set => Json["scene"] = RawJson.From(value); }
    }

    /// <summary>A line of `text` or `ptext`, with its other named `arguments` for the host.</summary>
    public partial class TextEvent : Event
    {
        public TextEvent() : base(RawJson.Object(("type", "text"))) { }
        public TextEvent(RawJson json) : base(json) { }
        public string Text { get => Json["text"].AsString(); set => Json["text"] = RawJson.From(value); }
        public IReadOnlyDictionary<string, RawJson> Arguments { get => Json["arguments"].AsDictionary(item_ => item_); set => Json["arguments"] = RawJson.From(value); }
    }

    /// <summary>A heading.</summary>
    public partial class TitleEvent : Event
    {
        public TitleEvent() : base(RawJson.Object(("type", "title"))) { }
        public TitleEvent(RawJson json) : base(json) { }
        public string Text { get => Json["text"].AsString(); set => Json["text"] = RawJson.From(value); }
    }

    /// <summary>A short notice.</summary>
    public partial class NotifyEvent : Event
    {
        public NotifyEvent() : base(RawJson.Object(("type", "notify"))) { }
        public NotifyEvent(RawJson json) : base(json) { }
        public string Text { get => Json["text"].AsString(); set => Json["text"] = RawJson.From(value); }
    }

    /// <summary>The run waits for one of `options`. The other named `arguments` of the `select` are for the host.</summary>
    public partial class ChoiceEvent : Event
    {
        public ChoiceEvent() : base(RawJson.Object(("type", "choice"))) { }
        public ChoiceEvent(RawJson json) : base(json) { }
        public string Prompt { get => Json["prompt"].AsString(); set => Json["prompt"] = RawJson.From(value); }
        public IReadOnlyList<string> Options { get => Json["options"].AsList(item_ => item_.AsString()); set => Json["options"] = RawJson.From(value); }
        public IReadOnlyDictionary<string, RawJson> Arguments { get => Json["arguments"].AsDictionary(item_ => item_); set => Json["arguments"] = RawJson.From(value); }
    }

    /// <summary>Option `number`, from 1, was taken.</summary>
    public partial class ChosenEvent : Event
    {
        public ChosenEvent() : base(RawJson.Object(("type", "chosen"))) { }
        public ChosenEvent(RawJson json) : base(json) { }
        public int Number { get => Json["number"].AsInt(); set => Json["number"] = RawJson.From(value); }
        public string Text { get => Json["text"].AsString(); set => Json["text"] = RawJson.From(value); }
    }

    /// <summary>A command or action for the host, with its positional `values` and named `arguments`.</summary>
    public partial class CueEvent : Event
    {
        public CueEvent() : base(RawJson.Object(("type", "cue"))) { }
        public CueEvent(RawJson json) : base(json) { }
        public string Command { get => Json["command"].AsString(); set => Json["command"] = RawJson.From(value); }
        public IReadOnlyList<string> Values { get => Json["values"].AsList(item_ => item_.AsString()); set => Json["values"] = RawJson.From(value); }
        public IReadOnlyDictionary<string, RawJson> Arguments { get => Json["arguments"].AsDictionary(item_ => item_); set => Json["arguments"] = RawJson.From(value); }
    }

    /// <summary>The run waits for the host to carry out the action `name`, which it has declared, and to answer request `number`.</summary>
    public partial class ActionRequestedEvent : Event
    {
        public ActionRequestedEvent() : base(RawJson.Object(("type", "action_requested"))) { }
        public ActionRequestedEvent(RawJson json) : base(json) { }
        public long Number { get => Json["number"].AsLong(); set => Json["number"] = RawJson.From(value); }
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        public IReadOnlyDictionary<string, RawJson> Arguments { get => Json["arguments"].AsDictionary(item_ => item_); set => Json["arguments"] = RawJson.From(value); }
    }

    /// <summary>An `expect` was checked.</summary>
    public partial class ExpectationEvent : Event
    {
        public ExpectationEvent() : base(RawJson.Object(("type", "expectation"))) { }
        public ExpectationEvent(RawJson json) : base(json) { }
        public string Condition { get => Json["condition"].AsString(); set => Json["condition"] = RawJson.From(value); }
        public bool Passed { get => Json["passed"].AsBool(); set => Json["passed"] = RawJson.From(value); }
    }

    /// <summary>Nothing is left to play.</summary>
    public partial class RunEndedEvent : Event
    {
        public RunEndedEvent() : base(RawJson.Object(("type", "run_ended"))) { }
        public RunEndedEvent(RawJson json) : base(json) { }
    }

    /// <summary>The collection, or the entity `who`, gained a skill.</summary>
    public partial class SkillGrantedEvent : Event
    {
        public SkillGrantedEvent() : base(RawJson.Object(("type", "skill_granted"))) { }
        public SkillGrantedEvent(RawJson json) : base(json) { }
        public string Skill { get => Json["skill"].AsString(); set => Json["skill"] = RawJson.From(value); }
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        public string Rarity { get => Json["rarity"].AsString(); set => Json["rarity"] = RawJson.From(value); }
        public string CardType { get => Json["card_type"].AsString(); set => Json["card_type"] = RawJson.From(value); }
        public string? Who { get => Json["who"].AsOptional(item_ => item_.AsString()); set => Json["who"] = RawJson.From(value); }
    }

    /// <summary>The collection, or the entity `who`, lost a skill.</summary>
    public partial class SkillRemovedEvent : Event
    {
        public SkillRemovedEvent() : base(RawJson.Object(("type", "skill_removed"))) { }
        public SkillRemovedEvent(RawJson json) : base(json) { }
        public string Skill { get => Json["skill"].AsString(); set => Json["skill"] = RawJson.From(value); }
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        public string? Who { get => Json["who"].AsOptional(item_ => item_.AsString()); set => Json["who"] = RawJson.From(value); }
    }

    /// <summary>The collection's totals changed.</summary>
    public partial class CollectionChangedEvent : Event
    {
        public CollectionChangedEvent() : base(RawJson.Object(("type", "collection_changed"))) { }
        public CollectionChangedEvent(RawJson json) : base(json) { }
        public int Cards { get => Json["cards"].AsInt(); set => Json["cards"] = RawJson.From(value); }
        public IReadOnlyList<CollectionTotal> Totals { get => Json["totals"].AsList(item_ => new CollectionTotal(item_)); set => Json["totals"] = RawJson.From(value); }
    }

    /// <summary>An ability entered the action pool.</summary>
    public partial class ActionGrantedEvent : Event
    {
        public ActionGrantedEvent() : base(RawJson.Object(("type", "action_granted"))) { }
        public ActionGrantedEvent(RawJson json) : base(json) { }
        public string Action { get => Json["action"].AsString(); set => Json["action"] = RawJson.From(value); }
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
    }

    /// <summary>A card from the action pool was put in a character's slot.</summary>
    public partial class ActionEquippedEvent : Event
    {
        public ActionEquippedEvent() : base(RawJson.Object(("type", "action_equipped"))) { }
        public ActionEquippedEvent(RawJson json) : base(json) { }
        public string Action { get => Json["action"].AsString(); set => Json["action"] = RawJson.From(value); }
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        public string Who { get => Json["who"].AsString(); set => Json["who"] = RawJson.From(value); }
    }

    /// <summary>The party gained or lost a member.</summary>
    public partial class PartyChangedEvent : Event
    {
        public PartyChangedEvent() : base(RawJson.Object(("type", "party_changed"))) { }
        public PartyChangedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public bool Joined { get => Json["joined"].AsBool(); set => Json["joined"] = RawJson.From(value); }
    }

    /// <summary>A batch of battles was simulated.</summary>
    public partial class SimulatedEvent : Event
    {
        public SimulatedEvent() : base(RawJson.Object(("type", "simulated"))) { }
        public SimulatedEvent(RawJson json) : base(json) { }
        public long Battles { get => Json["battles"].AsLong(); set => Json["battles"] = RawJson.From(value); }
        public double WinRate { get => Json["win_rate"].AsDouble(); set => Json["win_rate"] = RawJson.From(value); }
    }

    /// <summary>A buff gained a stack or was renewed. `stacks` is how many it has now. One that a script's `modify` made has the `op` and the `value` of its change.</summary>
    public partial class BuffAppliedEvent : Event
    {
        public BuffAppliedEvent() : base(RawJson.Object(("type", "buff_applied"))) { }
        public BuffAppliedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string Buff { get => Json["buff"].AsString(); set => Json["buff"] = RawJson.From(value); }
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        public int Stacks { get => Json["stacks"].AsInt(); set => Json["stacks"] = RawJson.From(value); }
        public string? Op { get => Json["op"].AsOptional(item_ => item_.AsString()); set => Json["op"] = RawJson.From(value); }
        public double? Value { get => Json["value"].AsNullable(item_ => item_.AsDouble()); set => Json["value"] = RawJson.From(value); }
    }

    /// <summary>A buff lost stacks. `stacks` is how many are left.</summary>
    public partial class BuffRemovedEvent : Event
    {
        public BuffRemovedEvent() : base(RawJson.Object(("type", "buff_removed"))) { }
        public BuffRemovedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string Buff { get => Json["buff"].AsString(); set => Json["buff"] = RawJson.From(value); }
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        public int Stacks { get => Json["stacks"].AsInt(); set => Json["stacks"] = RawJson.From(value); }
        public bool Expired { get => Json["expired"].AsBool(); set => Json["expired"] = RawJson.From(value); }
    }

    /// <summary>A buff was kept off by a protection, or by a bigger barrier.</summary>
    public partial class BuffResistedEvent : Event
    {
        public BuffResistedEvent() : base(RawJson.Object(("type", "buff_resisted"))) { }
        public BuffResistedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string Buff { get => Json["buff"].AsString(); set => Json["buff"] = RawJson.From(value); }
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
    }

    /// <summary>A script wrote a line.</summary>
    public partial class LogEvent : Event
    {
        public LogEvent() : base(RawJson.Object(("type", "log"))) { }
        public LogEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public string Text { get => Json["text"].AsString(); set => Json["text"] = RawJson.From(value); }
    }

    /// <summary>A battle began. `seed` replays it, together with its teams and with what it `also_needs`: `state`, for units, cards or flags that a session brought in, and `decisions`, for those that the host makes.</summary>
    public partial class BattleStartedEvent : Event
    {
        public BattleStartedEvent() : base(RawJson.Object(("type", "battle_started"))) { }
        public BattleStartedEvent(RawJson json) : base(json) { }
        public string Mode { get => Json["mode"].AsString(); set => Json["mode"] = RawJson.From(value); }
        public ulong Seed { get => Json["seed"].AsULong(); set => Json["seed"] = RawJson.From(value); }
        public IReadOnlyList<string> AlsoNeeds { get => Json["also_needs"].AsList(item_ => item_.AsString()); set => Json["also_needs"] = RawJson.From(value); }
        public IReadOnlyList<UnitRef> Attackers { get => Json["attackers"].AsList(item_ => new UnitRef(item_)); set => Json["attackers"] = RawJson.From(value); }
        public IReadOnlyList<UnitRef> Defenders { get => Json["defenders"].AsList(item_ => new UnitRef(item_)); set => Json["defenders"] = RawJson.From(value); }
    }

    /// <summary>Phase `number`, from 1 to 4, began.</summary>
    public partial class PhaseEvent : Event
    {
        public PhaseEvent() : base(RawJson.Object(("type", "phase"))) { }
        public PhaseEvent(RawJson json) : base(json) { }
        public int Number { get => Json["number"].AsInt(); set => Json["number"] = RawJson.From(value); }
        public int Attempt { get => Json["attempt"].AsInt(); set => Json["attempt"] = RawJson.From(value); }
    }

    /// <summary>A skill or buff changed what goes into the power of `target`.</summary>
    public partial class PowerChangedEvent : Event
    {
        public PowerChangedEvent() : base(RawJson.Object(("type", "power_changed"))) { }
        public PowerChangedEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public UnitRef Target { get => new UnitRef(Json["target"]); set => Json["target"] = RawJson.From(value); }
        public string Change { get => Json["change"].AsString(); set => Json["change"] = RawJson.From(value); }
        public double Value { get => Json["value"].AsDouble(); set => Json["value"] = RawJson.From(value); }
    }

    /// <summary>A unit's power was worked out from its `base`.</summary>
    public partial class PowerCalculatedEvent : Event
    {
        public PowerCalculatedEvent() : base(RawJson.Object(("type", "power_calculated"))) { }
        public PowerCalculatedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public double Base { get => Json["base"].AsDouble(); set => Json["base"] = RawJson.From(value); }
        public double Variance { get => Json["variance"].AsDouble(); set => Json["variance"] = RawJson.From(value); }
        public double Power { get => Json["power"].AsDouble(); set => Json["power"] = RawJson.From(value); }
    }

    /// <summary>A skill id was silenced on one side.</summary>
    public partial class SuppressedEvent : Event
    {
        public SuppressedEvent() : base(RawJson.Object(("type", "suppressed"))) { }
        public SuppressedEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public string TargetSide { get => Json["target_side"].AsString(); set => Json["target_side"] = RawJson.From(value); }
        public string TargetSkill { get => Json["target_skill"].AsString(); set => Json["target_skill"] = RawJson.From(value); }
        public string TargetName { get => Json["target_name"].AsString(); set => Json["target_name"] = RawJson.From(value); }
    }

    /// <summary>A unit gained a skill for the rest of the attempt.</summary>
    public partial class SkillLentEvent : Event
    {
        public SkillLentEvent() : base(RawJson.Object(("type", "skill_lent"))) { }
        public SkillLentEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public UnitRef Target { get => new UnitRef(Json["target"]); set => Json["target"] = RawJson.From(value); }
        public string TargetSkill { get => Json["target_skill"].AsString(); set => Json["target_skill"] = RawJson.From(value); }
        public string TargetName { get => Json["target_name"].AsString(); set => Json["target_name"] = RawJson.From(value); }
    }

    /// <summary>An attempt came to its `outcome` for the attacker, before the end phase has its say.</summary>
    public partial class AttemptResolvedEvent : Event
    {
        public AttemptResolvedEvent() : base(RawJson.Object(("type", "attempt_resolved"))) { }
        public AttemptResolvedEvent(RawJson json) : base(json) { }
        public int Attempt { get => Json["attempt"].AsInt(); set => Json["attempt"] = RawJson.From(value); }
        public string Outcome { get => Json["outcome"].AsString(); set => Json["outcome"] = RawJson.From(value); }
        public double AttackerTotal { get => Json["attacker_total"].AsDouble(); set => Json["attacker_total"] = RawJson.From(value); }
        public double DefenderTotal { get => Json["defender_total"].AsDouble(); set => Json["defender_total"] = RawJson.From(value); }
    }

    /// <summary>The end phase decided the attacker's `outcome`.</summary>
    public partial class OutcomeChangedEvent : Event
    {
        public OutcomeChangedEvent() : base(RawJson.Object(("type", "outcome_changed"))) { }
        public OutcomeChangedEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public string Outcome { get => Json["outcome"].AsString(); set => Json["outcome"] = RawJson.From(value); }
    }

    /// <summary>The battle was rewound, and `attempt` begins.</summary>
    public partial class RetryEvent : Event
    {
        public RetryEvent() : base(RawJson.Object(("type", "retry"))) { }
        public RetryEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public int Attempt { get => Json["attempt"].AsInt(); set => Json["attempt"] = RawJson.From(value); }
    }

    /// <summary>The battle is over, with the attacker's `outcome`.</summary>
    public partial class BattleEndedEvent : Event
    {
        public BattleEndedEvent() : base(RawJson.Object(("type", "battle_ended"))) { }
        public BattleEndedEvent(RawJson json) : base(json) { }
        public string Outcome { get => Json["outcome"].AsString(); set => Json["outcome"] = RawJson.From(value); }
        public int Attempts { get => Json["attempts"].AsInt(); set => Json["attempts"] = RawJson.From(value); }
        public double AttackerTotal { get => Json["attacker_total"].AsDouble(); set => Json["attacker_total"] = RawJson.From(value); }
        public double DefenderTotal { get => Json["defender_total"].AsDouble(); set => Json["defender_total"] = RawJson.From(value); }
    }

    /// <summary>A round of an encounter began.</summary>
    public partial class RoundStartedEvent : Event
    {
        public RoundStartedEvent() : base(RawJson.Object(("type", "round_started"))) { }
        public RoundStartedEvent(RawJson json) : base(json) { }
        public int Round { get => Json["round"].AsInt(); set => Json["round"] = RawJson.From(value); }
    }

    /// <summary>A unit's turn began.</summary>
    public partial class TurnStartedEvent : Event
    {
        public TurnStartedEvent() : base(RawJson.Object(("type", "turn_started"))) { }
        public TurnStartedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
    }

    /// <summary>A unit could not act, or chose not to.</summary>
    public partial class TurnSkippedEvent : Event
    {
        public TurnSkippedEvent() : base(RawJson.Object(("type", "turn_skipped"))) { }
        public TurnSkippedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string Reason { get => Json["reason"].AsString(); set => Json["reason"] = RawJson.From(value); }
    }

    /// <summary>A unit was placed, moved or pushed.</summary>
    public partial class MovedEvent : Event
    {
        public MovedEvent() : base(RawJson.Object(("type", "moved"))) { }
        public MovedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public Point? FromValue { get => Json["from"].AsOptional(item_ => new Point(item_)); set => Json["from"] = RawJson.From(value); }
        public Point To { get => new Point(Json["to"]); set => Json["to"] = RawJson.From(value); }
    }

    /// <summary>A unit began to charge an ability.</summary>
    public partial class ChargingEvent : Event
    {
        public ChargingEvent() : base(RawJson.Object(("type", "charging"))) { }
        public ChargingEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
    }

    /// <summary>An ability was paid for and aimed.</summary>
    public partial class AbilityUsedEvent : Event
    {
        public AbilityUsedEvent() : base(RawJson.Object(("type", "ability_used"))) { }
        public AbilityUsedEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public IReadOnlyList<UnitRef> Targets { get => Json["targets"].AsList(item_ => new UnitRef(item_)); set => Json["targets"] = RawJson.From(value); }
        public Point? Aim { get => Json["aim"].AsOptional(item_ => new Point(item_)); set => Json["aim"] = RawJson.From(value); }
        public IReadOnlyList<string> VisualEffects { get => Json["visual_effects"].AsList(item_ => item_.AsString()); set => Json["visual_effects"] = RawJson.From(value); }
    }

    /// <summary>An ability could not be used, and cost nothing.</summary>
    public partial class AbilityRefusedEvent : Event
    {
        public AbilityRefusedEvent() : base(RawJson.Object(("type", "ability_refused"))) { }
        public AbilityRefusedEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public string Reason { get => Json["reason"].AsString(); set => Json["reason"] = RawJson.From(value); }
    }

    /// <summary>An attack was rolled. `result` is `hit`, `miss`, `crit`, `fumble` or `saved`. The steps show how each number came about. `rolls` is empty if it is checked again after a reaction, and if a rulebook decided, which leaves both numbers 0.</summary>
    public partial class AttackRolledEvent : Event
    {
        public AttackRolledEvent() : base(RawJson.Object(("type", "attack_rolled"))) { }
        public AttackRolledEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public UnitRef Target { get => new UnitRef(Json["target"]); set => Json["target"] = RawJson.From(value); }
        public double Attack { get => Json["attack"].AsDouble(); set => Json["attack"] = RawJson.From(value); }
        public double Defence { get => Json["defence"].AsDouble(); set => Json["defence"] = RawJson.From(value); }
        public string Result { get => Json["result"].AsString(); set => Json["result"] = RawJson.From(value); }
        public IReadOnlyList<Roll> Rolls { get => Json["rolls"].AsList(item_ => new Roll(item_)); set => Json["rolls"] = RawJson.From(value); }
        public IReadOnlyList<Step> AttackSteps { get => Json["attack_steps"].AsList(item_ => new Step(item_)); set => Json["attack_steps"] = RawJson.From(value); }
        public IReadOnlyList<Step> DefenceSteps { get => Json["defence_steps"].AsList(item_ => new Step(item_)); set => Json["defence_steps"] = RawJson.From(value); }
    }

    /// <summary>A unit answered an attack by `attacker`, which it `blocked`, `intercepted` or neither.</summary>
    public partial class ReactedEvent : Event
    {
        public ReactedEvent() : base(RawJson.Object(("type", "reacted"))) { }
        public ReactedEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public UnitRef Attacker { get => new UnitRef(Json["attacker"]); set => Json["attacker"] = RawJson.From(value); }
        public bool Blocked { get => Json["blocked"].AsBool(); set => Json["blocked"] = RawJson.From(value); }
        public bool Intercepted { get => Json["intercepted"].AsBool(); set => Json["intercepted"] = RawJson.From(value); }
    }

    /// <summary>`target` lost `amount` health, after a barrier `absorbed` some. `steps` shows how the number came about.</summary>
    public partial class DamagedEvent : Event
    {
        public DamagedEvent() : base(RawJson.Object(("type", "damaged"))) { }
        public DamagedEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public UnitRef Target { get => new UnitRef(Json["target"]); set => Json["target"] = RawJson.From(value); }
        public double Amount { get => Json["amount"].AsDouble(); set => Json["amount"] = RawJson.From(value); }
        public double Absorbed { get => Json["absorbed"].AsDouble(); set => Json["absorbed"] = RawJson.From(value); }
        public string? DamageType { get => Json["damage_type"].AsOptional(item_ => item_.AsString()); set => Json["damage_type"] = RawJson.From(value); }
        public bool Crit { get => Json["crit"].AsBool(); set => Json["crit"] = RawJson.From(value); }
        public double Health { get => Json["health"].AsDouble(); set => Json["health"] = RawJson.From(value); }
        public IReadOnlyList<Step> Steps { get => Json["steps"].AsList(item_ => new Step(item_)); set => Json["steps"] = RawJson.From(value); }
    }

    /// <summary>`target` regained `amount` health.</summary>
    public partial class HealedEvent : Event
    {
        public HealedEvent() : base(RawJson.Object(("type", "healed"))) { }
        public HealedEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public UnitRef Target { get => new UnitRef(Json["target"]); set => Json["target"] = RawJson.From(value); }
        public double Amount { get => Json["amount"].AsDouble(); set => Json["amount"] = RawJson.From(value); }
        public double Health { get => Json["health"].AsDouble(); set => Json["health"] = RawJson.From(value); }
        public IReadOnlyList<Step> Steps { get => Json["steps"].AsList(item_ => new Step(item_)); set => Json["steps"] = RawJson.From(value); }
    }

    /// <summary>A unit fell.</summary>
    public partial class DiedEvent : Event
    {
        public DiedEvent() : base(RawJson.Object(("type", "died"))) { }
        public DiedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
    }

    /// <summary>A unit has no health left, and stays in the fight.</summary>
    public partial class DownedEvent : Event
    {
        public DownedEvent() : base(RawJson.Object(("type", "downed"))) { }
        public DownedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
    }

    /// <summary>`target` had fallen or was down, and stands again with so much `health`.</summary>
    public partial class RevivedEvent : Event
    {
        public RevivedEvent() : base(RawJson.Object(("type", "revived"))) { }
        public RevivedEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public UnitRef Target { get => new UnitRef(Json["target"]); set => Json["target"] = RawJson.From(value); }
        public double Health { get => Json["health"].AsDouble(); set => Json["health"] = RawJson.From(value); }
    }

    /// <summary>A unit left the field for the bench.</summary>
    public partial class BenchedEvent : Event
    {
        public BenchedEvent() : base(RawJson.Object(("type", "benched"))) { }
        public BenchedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
    }

    /// <summary>A unit came from the bench onto the field.</summary>
    public partial class BroughtInEvent : Event
    {
        public BroughtInEvent() : base(RawJson.Object(("type", "brought_in"))) { }
        public BroughtInEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
    }

    /// <summary>A unit's `resource`, called `name`, changed `by` so much to `amount`. Paying a cost and a refill are no events.</summary>
    public partial class ResourceChangedEvent : Event
    {
        public ResourceChangedEvent() : base(RawJson.Object(("type", "resource_changed"))) { }
        public ResourceChangedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string Resource { get => Json["resource"].AsString(); set => Json["resource"] = RawJson.From(value); }
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        public double By { get => Json["by"].AsDouble(); set => Json["by"] = RawJson.From(value); }
        public double Amount { get => Json["amount"].AsDouble(); set => Json["amount"] = RawJson.From(value); }
    }

    /// <summary>A unit put an item on, or took it off.</summary>
    public partial class EquipmentChangedEvent : Event
    {
        public EquipmentChangedEvent() : base(RawJson.Object(("type", "equipment_changed"))) { }
        public EquipmentChangedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string Item { get => Json["item"].AsString(); set => Json["item"] = RawJson.From(value); }
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        public bool Equipped { get => Json["equipped"].AsBool(); set => Json["equipped"] = RawJson.From(value); }
    }

    /// <summary>A buff now covers one `side`, or without one the field, with so many `stacks`.</summary>
    public partial class EffectPlacedEvent : Event
    {
        public EffectPlacedEvent() : base(RawJson.Object(("type", "effect_placed"))) { }
        public EffectPlacedEvent(RawJson json) : base(json) { }
        public string Buff { get => Json["buff"].AsString(); set => Json["buff"] = RawJson.From(value); }
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int Stacks { get => Json["stacks"].AsInt(); set => Json["stacks"] = RawJson.From(value); }
    }

    /// <summary>It no longer does.</summary>
    public partial class EffectRemovedEvent : Event
    {
        public EffectRemovedEvent() : base(RawJson.Object(("type", "effect_removed"))) { }
        public EffectRemovedEvent(RawJson json) : base(json) { }
        public string Buff { get => Json["buff"].AsString(); set => Json["buff"] = RawJson.From(value); }
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public bool Expired { get => Json["expired"].AsBool(); set => Json["expired"] = RawJson.From(value); }
    }

    /// <summary>`target` joined the fight, as a summon or a `decoy`.</summary>
    public partial class SummonedEvent : Event
    {
        public SummonedEvent() : base(RawJson.Object(("type", "summoned"))) { }
        public SummonedEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public UnitRef Target { get => new UnitRef(Json["target"]); set => Json["target"] = RawJson.From(value); }
        public bool Decoy { get => Json["decoy"].AsBool(); set => Json["decoy"] = RawJson.From(value); }
        public double Health { get => Json["health"].AsDouble(); set => Json["health"] = RawJson.From(value); }
    }

    /// <summary>The host brought a unit into the fight.</summary>
    public partial class JoinedEvent : Event
    {
        public JoinedEvent() : base(RawJson.Object(("type", "joined"))) { }
        public JoinedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public double Health { get => Json["health"].AsDouble(); set => Json["health"] = RawJson.From(value); }
    }

    /// <summary>The host took a unit out of it.</summary>
    public partial class LeftEvent : Event
    {
        public LeftEvent() : base(RawJson.Object(("type", "left"))) { }
        public LeftEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
    }

    /// <summary>A summon's time ran out.</summary>
    public partial class DismissedEvent : Event
    {
        public DismissedEvent() : base(RawJson.Object(("type", "dismissed"))) { }
        public DismissedEvent(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
    }

    /// <summary>A lasting area, a trap or a piece of trail appeared, under the number `area`.</summary>
    public partial class AreaPlacedEvent : Event
    {
        public AreaPlacedEvent() : base(RawJson.Object(("type", "area_placed"))) { }
        public AreaPlacedEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public long Area { get => Json["area"].AsLong(); set => Json["area"] = RawJson.From(value); }
        public string Shape { get => Json["shape"].AsString(); set => Json["shape"] = RawJson.From(value); }
        public Point? At { get => Json["at"].AsOptional(item_ => new Point(item_)); set => Json["at"] = RawJson.From(value); }
        public Point? Toward { get => Json["toward"].AsOptional(item_ => new Point(item_)); set => Json["toward"] = RawJson.From(value); }
        public double Radius { get => Json["radius"].AsDouble(); set => Json["radius"] = RawJson.From(value); }
    }

    /// <summary>An area caught `target`.</summary>
    public partial class AreaTriggeredEvent : Event
    {
        public AreaTriggeredEvent() : base(RawJson.Object(("type", "area_triggered"))) { }
        public AreaTriggeredEvent(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        public long Area { get => Json["area"].AsLong(); set => Json["area"] = RawJson.From(value); }
        public UnitRef Target { get => new UnitRef(Json["target"]); set => Json["target"] = RawJson.From(value); }
    }

    /// <summary>An area is gone.</summary>
    public partial class AreaRemovedEvent : Event
    {
        public AreaRemovedEvent() : base(RawJson.Object(("type", "area_removed"))) { }
        public AreaRemovedEvent(RawJson json) : base(json) { }
        public long Area { get => Json["area"].AsLong(); set => Json["area"] = RawJson.From(value); }
    }

    /// <summary>A method that the engine answers.</summary>
    public partial class MethodInfo : Record
    {
        public MethodInfo() { }
        public MethodInfo(RawJson json) : base(json) { }
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>With `?` after those that may be left out. Unknown for a method that the host has added.</summary>
        public IReadOnlyList<string>? Params { get => Json["params"].AsOptional(item_ => item_.AsList(item__ => item__.AsString())); set => Json["params"] = RawJson.From(value); }
    }

    /// <summary>What kept a mod out. If several things did, this is the first.</summary>
    public partial class WhyOff : Record
    {
        public WhyOff() { }
        public WhyOff(RawJson json) : base(json) { }
        /// <summary>The sort of cause.</summary>
        public string Reason { get => Json["reason"].AsString(); set => Json["reason"] = RawJson.From(value); }
        /// <summary>The other mods that this is about.</summary>
        public IReadOnlyList<string> Mods { get => Json["mods"].AsList(item_ => item_.AsString()); set => Json["mods"] = RawJson.From(value); }
        /// <summary>The same in English.</summary>
        public string Message { get => Json["message"].AsString(); set => Json["message"] = RawJson.From(value); }
    }

    /// <summary>A mod that was found, whether or not it loaded.</summary>
    public partial class ModInfo : Record
    {
        public ModInfo() { }
        public ModInfo(RawJson json) : base(json) { }
        /// <summary>The name that other mods use for it.</summary>
        public string Id { get => Json["id"].AsString(); set => Json["id"] = RawJson.From(value); }
        /// <summary>The version in its manifest.</summary>
        public string? Version { get => Json["version"].AsOptional(item_ => item_.AsString()); set => Json["version"] = RawJson.From(value); }
        /// <summary>False if a dependency, a conflict or the host kept it out.</summary>
        public bool Enabled { get => Json["enabled"].AsBool(); set => Json["enabled"] = RawJson.From(value); }
        /// <summary>Whether it is part of the game itself.</summary>
        public bool Base { get => Json["base"].AsBool(); set => Json["base"] = RawJson.From(value); }
        /// <summary>Whether it is made of the files that lie loose in a mods directory.</summary>
        public bool Loose { get => Json["loose"].AsBool(); set => Json["loose"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>Who made it.</summary>
        public string? Author { get => Json["author"].AsOptional(item_ => item_.AsString()); set => Json["author"] = RawJson.From(value); }
        /// <summary>What it is.</summary>
        public string? Description { get => Json["description"].AsOptional(item_ => item_.AsString()); set => Json["description"] = RawJson.From(value); }
        /// <summary>Its dependencies, as written.</summary>
        public IReadOnlyList<string> Depends { get => Json["depends"].AsList(item_ => item_.AsString()); set => Json["depends"] = RawJson.From(value); }
        /// <summary>Its folder or zip.</summary>
        public string Path { get => Json["path"].AsString(); set => Json["path"] = RawJson.From(value); }
        /// <summary>The path in it of the picture that `Engine::mod_picture` gives.</summary>
        public string? Picture { get => Json["picture"].AsOptional(item_ => item_.AsString()); set => Json["picture"] = RawJson.From(value); }
        /// <summary>Why it is not enabled.</summary>
        public WhyOff? WhyOff { get => Json["why_off"].AsOptional(item_ => new WhyOff(item_)); set => Json["why_off"] = RawJson.From(value); }
    }

    /// <summary>A scenario that can be played.</summary>
    public partial class ScenarioInfo : Record
    {
        public ScenarioInfo() { }
        public ScenarioInfo(RawJson json) : base(json) { }
        /// <summary>What `Game::start_scenario` takes: its file's name, or `mod/name` where that alone means another mod's.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>Its file.</summary>
        public string File { get => Json["file"].AsString(); set => Json["file"] = RawJson.From(value); }
        /// <summary>The scene in its header.</summary>
        public string? Scene { get => Json["scene"].AsOptional(item_ => item_.AsString()); set => Json["scene"] = RawJson.From(value); }
        /// <summary>The seed in its header, for `Session::new`.</summary>
        public ulong? Seed { get => Json["seed"].AsNullable(item_ => item_.AsULong()); set => Json["seed"] = RawJson.From(value); }
    }

    /// <summary>One step in the history of a definition.</summary>
    public partial class Change : Record
    {
        public Change() { }
        public Change(RawJson json) : base(json) { }
        /// <summary>What happened.</summary>
        public string Action { get => Json["action"].AsString(); set => Json["action"] = RawJson.From(value); }
        /// <summary>The mod that did it.</summary>
        public string Mod { get => Json["mod"].AsString(); set => Json["mod"] = RawJson.From(value); }
        /// <summary>The file that did it.</summary>
        public string File { get => Json["file"].AsString(); set => Json["file"] = RawJson.From(value); }
        /// <summary>The line, from 1.</summary>
        public int Line { get => Json["line"].AsInt(); set => Json["line"] = RawJson.From(value); }
        /// <summary>The keys that a patch changed.</summary>
        public IReadOnlyList<string>? Keys { get => Json["keys"].AsOptional(item_ => item_.AsList(item__ => item__.AsString())); set => Json["keys"] = RawJson.From(value); }
    }

    /// <summary>One definition or scenario that is tied to another.</summary>
    public partial class Usage : Record
    {
        public Usage() { }
        public Usage(RawJson json) : base(json) { }
        /// <summary>Its kind, or `scenario`.</summary>
        public string Kind { get => Json["kind"].AsString(); set => Json["kind"] = RawJson.From(value); }
        /// <summary>Its id.</summary>
        public string Id { get => Json["id"].AsString(); set => Json["id"] = RawJson.From(value); }
        /// <summary>Its file.</summary>
        public string File { get => Json["file"].AsString(); set => Json["file"] = RawJson.From(value); }
        /// <summary>The line, from 1.</summary>
        public int Line { get => Json["line"].AsInt(); set => Json["line"] = RawJson.From(value); }
        /// <summary>Between a character and an ability: `character`, `class`, `race`, `perk`, `item`, `skill` or `everyone`.</summary>
        public string? Through { get => Json["through"].AsOptional(item_ => item_.AsString()); set => Json["through"] = RawJson.From(value); }
    }

    /// <summary>One definition in full.</summary>
    public partial class Definition : Record
    {
        public Definition() { }
        public Definition(RawJson json) : base(json) { }
        /// <summary>Its kind's own name.</summary>
        public string Kind { get => Json["kind"].AsString(); set => Json["kind"] = RawJson.From(value); }
        /// <summary>Every key with its final value. `Name` and `Description` are as players see them.</summary>
        public RawJson DefinitionValue { get => Json["definition"]; set => Json["definition"] = RawJson.From(value); }
        /// <summary>Each mod, file and line that made it what it is, in order.</summary>
        public IReadOnlyList<Change> History { get => Json["history"].AsList(item_ => new Change(item_)); set => Json["history"] = RawJson.From(value); }
        /// <summary>The definitions and scenarios that name it. For an ability, also the characters that have it through those.</summary>
        public IReadOnlyList<Usage> UsedBy { get => Json["used_by"].AsList(item_ => new Usage(item_)); set => Json["used_by"] = RawJson.From(value); }
        /// <summary>For a character: each ability that it can use, and what gives it.</summary>
        public IReadOnlyList<Usage>? Abilities { get => Json["abilities"].AsOptional(item_ => item_.AsList(item__ => new Usage(item__))); set => Json["abilities"] = RawJson.From(value); }
    }

    /// <summary>A picture's file.</summary>
    public partial class PictureData : Record
    {
        public PictureData() { }
        public PictureData(RawJson json) : base(json) { }
        /// <summary>The mod that has it.</summary>
        public string Mod { get => Json["mod"].AsString(); set => Json["mod"] = RawJson.From(value); }
        /// <summary>Its path in that mod.</summary>
        public string Path { get => Json["path"].AsString(); set => Json["path"] = RawJson.From(value); }
        /// <summary>Such as `image/png`.</summary>
        public string MediaType { get => Json["media_type"].AsString(); set => Json["media_type"] = RawJson.From(value); }
        /// <summary>Its bytes.</summary>
        public string Base64 { get => Json["base64"].AsString(); set => Json["base64"] = RawJson.From(value); }
    }

    /// <summary>What came of a change to the files.</summary>
    public partial class Reload : Record
    {
        public Reload() { }
        public Reload(RawJson json) : base(json) { }
        /// <summary>False if the change brought a new error, so that the last good content stays.</summary>
        public bool Applied { get => Json["applied"].AsBool(); set => Json["applied"] = RawJson.From(value); }
        /// <summary>The problems that the content in use until now did not have.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get => Json["diagnostics"].AsList(item_ => new Diagnostic(item_)); set => Json["diagnostics"] = RawJson.From(value); }
    }

    /// <summary>A session that has been opened.</summary>
    public partial class SessionInfo : Record
    {
        public SessionInfo() { }
        public SessionInfo(RawJson json) : base(json) { }
        public string Session { get => Json["session"].AsString(); set => Json["session"] = RawJson.From(value); }
        public ulong Seed { get => Json["seed"].AsULong(); set => Json["seed"] = RawJson.From(value); }
    }

    /// <summary>One modifier that goes into an attribute's value.</summary>
    public partial class Contribution : Record
    {
        public Contribution() { }
        public Contribution(RawJson json) : base(json) { }
        /// <summary>The buff. A definition's own `Modifiers` appear as, for example, `skill:iron_skin`.</summary>
        public string Buff { get => Json["buff"].AsString(); set => Json["buff"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>How it changes the value. What a derivation works out is added.</summary>
        public string Op { get => Json["op"].AsString(); set => Json["op"] = RawJson.From(value); }
        /// <summary>The amount of one stack.</summary>
        public double Value { get => Json["value"].AsDouble(); set => Json["value"] = RawJson.From(value); }
        /// <summary>The attribute that a derivation read.</summary>
        public string? DerivedFrom { get => Json["derived_from"].AsOptional(item_ => item_.AsString()); set => Json["derived_from"] = RawJson.From(value); }
        /// <summary>The entity that propagated it.</summary>
        public string? Source { get => Json["source"].AsOptional(item_ => item_.AsString()); set => Json["source"] = RawJson.From(value); }
        /// <summary>The mod that defines it.</summary>
        public string Mod { get => Json["mod"].AsString(); set => Json["mod"] = RawJson.From(value); }
        /// <summary>The file that defines it.</summary>
        public string File { get => Json["file"].AsString(); set => Json["file"] = RawJson.From(value); }
    }

    /// <summary>A unit's health, mana or energy, or its uses of an ability.</summary>
    public partial class PoolView : Record
    {
        public PoolView() { }
        public PoolView(RawJson json) : base(json) { }
        /// <summary>What is left.</summary>
        public double Current { get => Json["current"].AsDouble(); set => Json["current"] = RawJson.From(value); }
        /// <summary>The most that it can have.</summary>
        public double Max { get => Json["max"].AsDouble(); set => Json["max"] = RawJson.From(value); }
    }

    /// <summary>One resource of a `UnitView`.</summary>
    public partial class ResourceView : Record
    {
        public ResourceView() { }
        public ResourceView(RawJson json) : base(json) { }
        /// <summary>Its id.</summary>
        public string Resource { get => Json["resource"].AsString(); set => Json["resource"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>What is left.</summary>
        public double Current { get => Json["current"].AsDouble(); set => Json["current"] = RawJson.From(value); }
        /// <summary>The most that the unit can have.</summary>
        public double Max { get => Json["max"].AsDouble(); set => Json["max"] = RawJson.From(value); }
    }

    /// <summary>Something that a script shows of a unit or of the fight.</summary>
    public partial class Shown : Record
    {
        public Shown() { }
        public Shown(RawJson json) : base(json) { }
        /// <summary>What scripts know it by.</summary>
        public string Label { get => Json["label"].AsString(); set => Json["label"] = RawJson.From(value); }
        /// <summary>What players see of that.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>A text, a number, a boolean, or a list of those.</summary>
        public RawJson Value { get => Json["value"]; set => Json["value"] = RawJson.From(value); }
        /// <summary>The value in words.</summary>
        public string Text { get => Json["text"].AsString(); set => Json["text"] = RawJson.From(value); }
    }

    /// <summary>Something that runs out. In a fight with turns, each turn counts as a round's seconds.</summary>
    public partial class Timer : Record
    {
        public Timer() { }
        public Timer(RawJson json) : base(json) { }
        /// <summary>What is left of it.</summary>
        public double SecondsLeft { get => Json["seconds_left"].AsDouble(); set => Json["seconds_left"] = RawJson.From(value); }
        /// <summary>What it had when it began, or was last renewed.</summary>
        public double Seconds { get => Json["seconds"].AsDouble(); set => Json["seconds"] = RawJson.From(value); }
        /// <summary>In a fight with turns: the same in turns, the one under way included.</summary>
        public int? TurnsLeft { get => Json["turns_left"].AsNullable(item_ => item_.AsInt()); set => Json["turns_left"] = RawJson.From(value); }
        /// <summary>Likewise.</summary>
        public int? Turns { get => Json["turns"].AsNullable(item_ => item_.AsInt()); set => Json["turns"] = RawJson.From(value); }
    }

    /// <summary>One buff of a `UnitView`.</summary>
    public partial class BuffView : Record
    {
        public BuffView() { }
        public BuffView(RawJson json) : base(json) { }
        /// <summary>Its id.</summary>
        public string Buff { get => Json["buff"].AsString(); set => Json["buff"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>Its active stacks.</summary>
        public int Stacks { get => Json["stacks"].AsInt(); set => Json["stacks"] = RawJson.From(value); }
        /// <summary>Until the last of them goes, unless it stays.</summary>
        public Timer? Timer { get => Json["timer"].AsOptional(item_ => new Timer(item_)); set => Json["timer"] = RawJson.From(value); }
    }

    /// <summary>An ability that cannot be used again yet.</summary>
    public partial class CooldownView : Record
    {
        public CooldownView() { }
        public CooldownView(RawJson json) : base(json) { }
        /// <summary>Its id.</summary>
        public string Ability { get => Json["ability"].AsString(); set => Json["ability"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>What is left of it.</summary>
        public double SecondsLeft { get => Json["seconds_left"].AsDouble(); set => Json["seconds_left"] = RawJson.From(value); }
        /// <summary>What it had when it began, or was last renewed.</summary>
        public double Seconds { get => Json["seconds"].AsDouble(); set => Json["seconds"] = RawJson.From(value); }
        /// <summary>In a fight with turns: the same in turns, the one under way included.</summary>
        public int? TurnsLeft { get => Json["turns_left"].AsNullable(item_ => item_.AsInt()); set => Json["turns_left"] = RawJson.From(value); }
        /// <summary>Likewise.</summary>
        public int? Turns { get => Json["turns"].AsNullable(item_ => item_.AsInt()); set => Json["turns"] = RawJson.From(value); }
    }

    /// <summary>What an option takes of one resource.</summary>
    public partial class CostView : Record
    {
        public CostView() { }
        public CostView(RawJson json) : base(json) { }
        /// <summary>The resource's id.</summary>
        public string Resource { get => Json["resource"].AsString(); set => Json["resource"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>How much.</summary>
        public double Amount { get => Json["amount"].AsDouble(); set => Json["amount"] = RawJson.From(value); }
    }

    /// <summary>One ability of a `UnitStatus`.</summary>
    public partial class AbilityStatus : Record
    {
        public AbilityStatus() { }
        public AbilityStatus(RawJson json) : base(json) { }
        /// <summary>Its id.</summary>
        public string Ability { get => Json["ability"].AsString(); set => Json["ability"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>The unit's rank in it.</summary>
        public int Rank { get => Json["rank"].AsInt(); set => Json["rank"] = RawJson.From(value); }
        /// <summary>Its cooldown, while that runs.</summary>
        public Timer? Cooldown { get => Json["cooldown"].AsOptional(item_ => new Timer(item_)); set => Json["cooldown"] = RawJson.From(value); }
        /// <summary>Its uses, if they are limited.</summary>
        public PoolView? Uses { get => Json["uses"].AsOptional(item_ => new PoolView(item_)); set => Json["uses"] = RawJson.From(value); }
        /// <summary>All that it costs this unit.</summary>
        public IReadOnlyList<CostView> Costs { get => Json["costs"].AsList(item_ => new CostView(item_)); set => Json["costs"] = RawJson.From(value); }
        /// <summary>Why it cannot be used now, whatever the target.</summary>
        public string? Refusal { get => Json["refusal"].AsOptional(item_ => item_.AsString()); set => Json["refusal"] = RawJson.From(value); }
        /// <summary>The same for a program: `cooldown`, `cost`, `prevented` and so on.</summary>
        public string? RefusalCode { get => Json["refusal_code"].AsOptional(item_ => item_.AsString()); set => Json["refusal_code"] = RawJson.From(value); }
    }

    /// <summary>One unit or entity as it stands, with its abilities.</summary>
    public partial class UnitStatus : Record
    {
        public UnitStatus() { }
        public UnitStatus(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        /// <summary>False once it has fallen or been dismissed.</summary>
        public bool Standing { get => Json["standing"].AsBool(); set => Json["standing"] = RawJson.From(value); }
        /// <summary>Whether it has no health left, and yet has not fallen.</summary>
        public bool Down { get => Json["down"].AsBool(); set => Json["down"] = RawJson.From(value); }
        /// <summary>Whether it waits off the field.</summary>
        public bool Benched { get => Json["benched"].AsBool(); set => Json["benched"] = RawJson.From(value); }
        /// <summary>Its health.</summary>
        public PoolView Health { get => new PoolView(Json["health"]); set => Json["health"] = RawJson.From(value); }
        /// <summary>Its mana.</summary>
        public PoolView Mana { get => new PoolView(Json["mana"]); set => Json["mana"] = RawJson.From(value); }
        /// <summary>Its energy.</summary>
        public PoolView Energy { get => new PoolView(Json["energy"]); set => Json["energy"] = RawJson.From(value); }
        /// <summary>The game's own resources that it has.</summary>
        public IReadOnlyList<ResourceView> Resources { get => Json["resources"].AsList(item_ => new ResourceView(item_)); set => Json["resources"] = RawJson.From(value); }
        /// <summary>What scripts show of it.</summary>
        public IReadOnlyList<Shown> Shown { get => Json["shown"].AsList(item_ => new Shown(item_)); set => Json["shown"] = RawJson.From(value); }
        /// <summary>What is left of its barrier.</summary>
        public double Barrier { get => Json["barrier"].AsDouble(); set => Json["barrier"] = RawJson.From(value); }
        /// <summary>Where it stands.</summary>
        public Point? Position { get => Json["position"].AsOptional(item_ => new Point(item_)); set => Json["position"] = RawJson.From(value); }
        /// <summary>The direction that it faces, of length 1.</summary>
        public Point Facing { get => new Point(Json["facing"]); set => Json["facing"] = RawJson.From(value); }
        /// <summary>Whether it is sneaking.</summary>
        public bool Sneaking { get => Json["sneaking"].AsBool(); set => Json["sneaking"] = RawJson.From(value); }
        /// <summary>Whether it is a decoy.</summary>
        public bool Decoy { get => Json["decoy"].AsBool(); set => Json["decoy"] = RawJson.From(value); }
        /// <summary>The name of the ability that it has charged.</summary>
        public string? Charged { get => Json["charged"].AsOptional(item_ => item_.AsString()); set => Json["charged"] = RawJson.From(value); }
        /// <summary>Its active buffs that are not passives.</summary>
        public IReadOnlyList<BuffView> Buffs { get => Json["buffs"].AsList(item_ => new BuffView(item_)); set => Json["buffs"] = RawJson.From(value); }
        /// <summary>Its cooldowns that are running.</summary>
        public IReadOnlyList<CooldownView> Cooldowns { get => Json["cooldowns"].AsList(item_ => new CooldownView(item_)); set => Json["cooldowns"] = RawJson.From(value); }
        /// <summary>Whether a buff keeps it from acting.</summary>
        public bool Stunned { get => Json["stunned"].AsBool(); set => Json["stunned"] = RawJson.From(value); }
        /// <summary>Whether a buff keeps it from moving.</summary>
        public bool Rooted { get => Json["rooted"].AsBool(); set => Json["rooted"] = RawJson.From(value); }
        /// <summary>Its abilities, those that cannot be used now included.</summary>
        public IReadOnlyList<AbilityStatus> Abilities { get => Json["abilities"].AsList(item_ => new AbilityStatus(item_)); set => Json["abilities"] = RawJson.From(value); }
        /// <summary>The ids of its skills.</summary>
        public IReadOnlyList<string> Skills { get => Json["skills"].AsList(item_ => item_.AsString()); set => Json["skills"] = RawJson.From(value); }
        /// <summary>The ids of the items that it wears.</summary>
        public IReadOnlyList<string> Equipment { get => Json["equipment"].AsList(item_ => item_.AsString()); set => Json["equipment"] = RawJson.From(value); }
    }

    /// <summary>One result and how likely it is.</summary>
    public partial class Odds : Record
    {
        public Odds() { }
        public Odds(RawJson json) : base(json) { }
        /// <summary>The result.</summary>
        public double Value { get => Json["value"].AsDouble(); set => Json["value"] = RawJson.From(value); }
        /// <summary>From 0 to 1.</summary>
        public double Probability { get => Json["probability"].AsDouble(); set => Json["probability"] = RawJson.From(value); }
    }

    /// <summary>Every result that a formula can give, with its odds.</summary>
    public partial class Distribution : Record
    {
        public Distribution() { }
        public Distribution(RawJson json) : base(json) { }
        /// <summary>The lowest result.</summary>
        public double Min { get => Json["min"].AsDouble(); set => Json["min"] = RawJson.From(value); }
        /// <summary>The highest result.</summary>
        public double Max { get => Json["max"].AsDouble(); set => Json["max"] = RawJson.From(value); }
        /// <summary>The average result.</summary>
        public double Mean { get => Json["mean"].AsDouble(); set => Json["mean"] = RawJson.From(value); }
        /// <summary>The mean squared distance from the average.</summary>
        public double Variance { get => Json["variance"].AsDouble(); set => Json["variance"] = RawJson.From(value); }
        /// <summary>False if the figures come from sampled rolls.</summary>
        public bool Exact { get => Json["exact"].AsBool(); set => Json["exact"] = RawJson.From(value); }
        /// <summary>How many rolls were sampled, when not exact.</summary>
        public int? Samples { get => Json["samples"].AsNullable(item_ => item_.AsInt()); set => Json["samples"] = RawJson.From(value); }
        /// <summary>The results, lowest first.</summary>
        public IReadOnlyList<Odds> Outcomes { get => Json["outcomes"].AsList(item_ => new Odds(item_)); set => Json["outcomes"] = RawJson.From(value); }
    }

    /// <summary>A unit for a battle. It has exactly one of `id`, `character` and `entity`.</summary>
    public partial class Fighter : Record
    {
        public Fighter() { }
        public Fighter(RawJson json) : base(json) { }
        /// <summary>A unit from the game's own database.</summary>
        public string? Id { get => Json["id"].AsOptional(item_ => item_.AsString()); set => Json["id"] = RawJson.From(value); }
        /// <summary>A fresh unit of this character.</summary>
        public string? Character { get => Json["character"].AsOptional(item_ => item_.AsString()); set => Json["character"] = RawJson.From(value); }
        /// <summary>This entity of the session, with its skills, buffs and wounds.</summary>
        public string? Entity { get => Json["entity"].AsOptional(item_ => item_.AsString()); set => Json["entity"] = RawJson.From(value); }
        public string? Name { get => Json["name"].AsOptional(item_ => item_.AsString()); set => Json["name"] = RawJson.From(value); }
        public IReadOnlyDictionary<string, double>? Stats { get => Json["stats"].AsOptional(item_ => item_.AsDictionary(item__ => item__.AsDouble())); set => Json["stats"] = RawJson.From(value); }
        public IReadOnlyList<string>? Skills { get => Json["skills"].AsOptional(item_ => item_.AsList(item__ => item__.AsString())); set => Json["skills"] = RawJson.From(value); }
        public IReadOnlyList<string>? Abilities { get => Json["abilities"].AsOptional(item_ => item_.AsList(item__ => item__.AsString())); set => Json["abilities"] = RawJson.From(value); }
        public string? Class { get => Json["class"].AsOptional(item_ => item_.AsString()); set => Json["class"] = RawJson.From(value); }
        public string? Race { get => Json["race"].AsOptional(item_ => item_.AsString()); set => Json["race"] = RawJson.From(value); }
        public IReadOnlyList<string>? Equipment { get => Json["equipment"].AsOptional(item_ => item_.AsList(item__ => item__.AsString())); set => Json["equipment"] = RawJson.From(value); }
        /// <summary>By skill or ability.</summary>
        public IReadOnlyDictionary<string, int>? Ranks { get => Json["ranks"].AsOptional(item_ => item_.AsDictionary(item__ => item__.AsInt())); set => Json["ranks"] = RawJson.From(value); }
        /// <summary>One stack for each.</summary>
        public IReadOnlyList<string>? Buffs { get => Json["buffs"].AsOptional(item_ => item_.AsList(item__ => item__.AsString())); set => Json["buffs"] = RawJson.From(value); }
        /// <summary>What it starts with. The stat of the same name is the maximum.</summary>
        public IReadOnlyDictionary<string, double>? Resources { get => Json["resources"].AsOptional(item_ => item_.AsDictionary(item__ => item__.AsDouble())); set => Json["resources"] = RawJson.From(value); }
        public Point? Position { get => Json["position"].AsOptional(item_ => new Point(item_)); set => Json["position"] = RawJson.From(value); }
    }

    /// <summary>One unit at the end of a battle.</summary>
    public partial class UnitReport : Record
    {
        public UnitReport() { }
        public UnitReport(RawJson json) : base(json) { }
        /// <summary>Its id.</summary>
        public string Id { get => Json["id"].AsString(); set => Json["id"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>Its slot, from 1.</summary>
        public int Slot { get => Json["slot"].AsInt(); set => Json["slot"] = RawJson.From(value); }
        /// <summary>Its power in a clash; the health that it has left in an encounter.</summary>
        public double Power { get => Json["power"].AsDouble(); set => Json["power"] = RawJson.From(value); }
        /// <summary>Its skills that did something, in any attempt.</summary>
        public IReadOnlyList<string> Fired { get => Json["fired"].AsList(item_ => item_.AsString()); set => Json["fired"] = RawJson.From(value); }
    }

    /// <summary>One side at the end of a battle.</summary>
    public partial class TeamReport : Record
    {
        public TeamReport() { }
        public TeamReport(RawJson json) : base(json) { }
        /// <summary>The sum of its units' `power`.</summary>
        public double Total { get => Json["total"].AsDouble(); set => Json["total"] = RawJson.From(value); }
        /// <summary>Its units by slot, summons last.</summary>
        public IReadOnlyList<UnitReport> Units { get => Json["units"].AsList(item_ => new UnitReport(item_)); set => Json["units"] = RawJson.From(value); }
    }

    /// <summary>One factor or term of a power.</summary>
    public partial class Term : Record
    {
        public Term() { }
        public Term(RawJson json) : base(json) { }
        public string? Unit { get => Json["unit"].AsOptional(item_ => item_.AsString()); set => Json["unit"] = RawJson.From(value); }
        public string? UnitName { get => Json["unit_name"].AsOptional(item_ => item_.AsString()); set => Json["unit_name"] = RawJson.From(value); }
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        public string? Skill { get => Json["skill"].AsOptional(item_ => item_.AsString()); set => Json["skill"] = RawJson.From(value); }
        public string? Buff { get => Json["buff"].AsOptional(item_ => item_.AsString()); set => Json["buff"] = RawJson.From(value); }
        public string? Ability { get => Json["ability"].AsOptional(item_ => item_.AsString()); set => Json["ability"] = RawJson.From(value); }
        public string? SourceName { get => Json["source_name"].AsOptional(item_ => item_.AsString()); set => Json["source_name"] = RawJson.From(value); }
        /// <summary>What it changed.</summary>
        public string Change { get => Json["change"].AsString(); set => Json["change"] = RawJson.From(value); }
        /// <summary>By how much.</summary>
        public double Value { get => Json["value"].AsDouble(); set => Json["value"] = RawJson.From(value); }
        /// <summary>The mod of the script that ran.</summary>
        public string Mod { get => Json["mod"].AsString(); set => Json["mod"] = RawJson.From(value); }
        /// <summary>That script's file.</summary>
        public string File { get => Json["file"].AsString(); set => Json["file"] = RawJson.From(value); }
    }

    /// <summary>A skill that had no part in a result.</summary>
    public partial class Skipped : Record
    {
        public Skipped() { }
        public Skipped(RawJson json) : base(json) { }
        /// <summary>The skill.</summary>
        public string Skill { get => Json["skill"].AsString(); set => Json["skill"] = RawJson.From(value); }
        /// <summary>Why.</summary>
        public string Reason { get => Json["reason"].AsString(); set => Json["reason"] = RawJson.From(value); }
    }

    /// <summary>What went into one unit's numbers.</summary>
    public partial class UnitExplanation : Record
    {
        public UnitExplanation() { }
        public UnitExplanation(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        /// <summary>`Power` in a clash, `Health` in an encounter.</summary>
        public string Stat { get => Json["stat"].AsString(); set => Json["stat"] = RawJson.From(value); }
        /// <summary>That attribute before buffs.</summary>
        public double Base { get => Json["base"].AsDouble(); set => Json["base"] = RawJson.From(value); }
        /// <summary>The modifiers on that attribute.</summary>
        public IReadOnlyList<Contribution> Buffs { get => Json["buffs"].AsList(item_ => new Contribution(item_)); set => Json["buffs"] = RawJson.From(value); }
        /// <summary>That attribute with them applied.</summary>
        public double Buffed { get => Json["buffed"].AsDouble(); set => Json["buffed"] = RawJson.From(value); }
        /// <summary>Every factor and term, in the order applied.</summary>
        public IReadOnlyList<Term> Terms { get => Json["terms"].AsList(item_ => new Term(item_)); set => Json["terms"] = RawJson.From(value); }
        /// <summary>The variance that it drew, or was locked at.</summary>
        public double? Variance { get => Json["variance"].AsNullable(item_ => item_.AsDouble()); set => Json["variance"] = RawJson.From(value); }
        /// <summary>Its final power, or the health that it has left.</summary>
        public double Power { get => Json["power"].AsDouble(); set => Json["power"] = RawJson.From(value); }
        /// <summary>Its skills that did not run, or did nothing.</summary>
        public IReadOnlyList<Skipped> Skipped { get => Json["skipped"].AsList(item_ => new Skipped(item_)); set => Json["skipped"] = RawJson.From(value); }
    }

    /// <summary>The reasons behind the last attempt of a battle.</summary>
    public partial class Explanation : Record
    {
        public Explanation() { }
        public Explanation(RawJson json) : base(json) { }
        /// <summary>Each unit, attackers first.</summary>
        public IReadOnlyList<UnitExplanation> Units { get => Json["units"].AsList(item_ => new UnitExplanation(item_)); set => Json["units"] = RawJson.From(value); }
    }

    /// <summary>How a battle went.</summary>
    public partial class BattleResult : Record
    {
        public BattleResult() { }
        public BattleResult(RawJson json) : base(json) { }
        /// <summary>Replays this battle.</summary>
        public ulong Seed { get => Json["seed"].AsULong(); set => Json["seed"] = RawJson.From(value); }
        /// <summary>How it was resolved.</summary>
        public string Mode { get => Json["mode"].AsString(); set => Json["mode"] = RawJson.From(value); }
        /// <summary>The attacker's outcome.</summary>
        public string Outcome { get => Json["outcome"].AsString(); set => Json["outcome"] = RawJson.From(value); }
        /// <summary>1, plus the number of retries.</summary>
        public int Attempts { get => Json["attempts"].AsInt(); set => Json["attempts"] = RawJson.From(value); }
        /// <summary>The attacking team, in the last attempt.</summary>
        public TeamReport Attacker { get => new TeamReport(Json["attacker"]); set => Json["attacker"] = RawJson.From(value); }
        /// <summary>The defending team, in the last attempt.</summary>
        public TeamReport Defender { get => new TeamReport(Json["defender"]); set => Json["defender"] = RawJson.From(value); }
        /// <summary>What happened, in every attempt.</summary>
        public IReadOnlyList<Event> Events { get => Json["events"].AsList(item_ => global::Skillforge.Event.From(item_)); set => Json["events"] = RawJson.From(value); }
        /// <summary>The problems that came up.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get => Json["diagnostics"].AsList(item_ => new Diagnostic(item_)); set => Json["diagnostics"] = RawJson.From(value); }
        /// <summary>Why the numbers are what they are, if that was asked for or the fight was stepped.</summary>
        public Explanation? Explanation { get => Json["explanation"].AsOptional(item_ => new Explanation(item_)); set => Json["explanation"] = RawJson.From(value); }
    }

    /// <summary>A 95% confidence interval: the true figure lies within it for 19 seeds out of 20.</summary>
    public partial class Interval : Record
    {
        public Interval() { }
        public Interval(RawJson json) : base(json) { }
        /// <summary>The lower end.</summary>
        public double Low { get => Json["low"].AsDouble(); set => Json["low"] = RawJson.From(value); }
        /// <summary>The upper end.</summary>
        public double High { get => Json["high"].AsDouble(); set => Json["high"] = RawJson.From(value); }
    }

    /// <summary>The interval of each figure of the same name.</summary>
    public partial class Intervals : Record
    {
        public Intervals() { }
        public Intervals(RawJson json) : base(json) { }
        /// <summary>Of `win`.</summary>
        public Interval Win { get => new Interval(Json["win"]); set => Json["win"] = RawJson.From(value); }
        /// <summary>Of `draw`.</summary>
        public Interval Draw { get => new Interval(Json["draw"]); set => Json["draw"] = RawJson.From(value); }
        /// <summary>Of `loss`.</summary>
        public Interval Loss { get => new Interval(Json["loss"]); set => Json["loss"] = RawJson.From(value); }
        /// <summary>Of `mean_attacker_total`.</summary>
        public Interval MeanAttackerTotal { get => new Interval(Json["mean_attacker_total"]); set => Json["mean_attacker_total"] = RawJson.From(value); }
        /// <summary>Of `mean_defender_total`.</summary>
        public Interval MeanDefenderTotal { get => new Interval(Json["mean_defender_total"]); set => Json["mean_defender_total"] = RawJson.From(value); }
    }

    /// <summary>The battles whose margin, the attacker's total less the defender's, was above `above` and at most `up_to`.</summary>
    public partial class Bin : Record
    {
        public Bin() { }
        public Bin(RawJson json) : base(json) { }
        /// <summary>`None` for a first bin that takes all that is lower.</summary>
        public double? Above { get => Json["above"].AsNullable(item_ => item_.AsDouble()); set => Json["above"] = RawJson.From(value); }
        /// <summary>`None` for a last bin that takes all that is higher.</summary>
        public double? UpTo { get => Json["up_to"].AsNullable(item_ => item_.AsDouble()); set => Json["up_to"] = RawJson.From(value); }
        /// <summary>How many of them the attacker won.</summary>
        public long Wins { get => Json["wins"].AsLong(); set => Json["wins"] = RawJson.From(value); }
        /// <summary>How many were drawn.</summary>
        public long Draws { get => Json["draws"].AsLong(); set => Json["draws"] = RawJson.From(value); }
        /// <summary>How many the attacker lost.</summary>
        public long Losses { get => Json["losses"].AsLong(); set => Json["losses"] = RawJson.From(value); }
    }

    /// <summary>How one skill on one unit fared.</summary>
    public partial class SkillRate : Record
    {
        public SkillRate() { }
        public SkillRate(RawJson json) : base(json) { }
        /// <summary>The skill's id.</summary>
        public string Skill { get => Json["skill"].AsString(); set => Json["skill"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        /// <summary>The share of battles in which its script did something. `None` if it has no script.</summary>
        public double? Fired { get => Json["fired"].AsNullable(item_ => item_.AsDouble()); set => Json["fired"] = RawJson.From(value); }
        /// <summary>The share of battles that it ended suppressed.</summary>
        public double Suppressed { get => Json["suppressed"].AsDouble(); set => Json["suppressed"] = RawJson.From(value); }
        /// <summary>The share that its own side won, of the battles in which it fired.</summary>
        public double? WinWhenFired { get => Json["win_when_fired"].AsNullable(item_ => item_.AsDouble()); set => Json["win_when_fired"] = RawJson.From(value); }
    }

    /// <summary>What one unit did with one ability. Each figure but `hit_rate` is an average for a battle.</summary>
    public partial class AbilityRate : Record
    {
        public AbilityRate() { }
        public AbilityRate(RawJson json) : base(json) { }
        /// <summary>The ability's id.</summary>
        public string Ability { get => Json["ability"].AsString(); set => Json["ability"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        /// <summary>How often it was used, as a reaction too.</summary>
        public double Uses { get => Json["uses"].AsDouble(); set => Json["uses"] = RawJson.From(value); }
        /// <summary>The share of its attacks that were not missed, saved against or blocked. `None` if it made none.</summary>
        public double? HitRate { get => Json["hit_rate"].AsNullable(item_ => item_.AsDouble()); set => Json["hit_rate"] = RawJson.From(value); }
        /// <summary>The health that enemies lost. Overkill, and what barriers took, do not count.</summary>
        public double Damage { get => Json["damage"].AsDouble(); set => Json["damage"] = RawJson.From(value); }
        /// <summary>The health that its own side lost.</summary>
        public double FriendlyFire { get => Json["friendly_fire"].AsDouble(); set => Json["friendly_fire"] = RawJson.From(value); }
        /// <summary>The health that was regained.</summary>
        public double Healing { get => Json["healing"].AsDouble(); set => Json["healing"] = RawJson.From(value); }
        /// <summary>The enemies that it felled or downed.</summary>
        public double Kills { get => Json["kills"].AsDouble(); set => Json["kills"] = RawJson.From(value); }
    }

    /// <summary>What was done to health by something that is no ability, such as a poison, a skill or the rules.</summary>
    public partial class SourceRate : Record
    {
        public SourceRate() { }
        public SourceRate(RawJson json) : base(json) { }
        /// <summary>`buff`, `skill`, `ruleset` or another kind.</summary>
        public string Kind { get => Json["kind"].AsString(); set => Json["kind"] = RawJson.From(value); }
        /// <summary>Its id.</summary>
        public string Id { get => Json["id"].AsString(); set => Json["id"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>The unit that it acted for, if there is one.</summary>
        public UnitRef? Holder { get => Json["holder"].AsOptional(item_ => new UnitRef(item_)); set => Json["holder"] = RawJson.From(value); }
        /// <summary>The health that enemies lost. Overkill, and what barriers took, do not count.</summary>
        public double Damage { get => Json["damage"].AsDouble(); set => Json["damage"] = RawJson.From(value); }
        /// <summary>The health that its own side lost.</summary>
        public double FriendlyFire { get => Json["friendly_fire"].AsDouble(); set => Json["friendly_fire"] = RawJson.From(value); }
        /// <summary>The health that was regained.</summary>
        public double Healing { get => Json["healing"].AsDouble(); set => Json["healing"] = RawJson.From(value); }
        /// <summary>The enemies that it felled or downed.</summary>
        public double Kills { get => Json["kills"].AsDouble(); set => Json["kills"] = RawJson.From(value); }
    }

    /// <summary>One battle of a run.</summary>
    public partial class Replay : Record
    {
        public Replay() { }
        public Replay(RawJson json) : base(json) { }
        /// <summary>The same matchup with this seed is exactly this battle.</summary>
        public ulong Seed { get => Json["seed"].AsULong(); set => Json["seed"] = RawJson.From(value); }
        /// <summary>The attacker's outcome.</summary>
        public string Outcome { get => Json["outcome"].AsString(); set => Json["outcome"] = RawJson.From(value); }
        /// <summary>The attacker's total.</summary>
        public double AttackerTotal { get => Json["attacker_total"].AsDouble(); set => Json["attacker_total"] = RawJson.From(value); }
        /// <summary>The defender's total.</summary>
        public double DefenderTotal { get => Json["defender_total"].AsDouble(); set => Json["defender_total"] = RawJson.From(value); }
        /// <summary>1, plus the number of retries.</summary>
        public int Attempts { get => Json["attempts"].AsInt(); set => Json["attempts"] = RawJson.From(value); }
        /// <summary>The rounds of the last attempt; 0 for a clash.</summary>
        public int Rounds { get => Json["rounds"].AsInt(); set => Json["rounds"] = RawJson.From(value); }
    }

    /// <summary>Battles that are worth a look. Where several tie, it is the first.</summary>
    public partial class Replays : Record
    {
        public Replays() { }
        public Replays(RawJson json) : base(json) { }
        /// <summary>The widest win of the side that wins less often.</summary>
        public Replay? Upset { get => Json["upset"].AsOptional(item_ => new Replay(item_)); set => Json["upset"] = RawJson.From(value); }
        /// <summary>The widest win of the side that wins more often.</summary>
        public Replay? Rout { get => Json["rout"].AsOptional(item_ => new Replay(item_)); set => Json["rout"] = RawJson.From(value); }
        /// <summary>The narrowest margin.</summary>
        public Replay? Closest { get => Json["closest"].AsOptional(item_ => new Replay(item_)); set => Json["closest"] = RawJson.From(value); }
        /// <summary>The most attempts, and then the most rounds.</summary>
        public Replay? Longest { get => Json["longest"].AsOptional(item_ => new Replay(item_)); set => Json["longest"] = RawJson.From(value); }
    }

    /// <summary>What a batch of battles came to, for the attacker. Rates are from 0 to 1.</summary>
    public partial class SimReport : Record
    {
        public SimReport() { }
        public SimReport(RawJson json) : base(json) { }
        /// <summary>The seed that each battle's own was made from.</summary>
        public ulong Seed { get => Json["seed"].AsULong(); set => Json["seed"] = RawJson.From(value); }
        /// <summary>How the battles were resolved.</summary>
        public string Mode { get => Json["mode"].AsString(); set => Json["mode"] = RawJson.From(value); }
        /// <summary>How many were fought.</summary>
        public long Battles { get => Json["battles"].AsLong(); set => Json["battles"] = RawJson.From(value); }
        /// <summary>The share that the attacker won.</summary>
        public double Win { get => Json["win"].AsDouble(); set => Json["win"] = RawJson.From(value); }
        /// <summary>The share that was drawn.</summary>
        public double Draw { get => Json["draw"].AsDouble(); set => Json["draw"] = RawJson.From(value); }
        /// <summary>The share that the attacker lost.</summary>
        public double Loss { get => Json["loss"].AsDouble(); set => Json["loss"] = RawJson.From(value); }
        /// <summary>The attacker's average total: its power in a clash, the health that it has left in an encounter.</summary>
        public double MeanAttackerTotal { get => Json["mean_attacker_total"].AsDouble(); set => Json["mean_attacker_total"] = RawJson.From(value); }
        /// <summary>The defender's average total.</summary>
        public double MeanDefenderTotal { get => Json["mean_defender_total"].AsDouble(); set => Json["mean_defender_total"] = RawJson.From(value); }
        /// <summary>The standard deviation of the attacker's total.</summary>
        public double SdAttackerTotal { get => Json["sd_attacker_total"].AsDouble(); set => Json["sd_attacker_total"] = RawJson.From(value); }
        /// <summary>The standard deviation of the defender's total.</summary>
        public double SdDefenderTotal { get => Json["sd_defender_total"].AsDouble(); set => Json["sd_defender_total"] = RawJson.From(value); }
        /// <summary>The average number of attempts: 1, plus retries.</summary>
        public double MeanAttempts { get => Json["mean_attempts"].AsDouble(); set => Json["mean_attempts"] = RawJson.From(value); }
        /// <summary>The average number of rounds in the last attempt; 0 for a clash.</summary>
        public double MeanRounds { get => Json["mean_rounds"].AsDouble(); set => Json["mean_rounds"] = RawJson.From(value); }
        /// <summary>How well the rates and totals are known.</summary>
        public Intervals Intervals { get => new Intervals(Json["intervals"]); set => Json["intervals"] = RawJson.From(value); }
        /// <summary>The battles by their margin, lowest first.</summary>
        public IReadOnlyList<Bin> Histogram { get => Json["histogram"].AsList(item_ => new Bin(item_)); set => Json["histogram"] = RawJson.From(value); }
        /// <summary>Whether every margin was a whole number. The bins then have whole edges.</summary>
        public bool WholeMargins { get => Json["whole_margins"].AsBool(); set => Json["whole_margins"] = RawJson.From(value); }
        /// <summary>Each skill of each unit, attackers first.</summary>
        public IReadOnlyList<SkillRate> Skills { get => Json["skills"].AsList(item_ => new SkillRate(item_)); set => Json["skills"] = RawJson.From(value); }
        /// <summary>Each ability of each unit, attackers first and summons last. A clash has none.</summary>
        public IReadOnlyList<AbilityRate> Abilities { get => Json["abilities"].AsList(item_ => new AbilityRate(item_)); set => Json["abilities"] = RawJson.From(value); }
        /// <summary>Whatever else did damage or healing.</summary>
        public IReadOnlyList<SourceRate> OtherSources { get => Json["other_sources"].AsList(item_ => new SourceRate(item_)); set => Json["other_sources"] = RawJson.From(value); }
        /// <summary>Battles that are worth a look.</summary>
        public Replays Replays { get => new Replays(Json["replays"]); set => Json["replays"] = RawJson.From(value); }
        /// <summary>The problems that came up: the first at each place.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get => Json["diagnostics"].AsList(item_ => new Diagnostic(item_)); set => Json["diagnostics"] = RawJson.From(value); }
    }

    /// <summary>How a run stands while it goes on.</summary>
    public partial class Estimate : Record
    {
        public Estimate() { }
        public Estimate(RawJson json) : base(json) { }
        /// <summary>How many have been fought.</summary>
        public long Battles { get => Json["battles"].AsLong(); set => Json["battles"] = RawJson.From(value); }
        /// <summary>How many there will be. With a target error, this is itself an estimate.</summary>
        public long Expected { get => Json["expected"].AsLong(); set => Json["expected"] = RawJson.From(value); }
        /// <summary>The share that the attacker has won so far. In a comparison, how much higher that is than in the baseline.</summary>
        public double Win { get => Json["win"].AsDouble(); set => Json["win"] = RawJson.From(value); }
        /// <summary>How well `win` is known.</summary>
        public Interval Interval { get => new Interval(Json["interval"]); set => Json["interval"] = RawJson.From(value); }
    }

    /// <summary>How a background simulation stands.</summary>
    public partial class SimulationState : Record
    {
        public SimulationState() { }
        public SimulationState(RawJson json) : base(json) { }
        /// <summary>`None` until the first battles are in.</summary>
        public Estimate? Estimate { get => Json["estimate"].AsOptional(item_ => new Estimate(item_)); set => Json["estimate"] = RawJson.From(value); }
        /// <summary>`None` while it runs.</summary>
        public SimReport? Report { get => Json["report"].AsOptional(item_ => new SimReport(item_)); set => Json["report"] = RawJson.From(value); }
    }

    /// <summary>One unit of a `FightView`.</summary>
    public partial class UnitView : Record
    {
        public UnitView() { }
        public UnitView(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        /// <summary>False once it has fallen or been dismissed.</summary>
        public bool Standing { get => Json["standing"].AsBool(); set => Json["standing"] = RawJson.From(value); }
        /// <summary>Whether it has no health left, and yet has not fallen.</summary>
        public bool Down { get => Json["down"].AsBool(); set => Json["down"] = RawJson.From(value); }
        /// <summary>Whether it waits off the field.</summary>
        public bool Benched { get => Json["benched"].AsBool(); set => Json["benched"] = RawJson.From(value); }
        /// <summary>Its health.</summary>
        public PoolView Health { get => new PoolView(Json["health"]); set => Json["health"] = RawJson.From(value); }
        /// <summary>Its mana.</summary>
        public PoolView Mana { get => new PoolView(Json["mana"]); set => Json["mana"] = RawJson.From(value); }
        /// <summary>Its energy.</summary>
        public PoolView Energy { get => new PoolView(Json["energy"]); set => Json["energy"] = RawJson.From(value); }
        /// <summary>The game's own resources that it has.</summary>
        public IReadOnlyList<ResourceView> Resources { get => Json["resources"].AsList(item_ => new ResourceView(item_)); set => Json["resources"] = RawJson.From(value); }
        /// <summary>What scripts show of it.</summary>
        public IReadOnlyList<Shown> Shown { get => Json["shown"].AsList(item_ => new Shown(item_)); set => Json["shown"] = RawJson.From(value); }
        /// <summary>What is left of its barrier.</summary>
        public double Barrier { get => Json["barrier"].AsDouble(); set => Json["barrier"] = RawJson.From(value); }
        /// <summary>Where it stands.</summary>
        public Point? Position { get => Json["position"].AsOptional(item_ => new Point(item_)); set => Json["position"] = RawJson.From(value); }
        /// <summary>The direction that it faces, of length 1.</summary>
        public Point Facing { get => new Point(Json["facing"]); set => Json["facing"] = RawJson.From(value); }
        /// <summary>Whether it is sneaking.</summary>
        public bool Sneaking { get => Json["sneaking"].AsBool(); set => Json["sneaking"] = RawJson.From(value); }
        /// <summary>Whether it is a decoy.</summary>
        public bool Decoy { get => Json["decoy"].AsBool(); set => Json["decoy"] = RawJson.From(value); }
        /// <summary>The name of the ability that it has charged.</summary>
        public string? Charged { get => Json["charged"].AsOptional(item_ => item_.AsString()); set => Json["charged"] = RawJson.From(value); }
        /// <summary>Its active buffs that are not passives.</summary>
        public IReadOnlyList<BuffView> Buffs { get => Json["buffs"].AsList(item_ => new BuffView(item_)); set => Json["buffs"] = RawJson.From(value); }
        /// <summary>Its cooldowns that are running.</summary>
        public IReadOnlyList<CooldownView> Cooldowns { get => Json["cooldowns"].AsList(item_ => new CooldownView(item_)); set => Json["cooldowns"] = RawJson.From(value); }
        /// <summary>Whether a buff keeps it from acting.</summary>
        public bool Stunned { get => Json["stunned"].AsBool(); set => Json["stunned"] = RawJson.From(value); }
        /// <summary>Whether a buff keeps it from moving.</summary>
        public bool Rooted { get => Json["rooted"].AsBool(); set => Json["rooted"] = RawJson.From(value); }
    }

    /// <summary>One area of a `FightView`.</summary>
    public partial class AreaView : Record
    {
        public AreaView() { }
        public AreaView(RawJson json) : base(json) { }
        /// <summary>The number that events know it by.</summary>
        public long Area { get => Json["area"].AsLong(); set => Json["area"] = RawJson.From(value); }
        /// <summary>The ability that placed it.</summary>
        public string Ability { get => Json["ability"].AsString(); set => Json["ability"] = RawJson.From(value); }
        /// <summary>That ability's name.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>Who placed it.</summary>
        public UnitRef Owner { get => new UnitRef(Json["owner"]); set => Json["owner"] = RawJson.From(value); }
        /// <summary>`circle`, `square`, `cone` or `line`.</summary>
        public string Shape { get => Json["shape"].AsString(); set => Json["shape"] = RawJson.From(value); }
        /// <summary>Its centre, or where a cone or line starts.</summary>
        public Point? At { get => Json["at"].AsOptional(item_ => new Point(item_)); set => Json["at"] = RawJson.From(value); }
        /// <summary>Where a cone or line ends.</summary>
        public Point? Toward { get => Json["toward"].AsOptional(item_ => new Point(item_)); set => Json["toward"] = RawJson.From(value); }
        /// <summary>In metres.</summary>
        public double Radius { get => Json["radius"].AsDouble(); set => Json["radius"] = RawJson.From(value); }
        /// <summary>A cone's angle in degrees, or a line's width in metres.</summary>
        public double? Spread { get => Json["spread"].AsNullable(item_ => item_.AsDouble()); set => Json["spread"] = RawJson.From(value); }
    }

    /// <summary>A buff that covers a side or the field.</summary>
    public partial class EffectView : Record
    {
        public EffectView() { }
        public EffectView(RawJson json) : base(json) { }
        /// <summary>Its id.</summary>
        public string Buff { get => Json["buff"].AsString(); set => Json["buff"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>Without one, it covers the field.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its stacks.</summary>
        public int Stacks { get => Json["stacks"].AsInt(); set => Json["stacks"] = RawJson.From(value); }
        /// <summary>The rounds that it has left, this one included, unless it stays.</summary>
        public int? Rounds { get => Json["rounds"].AsNullable(item_ => item_.AsInt()); set => Json["rounds"] = RawJson.From(value); }
        /// <summary>The same with what it had in all, and in seconds.</summary>
        public Timer? Timer { get => Json["timer"].AsOptional(item_ => new Timer(item_)); set => Json["timer"] = RawJson.From(value); }
    }

    /// <summary>A field of squares. The square in column 0 and row 0 lies at the origin.</summary>
    public partial class GridView : Record
    {
        public GridView() { }
        public GridView(RawJson json) : base(json) { }
        /// <summary>Metres from one square to the next.</summary>
        public double Square { get => Json["square"].AsDouble(); set => Json["square"] = RawJson.From(value); }
        /// <summary>Without a number, there is no edge.</summary>
        public int? Columns { get => Json["columns"].AsNullable(item_ => item_.AsInt()); set => Json["columns"] = RawJson.From(value); }
        /// <summary>Likewise.</summary>
        public int? Rows { get => Json["rows"].AsNullable(item_ => item_.AsInt()); set => Json["rows"] = RawJson.From(value); }
        /// <summary>The middle of each square that nobody can enter.</summary>
        public IReadOnlyList<Point> Walls { get => Json["walls"].AsList(item_ => new Point(item_)); set => Json["walls"] = RawJson.From(value); }
    }

    /// <summary>An attack that is about to land.</summary>
    public partial class Threat : Record
    {
        public Threat() { }
        public Threat(RawJson json) : base(json) { }
        /// <summary>Who attacks.</summary>
        public UnitRef Attacker { get => new UnitRef(Json["attacker"]); set => Json["attacker"] = RawJson.From(value); }
        /// <summary>With which ability.</summary>
        public string Ability { get => Json["ability"].AsString(); set => Json["ability"] = RawJson.From(value); }
        /// <summary>That ability's name.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>Whom it would hit.</summary>
        public UnitRef Target { get => new UnitRef(Json["target"]); set => Json["target"] = RawJson.From(value); }
        /// <summary>The damage that average rolls would deal, with the attacker's charge and hooks, before any reduction.</summary>
        public double Damage { get => Json["damage"].AsDouble(); set => Json["damage"] = RawJson.From(value); }
    }

    /// <summary>One option of a `Decision`.</summary>
    public partial class AbilityOption : Record
    {
        public AbilityOption() { }
        public AbilityOption(RawJson json) : base(json) { }
        /// <summary>Its place among the options, from 1.</summary>
        public int Number { get => Json["number"].AsInt(); set => Json["number"] = RawJson.From(value); }
        /// <summary>Its id. It is empty for an option of a script's question that is no ability.</summary>
        public string Ability { get => Json["ability"].AsString(); set => Json["ability"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>What players read of it.</summary>
        public string Description { get => Json["description"].AsString(); set => Json["description"] = RawJson.From(value); }
        /// <summary>Why it cannot be used now.</summary>
        public string? Refusal { get => Json["refusal"].AsOptional(item_ => item_.AsString()); set => Json["refusal"] = RawJson.From(value); }
        /// <summary>The same for a program: `cooldown`, `cost`, `range` and so on.</summary>
        public string? RefusalCode { get => Json["refusal_code"].AsOptional(item_ => item_.AsString()); set => Json["refusal_code"] = RawJson.From(value); }
        /// <summary>The units that it could be aimed at; or, if it is no ability, the one that it stands for.</summary>
        public IReadOnlyList<UnitRef> Targets { get => Json["targets"].AsList(item_ => new UnitRef(item_)); set => Json["targets"] = RawJson.From(value); }
        /// <summary>How many of them may be named; 0 if it picks its own.</summary>
        public int TargetCount { get => Json["target_count"].AsInt(); set => Json["target_count"] = RawJson.From(value); }
        /// <summary>Whether it may be cast at a point instead.</summary>
        public bool Aimed { get => Json["aimed"].AsBool(); set => Json["aimed"] = RawJson.From(value); }
        /// <summary>Whether it can be charged now.</summary>
        public bool Chargeable { get => Json["chargeable"].AsBool(); set => Json["chargeable"] = RawJson.From(value); }
        /// <summary>Whether it has been charged.</summary>
        public bool Charged { get => Json["charged"].AsBool(); set => Json["charged"] = RawJson.From(value); }
        /// <summary>How far it reaches, in metres.</summary>
        public double? Range { get => Json["range"].AsNullable(item_ => item_.AsDouble()); set => Json["range"] = RawJson.From(value); }
        /// <summary>For an ability with a `Radius`: the shape of its area, as `AreaView` has it.</summary>
        public string? Shape { get => Json["shape"].AsOptional(item_ => item_.AsString()); set => Json["shape"] = RawJson.From(value); }
        /// <summary>That area's radius or length in metres; 0 without one.</summary>
        public double Radius { get => Json["radius"].AsDouble(); set => Json["radius"] = RawJson.From(value); }
        /// <summary>A cone's angle in degrees, or a line's width in metres.</summary>
        public double? Spread { get => Json["spread"].AsNullable(item_ => item_.AsDouble()); set => Json["spread"] = RawJson.From(value); }
        /// <summary>Whether it deals damage over an area that allies are not spared from.</summary>
        public bool HitsAllies { get => Json["hits_allies"].AsBool(); set => Json["hits_allies"] = RawJson.From(value); }
        /// <summary>The rank that it would be used at.</summary>
        public int Rank { get => Json["rank"].AsInt(); set => Json["rank"] = RawJson.From(value); }
        /// <summary>Its uses, if they are limited.</summary>
        public PoolView? Uses { get => Json["uses"].AsOptional(item_ => new PoolView(item_)); set => Json["uses"] = RawJson.From(value); }
        /// <summary>All that it costs.</summary>
        public IReadOnlyList<CostView> Costs { get => Json["costs"].AsList(item_ => new CostView(item_)); set => Json["costs"] = RawJson.From(value); }
        /// <summary>The health that it costs.</summary>
        public double HealthCost { get => Json["health_cost"].AsDouble(); set => Json["health_cost"] = RawJson.From(value); }
        /// <summary>The mana that it costs.</summary>
        public double ManaCost { get => Json["mana_cost"].AsDouble(); set => Json["mana_cost"] = RawJson.From(value); }
        /// <summary>The energy that it costs.</summary>
        public double EnergyCost { get => Json["energy_cost"].AsDouble(); set => Json["energy_cost"] = RawJson.From(value); }
        /// <summary>The damage that average rolls would deal to one target, with its user's charge and hooks, before any reduction.</summary>
        public double Damage { get => Json["damage"].AsDouble(); set => Json["damage"] = RawJson.From(value); }
        /// <summary>The same with a charge, if the ability has a `ChargedDamage`.</summary>
        public double? ChargedDamage { get => Json["charged_damage"].AsNullable(item_ => item_.AsDouble()); set => Json["charged_damage"] = RawJson.From(value); }
        /// <summary>The healing, likewise.</summary>
        public double Healing { get => Json["healing"].AsDouble(); set => Json["healing"] = RawJson.From(value); }
        /// <summary>Whether the turn ends with it.</summary>
        public bool EndsTurn { get => Json["ends_turn"].AsBool(); set => Json["ends_turn"] = RawJson.From(value); }
        /// <summary>Its `ApShown`.</summary>
        public double? ApShown { get => Json["ap_shown"].AsNullable(item_ => item_.AsDouble()); set => Json["ap_shown"] = RawJson.From(value); }
    }

    /// <summary>A question that a fight puts to the host.</summary>
    public partial class Decision : Record
    {
        public Decision() { }
        public Decision(RawJson json) : base(json) { }
        /// <summary>Its id. In a battle two units may share one.</summary>
        public string Unit { get => Json["unit"].AsString(); set => Json["unit"] = RawJson.From(value); }
        /// <summary>What players see.</summary>
        public string UnitName { get => Json["unit_name"].AsString(); set => Json["unit_name"] = RawJson.From(value); }
        /// <summary>Its side, in a battle.</summary>
        public string? Side { get => Json["side"].AsOptional(item_ => item_.AsString()); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int? Slot { get => Json["slot"].AsNullable(item_ => item_.AsInt()); set => Json["slot"] = RawJson.From(value); }
        /// <summary>Set when it is asked whether to react.</summary>
        public Threat? Threat { get => Json["threat"].AsOptional(item_ => new Threat(item_)); set => Json["threat"] = RawJson.From(value); }
        /// <summary>Set when a script asks it something. With neither, it is its turn.</summary>
        public string? Prompt { get => Json["prompt"].AsOptional(item_ => item_.AsString()); set => Json["prompt"] = RawJson.From(value); }
        /// <summary>Whether it may pass.</summary>
        public bool Pass { get => Json["pass"].AsBool(); set => Json["pass"] = RawJson.From(value); }
        /// <summary>Whether it may start to sneak.</summary>
        public bool Sneak { get => Json["sneak"].AsBool(); set => Json["sneak"] = RawJson.From(value); }
        /// <summary>Its abilities, or the script's options, those that cannot be used now included.</summary>
        public IReadOnlyList<AbilityOption> Options { get => Json["options"].AsList(item_ => new AbilityOption(item_)); set => Json["options"] = RawJson.From(value); }
        /// <summary>Metres that it may still move.</summary>
        public double Movement { get => Json["movement"].AsDouble(); set => Json["movement"] = RawJson.From(value); }
        /// <summary>On a grid: the squares that it can walk to, nearest first.</summary>
        public IReadOnlyList<Point> Squares { get => Json["squares"].AsList(item_ => new Point(item_)); set => Json["squares"] = RawJson.From(value); }
    }

    /// <summary>An encounter as it stands.</summary>
    public partial class FightView : Record
    {
        public FightView() { }
        public FightView(RawJson json) : base(json) { }
        /// <summary>The round under way, from 1.</summary>
        public int Round { get => Json["round"].AsInt(); set => Json["round"] = RawJson.From(value); }
        /// <summary>Every unit, the fallen included, but for those that have left and fallen newcomers that have been forgotten.</summary>
        public IReadOnlyList<UnitView> Units { get => Json["units"].AsList(item_ => new UnitView(item_)); set => Json["units"] = RawJson.From(value); }
        /// <summary>The lasting areas, traps and pieces of trail.</summary>
        public IReadOnlyList<AreaView> Areas { get => Json["areas"].AsList(item_ => new AreaView(item_)); set => Json["areas"] = RawJson.From(value); }
        /// <summary>The buffs that cover a side or the field.</summary>
        public IReadOnlyList<EffectView> Effects { get => Json["effects"].AsList(item_ => new EffectView(item_)); set => Json["effects"] = RawJson.From(value); }
        /// <summary>What scripts show of the fight as a whole.</summary>
        public IReadOnlyList<Shown> Shown { get => Json["shown"].AsList(item_ => new Shown(item_)); set => Json["shown"] = RawJson.From(value); }
        /// <summary>The ruleset's grid.</summary>
        public GridView? Grid { get => Json["grid"].AsOptional(item_ => new GridView(item_)); set => Json["grid"] = RawJson.From(value); }
        /// <summary>What the fight is waiting for. A real-time fight waits for nothing, nor does an open-ended one between waves.</summary>
        public Decision? Decision { get => Json["decision"].AsOptional(item_ => new Decision(item_)); set => Json["decision"] = RawJson.From(value); }
    }

    /// <summary>Where a fight stands after a step.</summary>
    public partial class FightState : Record
    {
        public FightState() { }
        public FightState(RawJson json) : base(json) { }
        /// <summary>The field, while the fight goes on, unless the call has left it out.</summary>
        public FightView? Fight { get => Json["fight"].AsOptional(item_ => new FightView(item_)); set => Json["fight"] = RawJson.From(value); }
        /// <summary>How it went, once it is over.</summary>
        public BattleResult? Report { get => Json["report"].AsOptional(item_ => new BattleResult(item_)); set => Json["report"] = RawJson.From(value); }
    }

    /// <summary>Names one unit of a fight, and never another. It is read from JSON as an object, or as a text such as `defender:2`.</summary>
    public partial class Place : Record
    {
        public Place() { }
        public Place(RawJson json) : base(json) { }
        /// <summary>Its side.</summary>
        public string Side { get => Json["side"].AsString(); set => Json["side"] = RawJson.From(value); }
        /// <summary>Its slot on that side, from 1.</summary>
        public int Slot { get => Json["slot"].AsInt(); set => Json["slot"] = RawJson.From(value); }
    }

    /// <summary>An answer to a `Decision`. In JSON, an object whose `type` is the variant's name in snake case.</summary>
    public partial class Choice : Record
    {
        public Choice(RawJson json) : base(json) { }
        public string Type => Json["type"].AsString();
        /// <summary>The class for its type, or this one for a type that is newer than this file.</summary>
        public static Choice From(RawJson json) => json["type"].AsString() switch
        {
            "use" => new UseChoice(json),
            "option" => new OptionChoice(json),
            "charge" => new ChargeChoice(json),
            "move" => new MoveChoice(json),
            "sneak" => new SneakChoice(json),
            "pass" => new PassChoice(json),
            "auto" => new AutoChoice(json),
            _ => new Choice(json),
        };
    }

    /// <summary>Uses an ability, or reacts with one.</summary>
    public partial class UseChoice : Choice
    {
        public UseChoice() : base(RawJson.Object(("type", "use"))) { }
        public UseChoice(RawJson json) : base(json) { }
        /// <summary>Its id.</summary>
        public string Ability { get => Json["ability"].AsString(); set => Json["ability"] = RawJson.From(value); }
        /// <summary>May be empty for an ability that picks its own targets, is aimed at a point, or can go to its user.</summary>
        public IReadOnlyList<Place>? Targets { get => Json["targets"].AsOptional(item_ => item_.AsList(item__ => new Place(item__))); set => Json["targets"] = RawJson.From(value); }
        /// <summary>A point to aim at.</summary>
        public Point? Aim { get => Json["aim"].AsOptional(item_ => new Point(item_)); set => Json["aim"] = RawJson.From(value); }
    }

    /// <summary>Takes one of the decision's options, whether or not it is an ability.</summary>
    public partial class OptionChoice : Choice
    {
        public OptionChoice() : base(RawJson.Object(("type", "option"))) { }
        public OptionChoice(RawJson json) : base(json) { }
        /// <summary>Its `number`.</summary>
        public int Number { get => Json["number"].AsInt(); set => Json["number"] = RawJson.From(value); }
        /// <summary>As for `Choice::Use`. In a script's question, an only target needs no naming.</summary>
        public IReadOnlyList<Place>? Targets { get => Json["targets"].AsOptional(item_ => item_.AsList(item__ => new Place(item__))); set => Json["targets"] = RawJson.From(value); }
        /// <summary>A point to aim at.</summary>
        public Point? Aim { get => Json["aim"].AsOptional(item_ => new Point(item_)); set => Json["aim"] = RawJson.From(value); }
    }

    /// <summary>Spends the turn charging an ability.</summary>
    public partial class ChargeChoice : Choice
    {
        public ChargeChoice() : base(RawJson.Object(("type", "charge"))) { }
        public ChargeChoice(RawJson json) : base(json) { }
        /// <summary>Its id.</summary>
        public string Ability { get => Json["ability"].AsString(); set => Json["ability"] = RawJson.From(value); }
    }

    /// <summary>Walks to a point, within what is left of the turn's movement. The turn goes on.</summary>
    public partial class MoveChoice : Choice
    {
        public MoveChoice() : base(RawJson.Object(("type", "move"))) { }
        public MoveChoice(RawJson json) : base(json) { }
        /// <summary>Where to.</summary>
        public Point To { get => new Point(Json["to"]); set => Json["to"] = RawJson.From(value); }
    }

    /// <summary>Spends the turn slipping out of sight.</summary>
    public partial class SneakChoice : Choice
    {
        public SneakChoice() : base(RawJson.Object(("type", "sneak"))) { }
        public SneakChoice(RawJson json) : base(json) { }
    }

    /// <summary>Ends the turn, or declines to react or to choose.</summary>
    public partial class PassChoice : Choice
    {
        public PassChoice() : base(RawJson.Object(("type", "pass"))) { }
        public PassChoice(RawJson json) : base(json) { }
    }

    /// <summary>Leaves this decision to the unit's policy.</summary>
    public partial class AutoChoice : Choice
    {
        public AutoChoice() : base(RawJson.Object(("type", "auto"))) { }
        public AutoChoice(RawJson json) : base(json) { }
    }

    /// <summary>The range of a number that depends on dice.</summary>
    public partial class Spread : Record
    {
        public Spread() { }
        public Spread(RawJson json) : base(json) { }
        /// <summary>The lowest that it can be.</summary>
        public double Least { get => Json["least"].AsDouble(); set => Json["least"] = RawJson.From(value); }
        /// <summary>Its average.</summary>
        public double Mean { get => Json["mean"].AsDouble(); set => Json["mean"] = RawJson.From(value); }
        /// <summary>The highest that it can be.</summary>
        public double Most { get => Json["most"].AsDouble(); set => Json["most"] = RawJson.From(value); }
    }

    /// <summary>What one use of an ability would do to one target, with every hook, reaction and reduction.</summary>
    public partial class Preview : Record
    {
        public Preview() { }
        public Preview(RawJson json) : base(json) { }
        /// <summary>The chance, from 0 to 1, that an attack of it is neither missed, saved against nor blocked.</summary>
        public double Hit { get => Json["hit"].AsDouble(); set => Json["hit"] = RawJson.From(value); }
        /// <summary>The chance that one of them is a crit.</summary>
        public double Crit { get => Json["crit"].AsDouble(); set => Json["crit"] = RawJson.From(value); }
        /// <summary>The chance that it leaves a standing target with no health.</summary>
        public double Kill { get => Json["kill"].AsDouble(); set => Json["kill"] = RawJson.From(value); }
        /// <summary>The damage of the whole use, in which a miss counts as 0. What comes later, over time or from a trap, is left out.</summary>
        public Spread Damage { get => new Spread(Json["damage"]); set => Json["damage"] = RawJson.From(value); }
        /// <summary>The same, given that it hits. `None` if it cannot.</summary>
        public Spread? DamageOnHit { get => Json["damage_on_hit"].AsOptional(item_ => new Spread(item_)); set => Json["damage_on_hit"] = RawJson.From(value); }
        /// <summary>The health that the target would regain.</summary>
        public Spread Healing { get => new Spread(Json["healing"]); set => Json["healing"] = RawJson.From(value); }
        /// <summary>False if the dice can fall in too many ways, so that the figures come from samples.</summary>
        public bool Exact { get => Json["exact"].AsBool(); set => Json["exact"] = RawJson.From(value); }
        /// <summary>How many samples those are: 2,400, or fewer where each takes much work.</summary>
        public int? Samples { get => Json["samples"].AsNullable(item_ => item_.AsInt()); set => Json["samples"] = RawJson.From(value); }
        /// <summary>Why it cannot be used on that target now. The figures are those that it would have otherwise.</summary>
        public string? Refusal { get => Json["refusal"].AsOptional(item_ => item_.AsString()); set => Json["refusal"] = RawJson.From(value); }
        /// <summary>The same for a program: `cooldown`, `cost`, `range` and so on.</summary>
        public string? RefusalCode { get => Json["refusal_code"].AsOptional(item_ => item_.AsString()); set => Json["refusal_code"] = RawJson.From(value); }
        /// <summary>The problems that the use would meet.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get => Json["diagnostics"].AsList(item_ => new Diagnostic(item_)); set => Json["diagnostics"] = RawJson.From(value); }
    }

    /// <summary>Where one unit is to go.</summary>
    public partial class UnitMove : Record
    {
        public UnitMove() { }
        public UnitMove(RawJson json) : base(json) { }
        public Place Unit { get => new Place(Json["unit"]); set => Json["unit"] = RawJson.From(value); }
        public Point To { get => new Point(Json["to"]); set => Json["to"] = RawJson.From(value); }
    }

    /// <summary>Where a run has stopped.</summary>
    public partial class Progress : Record
    {
        public Progress(RawJson json) : base(json) { }
        public string Type => Json["type"].AsString();
        /// <summary>The class for its type, or this one for a type that is newer than this file.</summary>
        public static Progress From(RawJson json) => json["type"].AsString() switch
        {
            "ended" => new EndedProgress(json),
            "choice" => new ChoiceProgress(json),
            "fight" => new FightProgress(json),
            "action" => new ActionProgress(json),
            _ => new Progress(json),
        };
    }

    /// <summary>Nothing is left to play.</summary>
    public partial class EndedProgress : Progress
    {
        public EndedProgress() : base(RawJson.Object(("type", "ended"))) { }
        public EndedProgress(RawJson json) : base(json) { }
    }

    /// <summary>It waits for `Game::choose`.</summary>
    public partial class ChoiceProgress : Progress
    {
        public ChoiceProgress() : base(RawJson.Object(("type", "choice"))) { }
        public ChoiceProgress(RawJson json) : base(json) { }
        /// <summary>The question.</summary>
        public string Prompt { get => Json["prompt"].AsString(); set => Json["prompt"] = RawJson.From(value); }
        /// <summary>The answers whose conditions hold. The first is number 1.</summary>
        public IReadOnlyList<string> Options { get => Json["options"].AsList(item_ => item_.AsString()); set => Json["options"] = RawJson.From(value); }
        /// <summary>The other named arguments of the `select`, such as portraits.</summary>
        public IReadOnlyDictionary<string, RawJson> Arguments { get => Json["arguments"].AsDictionary(item_ => item_); set => Json["arguments"] = RawJson.From(value); }
    }

    /// <summary>It waits for the fight under way to end; `Game::resume` then goes on.</summary>
    public partial class FightProgress : Progress
    {
        public FightProgress() : base(RawJson.Object(("type", "fight"))) { }
        public FightProgress(RawJson json) : base(json) { }
    }

    /// <summary>It waits for the host to carry out an action that it has declared, and then for `Game::answer_action`.</summary>
    public partial class ActionProgress : Progress
    {
        public ActionProgress() : base(RawJson.Object(("type", "action"))) { }
        public ActionProgress(RawJson json) : base(json) { }
        /// <summary>No other request of this session has it, so a host can tell one that it has carried out already.</summary>
        public long Number { get => Json["number"].AsLong(); set => Json["number"] = RawJson.From(value); }
        /// <summary>The action.</summary>
        public string Name { get => Json["name"].AsString(); set => Json["name"] = RawJson.From(value); }
        /// <summary>Each parameter's value, of its declared type.</summary>
        public IReadOnlyDictionary<string, RawJson> Arguments { get => Json["arguments"].AsDictionary(item_ => item_); set => Json["arguments"] = RawJson.From(value); }
    }

    /// <summary>A piece of a `Line`.</summary>
    public partial class LinePart : Record
    {
        public LinePart() { }
        public LinePart(RawJson json) : base(json) { }
        /// <summary>As a mod wrote it, so it must be shown as text and never as markup.</summary>
        public string Text { get => Json["text"].AsString(); set => Json["text"] = RawJson.From(value); }
        /// <summary>What its colour should say.</summary>
        public string Tone { get => Json["tone"].AsString(); set => Json["tone"] = RawJson.From(value); }
        /// <summary>Whether it stands out, as a name does.</summary>
        public bool Strong { get => Json["strong"].AsBool(); set => Json["strong"] = RawJson.From(value); }
    }

    /// <summary>One line of a `Narrator`. It displays as plain, indented text that is safe for a terminal.</summary>
    public partial class Line : Record
    {
        public Line() { }
        public Line(RawJson json) : base(json) { }
        /// <summary>The position of its event among those given, from 0. If it tells of several, that of the last.</summary>
        public int Event { get => Json["event"].AsInt(); set => Json["event"] = RawJson.From(value); }
        /// <summary>0 for a heading or a line of a story, 1 for what a unit does, 2 for what comes of it, and 3 for workings.</summary>
        public int Depth { get => Json["depth"].AsInt(); set => Json["depth"] = RawJson.From(value); }
        /// <summary>Its text, in pieces of one style each.</summary>
        public IReadOnlyList<LinePart> Parts { get => Json["parts"].AsList(item_ => new LinePart(item_)); set => Json["parts"] = RawJson.From(value); }
    }
}
