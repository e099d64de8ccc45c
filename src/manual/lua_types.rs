//! The types that the Lua API's signatures name, and those signatures taken apart.

use crate::content::Hook;
use crate::script::Class;

/// A plain table that scripts are given or give.
pub(super) struct Table {
    pub name: &'static str,
    pub doc: &'static str,
    /// Each field's name, with `?` if it may be missing, its type and its description.
    pub fields: &'static [[&'static str; 3]],
}

/// Each alias's name, meaning and description.
pub(super) const ALIASES: [[&str; 3]; 5] = [
    ["Side", r#""attacker"|"defender""#, "One side of a battle."],
    ["Result", r#""WIN"|"LOSS"|"DRAW""#, "How an attempt ended for the holder's side."],
    ["Verdict", r#""WIN"|"LOSS"|"DRAW"|"RETRY""#, "What `on_battle_end` decides for the holder's side."],
    ["Team", r#""enemy"|"ally"|"either""#, "Whose units are meant, as the owner sees them."],
    ["Targets", r#""others"|"self_or_others"|"self"|"all_enemies"|"everyone"|"all_allies""#, "Whom an ability is for."],
];

/// What a script may put in its own table, beside hooks and helpers.
pub(super) const DECLARATIONS: [[&str; 3]; 5] = [
    [
        "super",
        "Super",
        "After `extend`: the behaviour that this one inherits from. Read it from the script's table, not from `self`.",
    ],
    [
        "params",
        "table<string, string|Param>",
        "The settings that an ability's affect may give it, each a type or a `Param`.",
    ],
    ["targeting", "Targeting", "Whom an ability that only has `Affects` is for."],
    ["actions", "table<string, fun(ctx: Context, arguments: table<any, any>)>", "Scenario actions, by name."],
    ["functions", "table<string, fun(ctx: Context, ...: any): any>", "Expression functions, by name."],
];

pub(super) const TABLES: &[Table] = &[
    Table {
        name: "Point",
        doc: "A place on the field, or a direction.",
        fields: &[["x", "number", "Metres."], ["y", "number", "Metres."]],
    },
    Table {
        name: "Event",
        doc: "What `on_event` hears. The event's own fields stand beside `name`.",
        fields: &[["name", "string", "The event's name."], ["[string]", "any", "Any other field."]],
    },
    Table {
        name: "Use",
        doc: "An ability that is about to be used.",
        fields: &[
            ["ability", "string", "Its id."],
            ["pool?", r#""Health"|"Mana"|"Energy""#, "In `modify_cost`: what it is paid from."],
        ],
    },
    Table {
        name: "Hit",
        doc: "Damage or healing on its way to a target.",
        fields: &[
            ["ability?", "string", "The id of the ability behind it."],
            ["amount", "number", "How much, so far."],
            ["attacker?", "Unit", "Who deals it."],
            ["target", "Unit", "Who takes it."],
            ["crit", "boolean", "Whether it is a critical hit."],
            ["damage_type?", "string", "Its damage type."],
            ["over_time", "boolean", "Whether it comes from a buff's tick."],
            ["reflected", "boolean", "Whether it was sent back in answer to damage."],
        ],
    },
    Table {
        name: "BuffOptions",
        doc: "The options of `unit:add_buff`.",
        fields: &[
            ["stacks?", "number", "How many stacks to give. The default is 1."],
            ["turns?", "number", "Its duration in turns, in place of the buff's own."],
            ["ms?", "number", "Its duration in milliseconds."],
            ["extend?", "boolean", "Adds to a duration that is running."],
        ],
    },
    Table {
        name: "ModifyOptions",
        doc: "The options of `unit:modify`.",
        fields: &[
            ["op?", r#""+"|"%"|"=""#, "Adds, adds a share, or sets. The default is `\"+\"`."],
            ["turns?", "number", "Its duration in turns."],
            ["ms?", "number", "Its duration in milliseconds."],
        ],
    },
    Table {
        name: "DamageOptions",
        doc: "The options of `unit:damage`.",
        fields: &[
            ["type?", "string", "The damage type. Without one, the hit skips reduction and armour."],
            ["armour?", "string", "The armour mode, such as `\"pierce\"`."],
            ["armor?", "string", "The same as `armour`."],
            ["ignores_barriers?", "boolean", "Skips a barrier."],
            ["ignores_dr?", "boolean", "Skips damage reduction."],
            ["reflected?", "boolean", "Marks it as sent back, so that it is not sent back again."],
        ],
    },
    Table {
        name: "SummonOptions",
        doc: "The options of `ctx:summon`.",
        fields: &[
            ["at?", "Unit|Point", "Where it appears."],
            ["ms?", "number", "How long it stays."],
            ["health?", "number", "Its health, in place of the character's."],
            ["decoy?", "boolean", "Makes it a decoy, which takes no turns and which enemies prefer."],
        ],
    },
    Table {
        name: "Area",
        doc: "A part of the field.",
        fields: &[
            ["shape?", r#""circle"|"square"|"cone"|"line""#, "The default is `\"circle\"`."],
            ["at?", "Unit|Point", "Its centre, or where it starts. The default is the owner."],
            ["toward?", "Unit|Point", "What a cone or a line points at. The default is the aim."],
            ["radius?", "number", "Metres; for a cone or a line, its length. The default is 1."],
            ["spread?", "number", "A cone's angle in degrees (90), or a line's width in metres (1)."],
            ["team?", "Team", "Whom it catches. The default is `\"either\"`."],
            ["ms?", "number", "For an area that is placed: how long it stays."],
            ["triggers?", "number", "For an area that is placed: how many times it catches someone."],
        ],
    },
    Table {
        name: "Decision",
        doc: "What a policy's `choose` is asked.",
        fields: &[
            ["options", "Option[]", "The unit's abilities, or its reactions."],
            ["movement", "number", "Metres that it may still move."],
            ["threat?", "Threat", "The attack, when a reaction is asked for."],
        ],
    },
    Table {
        name: "Option",
        doc: "One ability in a `Decision`.",
        fields: &[
            ["ability", "string", "Its id."],
            ["refusal?", r#""range"|"charge""#, "What it lacks before it can be used."],
            ["targets", "Unit[]", "Whom it can reach now."],
            ["team", "Team", "Whom it is for."],
            ["count", "integer", "How many targets it takes."],
            ["damage", "number", "What a middling roll would deal to one target."],
            ["healing", "number", "What a middling roll would heal one target by."],
            ["effects", "integer", "How many effects, statuses and affects it has."],
            ["cost", "number", "The sum of its costs."],
            ["range?", "number", "Metres that it reaches."],
            ["min_range", "number", "Metres within which it cannot be used."],
            ["radius", "number", "The radius of its area, or 0."],
            ["shape?", "string", "The shape of that area."],
            ["buff?", "string", "A buff that it gives."],
            ["harmful?", "boolean", "Whether its effects harm their target."],
            ["cleanses?", "boolean", "Whether it removes debuffs."],
            ["aimed?", "boolean", "Whether it can be cast at a point."],
            ["automatic?", "boolean", "Whether it picks its own targets."],
            ["chargeable?", "boolean", "Whether it can be charged now."],
            ["free?", "boolean", "Whether the turn goes on after it."],
            ["blocks?", "boolean", "Whether it is a reaction that blocks all damage."],
            ["intercepts?", "boolean", "Whether it is a reaction that takes an ally's hit."],
        ],
    },
    Table {
        name: "Threat",
        doc: "The attack that a reaction would answer.",
        fields: &[
            ["ability", "string", "Its id."],
            ["attacker", "Unit", "Who makes it."],
            ["target", "Unit", "Whom it is aimed at."],
            ["damage", "number", "What a middling roll would deal."],
        ],
    },
    Table {
        name: "Choice",
        doc: "What `choose` answers: one of `ability`, `charge`, `move` and `sneak`.",
        fields: &[
            ["ability?", "string", "The ability to use."],
            ["target?", "Unit", "Its target."],
            ["targets?", "Unit[]", "Its targets."],
            ["aim?", "Point", "The point to cast it at."],
            ["charge?", "string", "The ability to charge."],
            ["move?", "Point", "Where to move."],
            ["sneak?", "boolean", "Starts to sneak."],
        ],
    },
    Table {
        name: "Param",
        doc: "One setting in `params`. Its `type` alone may stand for it.",
        fields: &[
            [
                "type?",
                "string",
                "`number`, `amount` (from 0 up), `boolean`, `text`, `formula`, `stat`, `buff`, `character`, \
                 `damage_type`, `any`, or choices such as `ally|enemy`. A final `?` makes it optional.",
            ],
            ["default?", "any", "Its value when it is left out."],
            ["aliases?", "string[]", "Other names that the setting may be given under."],
            ["doc?", "string", "What it means."],
        ],
    },
    Table {
        name: "Targeting",
        doc: "A behaviour's `targeting`. What the ability says itself goes first.",
        fields: &[
            ["targets?", "Targets", "As an ability's `Targets`. A setting of this name overrides it."],
            ["team?", "Team", "As an ability's `Team`. A setting of this name overrides it."],
            ["amount?", r#""damage"|"healing"|"other""#, "What policies should take its `damage` setting for."],
            ["point?", "boolean|string", "Whether it can be cast at a point, or the setting that makes it so."],
            ["direction?", "boolean|string", "Whether it can be cast in a direction, or the setting that makes it so."],
            ["range?", "string", "The name of the setting that gives its range."],
            ["count?", "string", "The name of the setting that gives its number of targets."],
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
pub(super) struct Signature {
    /// Each name and type.
    pub parameters: Vec<(&'static str, &'static str)>,
    pub result: Option<&'static str>,
}

impl Signature {
    pub fn parse(text: &'static str) -> Signature {
        let (list, result) = text[1..].rsplit_once(')').expect("a signature has its parameters in brackets");
        let mut depth = 0;
        let ends_parameter = |c: char| {
            depth += i32::from(c == '<') - i32::from(c == '>');
            c == ',' && depth == 0
        };
        let parameters = list.split(ends_parameter).filter_map(|part| part.trim().split_once(": ")).collect();
        Signature { parameters, result: result.strip_prefix(": ") }
    }

    pub fn names(&self) -> String {
        self.parameters.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
    }

    /// A hook's, after `self`.
    pub fn of(hook: Hook) -> Signature {
        let mut signature = Signature::parse(hook.signature());
        signature.parameters.insert(0, ("ctx", "Context"));
        signature
    }
}

impl std::fmt::Display for Signature {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parameters: Vec<String> = self.parameters.iter().map(|(name, of)| format!("{name}: {of}")).collect();
        write!(f, "({})", parameters.join(", "))?;
        self.result.map_or(Ok(()), |result| write!(f, ": {result}"))
    }
}
