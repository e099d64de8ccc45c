//! The mods `outer` and `inner`, whose hooks run one inside the other, and the mod `base` that they act on.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use serde::de::IgnoredAny;
use serde_json::{Value, json};
use skillforge::native::{Behavior, Context};
use skillforge::{Diagnostic, Engine, EngineBuilder, Result};

use super::changes::{LUA, NATIVE};
use super::settings::{Holder, Provocation, Setting};
use crate::support::clean;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Lua,
    Native,
}

/// One of the two hooks. The other is always in Lua.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Party {
    Outer,
    Inner,
}

/// Which hook makes the change, and which fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nesting {
    pub is_nested: bool,
    pub changes: Party,
    pub fails: Party,
}

/// What the hooks do. It is set from outside, so that games that differ in it still have the same mods.
#[derive(Default)]
pub struct Switches {
    /// The number of the change, from 1; the one past the last is empty. With 0, the hook that fails does nothing else.
    pub change: AtomicUsize,
    pub fails: AtomicBool,
}

impl Party {
    pub fn name(self) -> &'static str {
        if self == Party::Outer { "outer" } else { "inner" }
    }
}

const BASE: &str = r#"[
  { "Kind": "ruleset", "Id": "default", "MaxRounds": 2, "RestoreAllies": false },
  { "Kind": "ability", "Id": "jab", "RollsToHit": true, "Defence": "3", "Damage": "1d4+STR*rank",
    "DamageType": "physical", "MaxRange": 50, "Uses": 1000 },
  { "Kind": "ability", "Id": "kick", "Damage": "20", "DamageType": "physical" },
  { "Kind": "resource", "Id": "Rage", "Max": 9, "Start": 0 },
  { "Kind": "item", "Id": "helm", "Modifiers": [{ "Attribute": "Armour", "Value": 1 }] },
  { "Kind": "hook", "Id": "on_bell" },
  { "Kind": "skill", "Items": [
    { "Id": "might", "Modifiers": [{ "Attribute": "STR", "Value": 2 }, { "Attribute": "Power", "Value": 5 }] },
    { "Id": "gift", "Buffs": ["venom"], "Modifiers": [{ "Attribute": "Power", "Value": 5 }] }
  ]},
  { "Kind": "buff", "Items": [
    { "Id": "fog", "Covers": "field", "Modifiers": [{ "Attribute": "STR", "Value": -1 }] },
    { "Id": "blessing", "Tags": ["holy"], "DurationSeconds": 4, "Behavior": "diary", "Modifiers": [{ "Attribute": "STR", "Value": 1 }] },
    { "Id": "venom", "DamagePerTurn": "1d4", "MaxStacks": 5, "Behavior": "diary" },
    { "Id": "ward", "Barrier": "2" },
    { "Id": "big_ward", "Barrier": "3d6" },
    { "Id": "purge", "Removes": ["buffs"] },
    { "Id": "frail", "Modifiers": [{ "Attribute": "Health", "Op": "%", "Value": -0.5 }] },
    { "Id": "banner", "PropagatesTo": ["Squire"], "PropagatesToAttribute": "STR",
      "Modifiers": [{ "Attribute": "Armour", "Op": "%", "Value": 1 }] },
    { "Id": "temper", "ActivationTriggers": ["taunted", "healed"], "MaxStacks": 3, "DurationSeconds": 2,
      "Modifiers": [{ "Attribute": "STR", "Value": 1 }] },
    { "Id": "auditor" },
    { "Id": "listener" }
  ]},
  { "Kind": "character", "Items": [
    { "Id": "victim", "Health": 100, "Power": 100, "Mana": 9, "STR": 1, "Armour": 2, "Abilities": ["jab"],
      "Skills": ["might"], "Buffs": ["temper", "listener"] },
    { "Id": "squire", "Type": "Squire", "Health": 100, "Power": 100, "Buffs": ["auditor"] },
    { "Id": "imp", "Health": 50 },
    { "Id": "stranger", "Health": 5, "Buffs": ["venom"] }
  ]}
]"#;

const DIARY: &str = r#"
local function note(self, ctx)
  self.saved.notes = (self.saved.notes or 0) + 1
  ctx:log("note", self.saved.notes, ctx:random())
end
return { on_apply = note, on_remove = note, on_death = note }"#;

const LISTENER: &str = r#"return { on_bell = function(self, ctx) ctx:log("bell", ctx:random()) end }"#;

