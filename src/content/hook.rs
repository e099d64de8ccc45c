//! The hooks that a behaviour can have. The dispatcher, the checks, the annotations and the reference all read this table.

use super::Data;

/// When a hook can be called at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Runs {
    InAnyBattle,
    InClashes,
    InEncounters,
    /// For buffs, in and out of battles.
    OnBuffs,
    /// For buffs anywhere, and for skills in battles.
    Anywhere,
    OnAbilities,
    AsPolicy,
}

/// What a hook may return, beside nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Ignored,
    Number,
    Verdict,
    /// `false`, or a text that gives the reason.
    Refusal,
    Table,
}

impl Answer {
    /// Whether a hook may return this, beside nothing.
    pub fn admits(self, answer: &Data) -> bool {
        match (self, answer) {
            (Answer::Verdict, Data::Text(word)) => ["WIN", "LOSS", "DRAW", "RETRY"].contains(&word.as_str()),
            (Answer::Number, Data::Number(_))
            | (Answer::Refusal, Data::Bool(_) | Data::Text(_))
            | (Answer::Table, Data::Table(_)) => true,
            _ => false,
        }
    }

    /// The same in words.
    pub fn wanted(self) -> &'static str {
        match self {
            Answer::Number | Answer::Ignored => "a finite number",
            Answer::Verdict => "\"WIN\", \"LOSS\", \"DRAW\" or \"RETRY\"",
            Answer::Refusal => "`false` or a reason",
            Answer::Table => "a table",
        }
    }
}

/// What a hook may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purity {
    /// Anything.
    Acts,
    /// Its own stores, the log and the dice.
    Decides,
    /// Nothing: it is a question, which may be asked any number of times.
    Answers,
}

macro_rules! hooks {
    ($(#[doc = $doc:literal] $variant:ident = $name:literal $signature:literal, $runs:ident, $answer:ident, $purity:ident;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Hook { $(#[doc = $doc] $variant),+ }

        impl Hook {
            pub const ALL: &[Hook] = &[$(Hook::$variant),+];

            pub fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }

            /// Its parameters after `self` and `ctx`, and its result, in LuaLS notation.
            pub fn signature(self) -> &'static str {
                [$($signature),+][self as usize]
            }

            pub fn doc(self) -> &'static str {
                [$($doc),+][self as usize].trim()
            }

            pub fn runs(self) -> Runs {
                [$(Runs::$runs),+][self as usize]
            }

            #[inline]
            pub fn answer(self) -> Answer {
                match self { $(Hook::$variant => Answer::$answer),+ }
            }

            #[inline]
            pub fn purity(self) -> Purity {
                match self { $(Hook::$variant => Purity::$purity),+ }
            }
        }
    };
}

