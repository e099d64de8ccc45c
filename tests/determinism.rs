//! The same mods, inputs and seed give the same bytes: in any process, on any number of threads, and across saves.

mod support;

use skillforge::{Event, Fighter, Matchup, Session};
use support::{Folder, engine, json};

const DATA: &str = r#"[{ "Kind": "skill", "Id": "nosy" },
    { "Kind": "character", "Items": [{ "Id": "a", "Power": 100, "Skills": ["nosy"] }, { "Id": "b", "Power": 100, "Skills": ["nosy"] }] }]"#;

/// Lets every order and address that it can observe reach its power.
const NOSY: &str = r#"local nosy = {}
function nosy:get_power_modifier(ctx)
  local seen, t, tied = {}, {}, {}
  for i = 1, 12 do t["k" .. math.random(50)] = i; tied[i] = { rank = math.random(2), i = i } end
  for _, unit in ipairs(ctx:enemies()) do t[unit] = 0 end
  for key in pairs(t) do seen[#seen + 1] = tostring(key) end
  for key in t do seen[#seen + 1] = `{key}` end
  for key in next, t do seen[#seen + 1] = tostring(key) end
  table.sort(tied, function(a, b) return a.rank < b.rank end)
  for _, item in tied do seen[#seen + 1] = item.i end
  seen[#seen + 1] = tostring({}) .. `{print} {coroutine.running()}` .. ("%*"):format(t) .. tostring(next(t)) .. select(2, pcall(function() return ctx[t] end))
  local text, sum = table.concat(seen, " "), 0
  for i = 1, #text do sum = (sum * 31 + text:byte(i)) % 1009 end
  ctx:log(text)
  return 1 + sum / 1009
end
return nosy"#;

#[test]
fn ten_processes_and_any_number_of_threads_give_the_same_bytes() {
    let folder = Folder::with(&[("mods/m/data.json", DATA), ("mods/m/nosy.lua", NOSY)]);
    let run = |command: &str| {
        let output = folder.run(&format!("{command} --mods mods --attacker a,b --defender b,a --seed 9 --json"));
        assert_eq!(output.status, Some(0), "{}", output.stderr);
        output.stdout
    };
    let first = run("battle");
    assert!(first.contains("\"log\"") && (1..10).all(|_| run("battle") == first));
    let single = run("sim -n 1100 --threads 1");
    assert!([2, 4].iter().all(|threads| run(&format!("sim -n 1100 --threads {threads}")) == single));
}

#[test]
fn a_script_that_keeps_state_elsewhere_is_refused_the_same_way_every_time() {
    for script in [
        "local n = 0\nreturn { on_battle_start = function() n = n + 1 end }",
        "n = 0\nreturn { on_battle_start = function() n = n + 1 end }",
    ] {
        let folder = Folder::with(&[("mods/m/data.json", DATA), ("mods/m/nosy.lua", script)]);
        let run = |threads: u32| {
            folder.run(&format!("sim -n 50 --threads {threads} --mods mods --attacker a --defender b --seed 9 --json"))
        };
        let first = run(1);
        assert!(
            first.status == Some(1) && first.stderr.contains("nosy.lua:2") && first.stderr.contains("self.memory"),
            "{}",
            first.stderr
        );
        assert!([1, 2, 4].into_iter().all(|threads| run(threads).stdout == first.stdout));
    }
}

fn logs(events: &[Event]) -> Vec<&str> {
    events
        .iter()
        .filter_map(|event| if let Event::Log { text, .. } = event { Some(text.as_str()) } else { None })
        .collect()
}

#[test]
fn tables_are_walked_in_sorted_order_however_the_loop_is_written() {
    let script = r#"local t = { b = 1, a = 1, [10] = 1, [2] = 1, [true] = 1 }
    local text = "for k in t do" --[[ for k in t do ]]
    return { on_battle_start = function(self, ctx)
      local function keys(...) local all = {} for key in ... do all[#all + 1] = tostring(key) end return table.concat(all, " ") end
      print(keys(t), "|", keys(pairs(t)), "|", keys(next, t), "|", keys(setmetatable({}, { __iter = function() return next, t end })))
      print(`{(function() for key in t do return key end end)()}`, text)
    end }"#;
    let report = engine(&[("data.json", DATA), ("nosy.lua", script)])
        .open(&mut Session::new(1))
        .battle(&Matchup::new(["a"], [Fighter::new("c").stat("Power", 1.0)]))
        .unwrap();
    assert_eq!(
        logs(&report.events),
        [["2 10 a b true"; 4].join(" | ").as_str(), "2 for k in t do"],
        "{:?}",
        report.diagnostics
    );
}

#[test]
fn nothing_leaks_from_one_battle_into_the_next() {
    let script = r#"return { on_battle_start = function(self, ctx)
      for _, store in ipairs({ self.state, self.memory, self.saved, ctx.flags }) do store.n = (store.n or 0) + 1 end
      print(self.state.n, self.memory.n, self.saved.n, ctx.flags.n)
    end, on_battle_end = function(self, ctx) return ctx.attempt == 1 and "RETRY" end }"#;
    let (engine, mut session) = (engine(&[("data.json", DATA), ("nosy.lua", script)]), Session::new(1));
    let mut game = engine.open(&mut session);
    let rival = || Fighter::new("c").stat("Power", 1.0);
    let fresh = [0, 1].map(|_| game.battle(&Matchup::new(["a"], [rival()]).seed(3)).unwrap());
    assert_eq!(json(&fresh[0]), json(&fresh[1]));
    assert_eq!(logs(&fresh[0].events), ["1 1 1 1", "1 2 1 1"], "a retry rewinds all but the memory");
    let kept = [0, 1].map(|_| game.battle(&Matchup::new([Fighter::entity("a")], [rival()])).unwrap());
    assert_eq!(logs(&kept[1].events), ["1 1 2 1", "1 2 2 1"], "only `saved` outlasts a battle, once");
}

#[test]
fn ten_turns_are_five_turns_a_save_a_new_process_and_five_more() {
    let counter = "return { on_tick = function(self, ctx) self.memory['t' .. ctx:roll('d100')] = true
        local keys = {} for key in self.memory do keys[#keys + 1] = key end print(table.concat(keys, ' ')) end }";
    let folder = Folder::with(&[
        ("mods/m/data.json", r#"{ "Kind": "buff", "Id": "counter" }"#),
        ("mods/m/counter.lua", counter),
        (
            "s.scenario",
            "entity.spawn id=ada\nbuff.add who=ada buff=counter\nclock.advance seconds=5\nselect\noption Go\nclock.advance seconds=5",
        ),
    ]);
    let run = |more: &str| folder.run(&format!("run s.scenario --mods mods --seed 2 --json {more}")).stdout;
    let straight = run("--choose 1");
    assert_eq!(straight.matches("\"log\"").count(), 10);
    assert_eq!(run("--save save.json") + &run("--save save.json --choose 1"), straight);
}

#[test]
fn a_hook_that_runs_away_inside_another_is_the_one_that_is_blamed() {
    let files = [
        ("data.json", r#"{ "Kind": "buff", "Items": [{ "Id": "outer" }, { "Id": "inner" }] }"#),
        (
            "outer.lua",
            "return { on_apply = function(self, ctx) self.state.n = 1 self.owner:add_buff('inner') print('still here', self.state.n) end }",
        ),
        ("inner.lua", "return { on_apply = function() while true do end end }"),
    ];
    let (engine, mut session) = (engine(&files), Session::new(1));
    let mut game = engine.open(&mut session);
    game.spawn("ada", "Player").unwrap();
    game.add_buff("ada", "outer").unwrap();
    let events = game.take_events();
    assert_eq!(
        support::problems(&events).iter().map(|error| error.file()).collect::<Vec<_>>(),
        [Some("test/inner.lua")]
    );
    assert_eq!(logs(&events), ["still here 1"]);
}
