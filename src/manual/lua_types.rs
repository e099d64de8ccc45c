//! The types that the Lua API's signatures name, and those signatures taken apart.

use crate::content::Hook;
use crate::script::{Class, Member};

/// A plain table that scripts are given or give.
pub(super) struct Table {
    pub name: &'static str,
    pub doc: &'static str,
    pub fields: &'static [Entry],
}

/// A field, or an alias for a type.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// With a final `?` for a field that may be missing.
    pub name: &'static str,
    pub lua_type: &'static str,
    pub doc: &'static str,
}

const fn entry(name: &'static str, lua_type: &'static str, doc: &'static str) -> Entry {
    Entry { name, lua_type, doc }
}

impl From<&Member> for Entry {
    fn from(member: &Member) -> Entry {
        entry(member.name, member.signature, member.doc)
    }
}

pub(super) const ALIASES: [Entry; 7] = [
    entry("Side", r#""attacker"|"defender""#, "One side of a battle."),
    entry("Result", r#""WIN"|"LOSS"|"DRAW""#, "How an attempt ended for the holder's side."),
    entry("Verdict", r#""WIN"|"LOSS"|"DRAW"|"RETRY""#, "What `on_battle_end` decides for the holder's side."),
    entry("AttackResult", r#""hit"|"crit"|"saved"|"miss"|"fumble""#, "What one attack comes to."),
    entry("Fate", r#""fall"|"down""#, "What becomes of a unit that has no health left."),
    entry("Team", r#""enemy"|"ally"|"either""#, "Whose units are meant, as the owner sees them."),
    entry(
        "Targets",
        r#""others"|"self_or_others"|"self"|"all_enemies"|"everyone"|"all_allies""#,
        "Whom an ability is for.",
    ),
];

/// What a script may put in its own table, beside hooks and helpers.
pub(super) const DECLARATIONS: [Entry; 6] = [
    entry(
        "super",
        "Super",
        "After `extend`: the behaviour that this one inherits from. Read it from the script's table, not from `self`.",
    ),
    entry(
        "params",
        "table<string, string|Param>",
        "The settings that an ability's affect may give it, each a type or a `Param`.",
    ),
    entry("value_type", "string|Param", "What the `Value` of a skill, buff or character that runs it takes."),
    entry("targeting", "Targeting", "Whom an ability that only has `Affects` is for."),
    entry("actions", "table<string, fun(ctx: Context, arguments: table<any, any>)>", "Scenario actions, by name."),
    entry("functions", "table<string, fun(ctx: Context, ...: any): any>", "Expression functions, by name."),
];

pub(super) const TABLES: &[Table] = &[
    Table {
        name: "Point",
        doc: "A place on the field, or a direction.",
        fields: &[entry("x", "number", "Metres."), entry("y", "number", "Metres.")],
    },
    Table {
        name: "Event",
        doc: "What `on_event` hears. The event's own fields stand beside `name`.",
        fields: &[entry("name", "string", "The event's name."), entry("[string]", "any", "Any other field.")],
    },
    Table {
        name: "Use",
        doc: "An ability that is about to be used.",
        fields: &[
            entry("ability", "string", "Its id."),
            entry("pool?", "string", "In `modify_cost`: the resource that it is paid from."),
        ],
    },
    Table {
        name: "Hit",
        doc: "Damage or healing on its way to a target.",
        fields: &[
            entry("ability?", "string", "The id of the ability behind it."),
            entry("amount", "number", "How much, so far."),
            entry("lost?", "number", "Once it has landed: the health that the target lost to it."),
            entry("attacker?", "Unit", "Who deals it."),
            entry("target", "Unit", "Who takes it."),
            entry("crit", "boolean", "Whether it is a critical hit."),
            entry("damage_type?", "string", "Its damage type."),
            entry("over_time", "boolean", "Whether it comes from a buff's tick."),
            entry("reflected", "boolean", "Whether it was sent back in answer to damage."),
        ],
    },
    Table {
        name: "BuffOptions",
        doc: "The options of `unit:add_buff`.",
        fields: &[
            entry("stacks?", "number", "How many stacks to give. The default is 1."),
            entry("turns?", "number", "Its duration in turns, in place of the buff's own."),
            entry("ms?", "number", "Its duration in milliseconds."),
            entry("extend?", "boolean", "Adds to a duration that is running."),
        ],
    },
    Table {
        name: "ModifyOptions",
        doc: "The options of `unit:modify`.",
        fields: &[
            entry("op?", r#""+"|"%"|"=""#, "Adds, adds a share, or sets. The default is `\"+\"`."),
            entry("turns?", "number", "Its duration in turns."),
            entry("ms?", "number", "Its duration in milliseconds."),
        ],
    },
    Table {
        name: "DamageOptions",
        doc: "The options of `unit:damage`.",
        fields: &[
            entry("type?", "string", "The damage type. Without one, the hit skips reduction and armour."),
            entry("armour?", "string", "The armour mode, such as `\"pierce\"`."),
            entry("armor?", "string", "The same as `armour`."),
            entry("ignores_barriers?", "boolean", "Skips a barrier."),
            entry("ignores_dr?", "boolean", "Skips damage reduction."),
            entry("reflected?", "boolean", "Marks it as sent back, so that it is not sent back again."),
            entry(
                "exact?",
                "boolean",
                "Takes exactly this much: nothing changes or absorbs it, and it is no `on_hit`.",
            ),
            entry("label?", "string", "What events call it, in place of the script's name."),
            entry("from?", "Unit|false", "Who deals it, in place of the owner. `false` is nobody."),
        ],
    },
    Table {
        name: "HealOptions",
        doc: "The options of `unit:heal`.",
        fields: &[
            entry("label?", "string", "What events call it, in place of the script's name."),
            entry("from?", "Unit|false", "Who gives it, in place of the owner. `false` is nobody."),
        ],
    },
    Table {
        name: "UseOptions",
        doc: "The options of `unit:use`. An only target needs no naming.",
        fields: &[
            entry("target?", "Unit", "Its target."),
            entry("targets?", "Unit[]", "Its targets. With an empty list it is paid for, and reaches nobody."),
            entry("aim?", "Unit|Point", "The point to cast it at."),
            entry("rank?", "integer", "Its rank, in place of the unit's own."),
            entry("free?", "boolean", "It costs nothing, and takes no heed of its cooldown or its uses."),
            entry(
                "together?",
                "boolean",
                "Uses queued in a row with this are all checked and paid for before any lands.",
            ),
        ],
    },
    Table {
        name: "Question",
        doc: "What `ctx:ask` puts to a unit.",
        fields: &[
            entry("unit", "Unit", "Who answers: a person or the host if they play its side, and else its policy."),
            entry("prompt?", "string", "What players are asked."),
            entry("abilities?", "boolean", "Offers each of the unit's abilities, before any `options`."),
            entry("options?", "(string|Unit|Offer)[]", "Each is an ability's id, a unit, or an `Offer`."),
            entry("pass?", "boolean", "Whether it may choose none."),
        ],
    },
    Table {
        name: "Offer",
        doc: "One option of a `Question`. It needs an `ability`, a `target` or a `label`.",
        fields: &[
            entry(
                "ability?",
                "string",
                "It is open only while the unit could use this, and the answer has its targets.",
            ),
            entry("rank?", "integer", "That ability's rank, in place of the unit's own."),
            entry("free?", "boolean", "That ability costs nothing here."),
            entry("target?", "Unit", "The unit that it stands for, or the only one that its ability may go to."),
            entry("label?", "string", "What players see, in place of the ability's or the unit's name."),
            entry("text?", "string", "What they read of it."),
            entry("refusal?", "string", "Why it is shown and cannot be chosen."),
            entry("value?", "any", "Plain data that comes back in the answer."),
        ],
    },
    Table {
        name: "Answer",
        doc: "What was chosen. Choosing does nothing by itself: `answer.unit:use(answer.ability, answer)` does.",
        fields: &[
            entry("unit", "Unit", "Who answered."),
            entry("passed?", "boolean", "True if it chose none, and then there is nothing more."),
            entry("number", "integer", "The option's place in the list, from 1."),
            entry("ability?", "string", "The option's ability."),
            entry("target?", "Unit", "The unit that the option stands for, or the ability's first target."),
            entry("targets?", "Unit[]", "The ability's targets."),
            entry("aim?", "Point", "The point that the ability is aimed at."),
            entry("rank?", "integer", "The option's own."),
            entry("free?", "boolean", "The option's own."),
            entry("label?", "string", "The option's own."),
            entry("value?", "any", "The option's own."),
        ],
    },
    Table {
        name: "SummonOptions",
        doc: "The options of `ctx:summon`.",
        fields: &[
            entry("side?", "Side", "The side that it joins, in place of the owner's."),
            entry("at?", "Unit|Point", "Where it appears."),
            entry("ms?", "number", "How long it stays."),
            entry("health?", "number", "Its health, in place of the character's."),
            entry("decoy?", "boolean", "Makes it a decoy, which takes no turns and which enemies prefer."),
        ],
    },
    Table {
        name: "Area",
        doc: "A part of the field.",
        fields: &[
            entry("shape?", r#""circle"|"square"|"cone"|"line""#, "The default is `\"circle\"`."),
            entry("at?", "Unit|Point", "Its centre, or where it starts. The default is the owner."),
            entry("toward?", "Unit|Point", "What a cone or a line points at. The default is the aim."),
            entry("radius?", "number", "Metres; for a cone or a line, its length. The default is 1."),
            entry("spread?", "number", "A cone's angle in degrees (90), or a line's width in metres (1)."),
            entry("team?", "Team", "Whom it catches. The default is `\"either\"`."),
            entry("ms?", "number", "For an area that is placed: how long it stays."),
            entry("triggers?", "number", "For an area that is placed: how many times it catches someone."),
        ],
    },
    Table {
        name: "Decision",
        doc: "What a policy's `choose` is asked.",
        fields: &[
            entry("options", "Option[]", "The unit's abilities, its reactions, or the open options of a question."),
            entry("prompt?", "string", "Set for a question that a script has put."),
            entry("pass", "boolean", "Whether it may pass. If not, nil takes the first option."),
            entry("movement", "number", "Metres that it may still move."),
            entry("threat?", "Threat", "The attack, when a reaction is asked for."),
        ],
    },
    Table {
        name: "Option",
        doc: "One option of a `Decision`.",
        fields: &[
            entry("number", "integer", "What `option` in a `Choice` knows it by."),
            entry("ability?", "string", "Its id. Only an option of a question can be without one."),
            entry("label?", "string", "In a question: its `label`."),
            entry("value?", "any", "In a question: its `value`."),
            entry("refusal?", r#""range"|"charge""#, "What it lacks before it can be used."),
            entry("targets", "Unit[]", "Whom it can reach now."),
            entry("team", "Team", "Whom it is for."),
            entry("count", "integer", "How many targets it takes."),
            entry("damage", "number", "What an average roll would deal to one target."),
            entry("healing", "number", "What an average roll would heal one target by."),
            entry("effects", "integer", "How many effects, statuses and affects it has."),
            entry("cost", "number", "The sum of its costs."),
            entry("range?", "number", "Metres that it reaches."),
            entry("min_range", "number", "Metres within which it cannot be used."),
            entry("radius", "number", "The radius of its area, or 0."),
            entry("shape?", "string", "The shape of that area."),
            entry("buff?", "string", "A buff that it gives."),
            entry("harmful?", "boolean", "Whether its effects harm their target."),
            entry("cleanses?", "boolean", "Whether it removes debuffs."),
            entry("aimed?", "boolean", "Whether it can be cast at a point."),
            entry("automatic?", "boolean", "Whether it picks its own targets."),
            entry("chargeable?", "boolean", "Whether it can be charged now."),
            entry("free?", "boolean", "Whether the turn goes on after it."),
            entry("blocks?", "boolean", "Whether it is a reaction that blocks all damage."),
            entry("intercepts?", "boolean", "Whether it is a reaction that takes an ally's hit."),
        ],
    },
    Table {
        name: "Threat",
        doc: "The attack that a reaction would answer.",
        fields: &[
            entry("ability", "string", "Its id."),
            entry("attacker", "Unit", "Who makes it."),
            entry("target", "Unit", "Whom it is aimed at."),
            entry("damage", "number", "What an average roll would deal."),
        ],
    },
    Table {
        name: "Choice",
        doc: "What `choose` answers: one of `ability`, `option`, `charge`, `move` and `sneak`.",
        fields: &[
            entry("ability?", "string", "The ability to use."),
            entry("option?", "integer", "The `number` of the option to take."),
            entry("target?", "Unit", "Its target."),
            entry("targets?", "Unit[]", "Its targets."),
            entry("aim?", "Point", "The point to cast it at."),
            entry("charge?", "string", "The ability to charge."),
            entry("move?", "Point", "Where to move."),
            entry("sneak?", "boolean", "Starts to sneak."),
        ],
    },
    Table {
        name: "Param",
        doc: "One setting in `params`, or a `value_type`. Its `type` alone may stand for it.",
        fields: &[
            entry(
                "type?",
                "string",
                "`number`, `integer`, `amount` (from 0 up), `boolean`, `text`, `formula`, `stat`, `damage_type`, `object`, \
                 `any`, a kind such as `buff`, choices such as `ally|enemy`, a list such as `skill[]`, or a map such as \
                 `map<stat, number>`. A final `?` makes it optional.",
            ),
            entry("default?", "any", "Its value when it is left out."),
            entry("aliases?", "string[]", "Other names that the setting may be given under."),
            entry("doc?", "string", "What it means."),
            entry("min?", "number", "The least that a number may be."),
            entry("max?", "number", "The most that a number may be."),
            entry("keys?", "table<string, string|Param>", "The keys of the `object` in its type."),
        ],
    },
    Table {
        name: "Targeting",
        doc: "A behaviour's `targeting`. What the ability says itself goes first.",
        fields: &[
            entry("targets?", "Targets", "As an ability's `Targets`. A setting of this name overrides it."),
            entry("team?", "Team", "As an ability's `Team`. A setting of this name overrides it."),
            entry("amount?", r#""damage"|"healing"|"other""#, "What policies should take its `damage` setting for."),
            entry("point?", "boolean|string", "Whether it can be cast at a point, or the setting that makes it so."),
            entry(
                "direction?",
                "boolean|string",
                "Whether it can be cast in a direction, or the setting that makes it so.",
            ),
            entry("range?", "string", "The name of the setting that gives its range."),
            entry("count?", "string", "The name of the setting that gives its number of targets."),
        ],
    },
];

/// A class's name in annotations, and what it is.
pub(super) fn described(class: Class) -> (&'static str, &'static str) {
    match class {
        Class::Own => ("Behavior", "A script's table, and `self` in its hooks: one skill, buff or affect on one unit."),
        Class::Context => ("Context", "The battle or the world that a hook runs in."),
        Class::Unit => ("Unit", "A fighter, or any other entity."),
        Class::Skill => ("Skill", "One skill of one unit in a battle."),
    }
}

/// A signature such as `(side: Side, id: string): boolean`.
pub(super) struct Signature<'a> {
    /// Each name and type.
    pub parameters: Vec<(&'a str, &'a str)>,
    pub result: Option<&'a str>,
}

impl<'a> Signature<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (list, result) = text[1..].rsplit_once(')').expect("a signature has its parameters in brackets");
        // The comma in `table<string, any>` ends no parameter.
        let mut depth = 0;
        let ends_parameter = |c: char| {
            match c {
                '<' => depth += 1,
                '>' => depth -= 1,
                _ => {}
            }
            c == ',' && depth == 0
        };
        let parameters = list.split(ends_parameter).filter_map(|part| part.trim().split_once(": ")).collect();
        Signature { parameters, result: result.strip_prefix(": ") }
    }

    pub fn names(&self) -> String {
        self.parameters.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
    }

    /// A hook's, after `self`.
    pub fn of(hook: Hook) -> Self {
        let mut signature = Signature::parse(hook.signature());
        signature.parameters.insert(0, ("ctx", "Context"));
        signature
    }
}

impl std::fmt::Display for Signature<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parameters: Vec<String> =
            self.parameters.iter().map(|(name, lua_type)| format!("{name}: {lua_type}")).collect();
        write!(f, "({})", parameters.join(", "))?;
        if let Some(result) = self.result {
            write!(f, ": {result}")?;
        }
        Ok(())
    }
}