hooks! {
    /// Phase 1: before anything is resolved.
    OnBattleStart = "on_battle_start" "()", InAnyBattle, Ignored, Acts;
    /// Phase 2: gets the holder's power so far, and returns a factor for it. Nil is 1.
    GetPowerModifier = "get_power_modifier" "(power: number): number?", InClashes, Number, Acts;
    /// Phase 3: every unit has its `power`, which `set_power` may change.
    OnPostPowerCalculation = "on_post_power_calculation" "()", InClashes, Ignored, Acts;
    /// Phase 4: gets the result for the holder's side, and may return another or `"RETRY"`. The first answer decides.
    OnBattleEnd = "on_battle_end" "(result: Result): Verdict?", InAnyBattle, Verdict, Acts;
    /// The buff got its first stack.
    OnApply = "on_apply" "()", OnBuffs, Ignored, Acts;
    /// The buff lost its last stack.
    OnRemove = "on_remove" "()", OnBuffs, Ignored, Acts;
    /// The holder's turn ended, or the buff's `TickSeconds` passed.
    OnTick = "on_tick" "()", OnBuffs, Ignored, Acts;
    /// An event reached the holder. `event.name` is its name, beside its fields.
    OnEvent = "on_event" "(event: Event)", Anywhere, Ignored, Acts;
    /// A round began.
    OnRoundStart = "on_round_start" "()", InEncounters, Ignored, Acts;
    /// The holder's turn began.
    OnTurnStart = "on_turn_start" "()", InEncounters, Ignored, Acts;
    /// The holder's turn ended, before its buffs tick.
    OnTurnEnd = "on_turn_end" "()", InEncounters, Ignored, Acts;
    /// Validate: return `false` or a reason to keep the holder from using an ability. It may only read.
    AllowUse = "allow_use" "(use: Use): boolean|string|nil", InEncounters, Refusal, Answers;
    /// Pay: returns what the holder pays from `use.pool` in place of `cost`. It may only read.
    ModifyCost = "modify_cost" "(cost: number, use: Use): number?", InEncounters, Number, Answers;
    /// Choose targets: returns the units that the holder's ability really goes to.
    ModifyTargets = "modify_targets" "(targets: Unit[], use: Use): Unit[]?", InEncounters, Table, Acts;
    /// Roll to hit: returns the holder's attack roll.
    ModifyAttack = "modify_attack" "(roll: number, hit: Hit): number?", InEncounters, Number, Acts;
    /// Roll to hit: returns the holder's defence or save.
    ModifyDefence = "modify_defence" "(roll: number, hit: Hit): number?", InEncounters, Number, Acts;
    /// Crit or fumble: returns the holder's `CritPercent`.
    ModifyCritPercent = "modify_crit_percent" "(percent: number, hit: Hit): number?", InEncounters, Number, Acts;
    /// Reaction: the holder blocked, intercepted or answered an attack.
    OnReaction = "on_reaction" "(hit: Hit)", InEncounters, Ignored, Acts;
    /// Returns the damage that the holder deals, before any reduction.
    ModifyDamageDealt = "modify_damage_dealt" "(amount: number, hit: Hit): number?", InEncounters, Number, Acts;
    /// Returns the damage that the holder takes, after reduction and armour and before rounding.
    ModifyDamageTaken = "modify_damage_taken" "(amount: number, hit: Hit): number?", InEncounters, Number, Acts;
    /// Returns the healing that the holder gives.
    ModifyHealingGiven = "modify_healing_given" "(amount: number, hit: Hit): number?", InEncounters, Number, Acts;
    /// Returns the healing that the holder gets, before rounding.
    ModifyHealingTaken = "modify_healing_taken" "(amount: number, hit: Hit): number?", InEncounters, Number, Acts;
    /// Effects: returns the turns that an effect of the holder's ability lasts; 0 withholds it.
    ModifyEffectTurns = "modify_effect_turns" "(turns: number, hit: Hit): number?", InEncounters, Number, Acts;
    /// The holder's ability dealt `hit.amount` damage.
    OnHit = "on_hit" "(hit: Hit)", InEncounters, Ignored, Acts;
    /// The holder took `hit.amount` damage.
    OnDamaged = "on_damaged" "(hit: Hit)", InEncounters, Ignored, Acts;
    /// The holder felled `hit.target`.
    OnKill = "on_kill" "(hit: Hit)", InEncounters, Ignored, Acts;
    /// The holder fell. It happens once.
    OnDeath = "on_death" "(hit: Hit)", InEncounters, Ignored, Acts;
    /// Returns the point that the holder really moves to.
    ModifyMove = "modify_move" "(to: Point): Point?", InEncounters, Table, Acts;
    /// The ability was used, and reached `targets`.
    OnUse = "on_use" "(targets: Unit[])", OnAbilities, Ignored, Acts;
    /// A unit was caught by an area or trail that the ability placed.
    OnEnter = "on_enter" "(unit: Unit)", OnAbilities, Ignored, Acts;
    /// Returns what `self.owner` does; nil passes. It may only read, and keep state.
    Choose = "choose" "(decision: Decision): Choice?", AsPolicy, Table, Decides;
}

impl Hook {
    pub fn named(name: &str) -> Option<Hook> {
        Hook::ALL.iter().copied().find(|hook| hook.name() == name)
    }
}

/// A set of hooks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hooks(u64);

impl Hooks {
    #[inline]
    pub fn has(self, hook: Hook) -> bool {
        self.0 & 1 << hook as u64 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Hook> {
        Hook::ALL.iter().copied().filter(move |hook| self.has(*hook))
    }
}

impl std::ops::BitOrAssign for Hooks {
    #[inline]
    fn bitor_assign(&mut self, other: Hooks) {
        self.0 |= other.0;
    }
}

impl FromIterator<Hook> for Hooks {
    fn from_iter<T: IntoIterator<Item = Hook>>(hooks: T) -> Hooks {
        Hooks(hooks.into_iter().fold(0, |set, hook| set | 1 << hook as u64))
    }
}