const AUDITOR: &str = r#"return {
  on_battle_start = function(self, ctx) if ctx.mode == "encounter" then ctx:summon("imp") end end,
  on_event = function(self, ctx, event)
    if event.name == "audit" or event.name == "turn_ended" then
      ctx:log("audit", ctx.flags.mark, ctx.flags.heard, ctx:random())
    end
  end,
}"#;

/// What a healthy hook does of its own: it keeps count in each store, draws and logs.
const KEEP_BOOKS: &str = r#"
  ctx.flags.heard = (ctx.flags.heard or 0) + 1
  for _, store in self and { self.state, self.memory, self.saved } or {} do store.runs = (store.runs or 0) + 1 end
  ctx:log("healthy", ctx.flags.mark, ctx.flags.heard, self and self.state.runs, ctx:random())
"#;

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub setting: Setting,
    pub nesting: Nesting,
    pub language: Language,
    /// The Lua with which a hook fails.
    pub failure: &'static str,
}

impl Case {
    /// Native code sends no events and lays no traps.
    pub fn is_possible(&self) -> bool {
        let has_means = match self.setting.provocation {
            Some(Provocation::Damage | Provocation::Buff) => true,
            Some(Provocation::Event) => !self.is_native(Party::Outer),
            Some(Provocation::Trap) => self.language == Language::Lua,
            None => false,
        };
        has_means || !self.nesting.is_nested
    }

    pub fn is_native(&self, party: Party) -> bool {
        self.language == Language::Native && self.nesting.changes == party
    }

    fn provocation(&self) -> Option<Provocation> {
        self.setting.provocation.filter(|_| self.nesting.is_nested)
    }

    pub fn engine(&self, switches: &Arc<Switches>) -> Engine {
        let change = switches.clone();
        let fails = switches.clone();
        let base = [("base.json", BASE), ("diary.lua", DIARY), ("auditor.lua", AUDITOR), ("listener.lua", LISTENER)];
        let builder = Engine::builder()
            .function("change", move |_, _| Ok((change.change.load(Relaxed) as f64).into()))
            .function("fails", move |_, _| Ok(f64::from(fails.fails.load(Relaxed)).into()))
            .mod_files("base", base);
        let builder = self.add_outer(builder, switches);
        clean(self.add_inner(builder, switches).load())
    }

    fn add_outer(&self, mut builder: EngineBuilder, switches: &Arc<Switches>) -> EngineBuilder {
        let Setting { holder, hook, .. } = self.setting;
        let caller = json!({ "Kind": "character", "Id": "caller", "Health": 100, "Power": 100, "Abilities": ["jab"] });
        let mut files = vec![("outer.json", holding(caller, holder, "outer"))];
        if self.is_native(Party::Outer) {
            let run = self.native(Party::Outer, switches);
            builder = match holder {
                Holder::Action => builder.action(hook, move |ctx, ()| run(ctx)),
                _ => builder.behavior("outer", Behavior::new().on(hook, move |ctx, _: IgnoredAny| run(ctx))),
            };
        } else {
            let body = self.lua(Party::Outer);
            let script = match holder {
                Holder::Action => {
                    format!("return {{ actions = {{ ['{hook}'] = function(ctx) local self {body} end }} }}")
                }
                Holder::Ability => format!("return {{ {hook} = function(self, ctx) {body} end, {ON_ENTER}, {LATER} }}"),
                _ => format!("return {{ {hook} = function(self, ctx) {body} end, {LATER} }}"),
            };
            files.push(("outer.lua", script));
        }
        builder.mod_files("outer", files)
    }

    fn add_inner(&self, mut builder: EngineBuilder, switches: &Arc<Switches>) -> EngineBuilder {
        let neighbour = json!({ "Kind": "character", "Id": "neighbour", "Health": 100, "Power": 100, "Abilities": [] });
        let (definitions, hook) = match self.provocation() {
            None => return builder.mod_files("inner", [("inner.json", neighbour.to_string())]),
            Some(Provocation::Event) => (holding(neighbour, Holder::Buff, "inner"), "on_event"),
            Some(Provocation::Damage) => (holding(neighbour, Holder::Buff, "inner"), "on_damaged"),
            Some(Provocation::Trap) => (holding(neighbour, Holder::Ability, "inner"), "on_enter"),
            Some(Provocation::Buff) => {
                (json!([neighbour, { "Kind": "buff", "Id": "inner", "Behavior": "inner" }]).to_string(), "on_apply")
            }
        };
        let mut files = vec![("inner.json", definitions)];
        if self.is_native(Party::Inner) {
            let run = self.native(Party::Inner, switches);
            let behavior = Behavior::new().on(hook, move |ctx, given: Value| {
                let is_provoked = hook != "on_event" || given["name"] == "provoked";
                if is_provoked && given["ability"] != "jab" { run(ctx) } else { Ok(()) }
            });
            builder = builder.behavior("inner", behavior);
        } else {
            let body = self.lua(Party::Inner);
            let script = match hook {
                "on_event" => format!("on_event = function(self, ctx, e) if e.name == 'provoked' then {body} end end"),
                "on_damaged" => {
                    format!("on_damaged = function(self, ctx, hit) if hit.ability ~= 'jab' then {body} end end")
                }
                "on_enter" => format!(
                    "{LAY_TRAP}, on_enter = function(self, ctx, unit) if unit.id == 'squire' then {body} end end"
                ),
                _ => format!("{hook} = function(self, ctx) {body} end"),
            };
            files.push(("inner.lua", format!("return {{ {script}, {LATER} }}")));
        }
        builder.mod_files("inner", files)
    }

    /// The body of a party's hook.
    fn lua(&self, party: Party) -> String {
        let changes: Vec<String> = LUA.iter().map(|(_, code)| format!("function(victim) {code} end")).collect();
        let change = format!(
            "local all = {{ {}, function() end }}\nall[ctx:roll('change()')](ctx:entity('victim'))\n",
            changes.join(",\n")
        );
        let provoke = match self.provocation().filter(|_| party == Party::Outer) {
            None => "",
            Some(Provocation::Event) => "ctx:entity('neighbour'):emit('provoked')\n",
            Some(Provocation::Damage) => "ctx:entity('neighbour'):damage(1)\n",
            Some(Provocation::Buff) => "ctx:entity('neighbour'):add_buff('inner')\n",
            Some(Provocation::Trap) => "for _, x in { 7, 60 } do ctx:entity('squire'):move_to({ x = x, y = 0 }) end\n",
        };
        let change = if self.nesting.changes == party { &change } else { "" };
        if self.nesting.fails == party {
            let failure = self.failure;
            format!(
                "if ctx:roll('change()') > 0 then {change} {provoke} end
                if ctx:roll('fails()') == 1 then {failure} end\n"
            )
        } else {
            format!("{KEEP_BOOKS} {change} {provoke} {KEEP_BOOKS}")
        }
    }

    /// The same in native code, for the party that makes the change.
    fn native(&self, party: Party, switches: &Arc<Switches>) -> impl Fn(&mut Context<'_, '_>) -> Result<()> + use<> {
        let switches = switches.clone();
        let provocation = self.provocation().filter(|_| party == Party::Outer);
        let may_fail = self.nesting.fails == party;
        move |ctx| {
            if let Some(change) = switches.change.load(Relaxed).checked_sub(1) {
                let victim = ctx.entity("victim")?;
                let neighbour = ctx.entity("neighbour")?;
                if let Some((_, change)) = NATIVE.get(change) {
                    change(ctx, victim)?;
                }
                match provocation {
                    Some(Provocation::Damage) => _ = ctx.damage(neighbour, 1.0)?,
                    Some(_) => ctx.add_buff(neighbour, "inner")?,
                    None => {}
                }
            }
            if may_fail && switches.fails.load(Relaxed) { Err(Diagnostic::error("oops")) } else { Ok(()) }
        }
    }
}

const LATER: &str = "later = function(self, ctx) ctx:log('later', ctx:random()) end";
const ON_ENTER: &str = "on_enter = function(self, ctx, unit) unit:damage(1) end";
const LAY_TRAP: &str = "on_use = function(self, ctx) ctx:place_area({ at = { x = 60, y = 0 }, ms = 9000 }) end";

/// The definitions of a character, and of something that it holds whose behaviour is `name`.
fn holding(mut character: Value, holder: Holder, name: &str) -> String {
    let mut definitions = Vec::new();
    match holder {
        Holder::Skill => {
            character["Skills"] = json!([name]);
            definitions.push(json!({ "Kind": "skill", "Id": name, "Behavior": name }));
        }
        Holder::Buff => {
            character["Buffs"] = json!([name]);
            definitions.push(json!({ "Kind": "buff", "Id": name, "Behavior": name }));
        }
        Holder::Ability => {
            character["Abilities"] = json!([name]);
            definitions
                .push(json!({ "Kind": "ability", "Id": name, "Targets": "others", "Affects": [{ "type": name }] }));
        }
        Holder::Policy => character["Behavior"] = json!(name),
        Holder::Action => {}
    }
    definitions.push(character);
    json!(definitions).to_string()
}
