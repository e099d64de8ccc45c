//! The hooks that a behaviour can have. The dispatcher, the checks, the annotations and the reference all read this table.

use super::{Data, HookId};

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
    /// In a ruleset's script, in place of the engine's own rule.
    AsRule,
    /// It stands for any function that a script has under a name of its own.
    ByName,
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
    Truth,
    Text,
    Unit,
    Result,
    AttackResult,
    /// What a lethal hit leads to.
    Fate,
    /// Any plain data.
    Any,
}

impl Answer {
    /// Whether a hook may return this, beside nothing.
    pub fn admits(self, answer: &Data) -> bool {
        match (self, answer) {
            (Answer::Verdict, Data::Text(word)) => ["WIN", "LOSS", "DRAW", "RETRY"].contains(&word.as_str()),
            (Answer::Result, Data::Text(word)) => ["WIN", "LOSS", "DRAW"].contains(&word.as_str()),
            (Answer::AttackResult, Data::Text(word)) => {
                ["hit", "crit", "saved", "miss", "fumble"].contains(&word.as_str())
            }
            (Answer::Fate, Data::Text(word)) => ["fall", "down"].contains(&word.as_str()),
            (Answer::Number, Data::Number(_))
            | (Answer::Truth, Data::Bool(_))
            | (Answer::Text, Data::Text(_))
            | (Answer::Unit, Data::Entity(_))
            | (Answer::Any, _)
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
            Answer::Truth => "`true` or `false`",
            Answer::Text => "a text",
            Answer::Unit => "a unit",
            Answer::Result => "\"WIN\", \"LOSS\" or \"DRAW\"",
            Answer::AttackResult => "\"hit\", \"crit\", \"saved\", \"miss\" or \"fumble\"",
            Answer::Fate => "\"fall\" or \"down\"",
            Answer::Any => "plain data",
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
    /// Return `false` to keep the buff with this id off the holder. Passives and triggers are not asked. It may only read.
    AllowBuff = "allow_buff" "(buff: string): boolean?", Anywhere, Truth, Answers;
    /// A round began.
    OnRoundStart = "on_round_start" "()", InEncounters, Ignored, Acts;
    /// A round ended, and what lasted until then has run out.
    OnRoundEnd = "on_round_end" "()", InEncounters, Ignored, Acts;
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
    /// The holder took `hit.amount` damage. After a lethal hit it has fallen by now.
    OnDamaged = "on_damaged" "(hit: Hit)", InEncounters, Ignored, Acts;
    /// The holder felled `hit.target`.
    OnKill = "on_kill" "(hit: Hit)", InEncounters, Ignored, Acts;
    /// The holder fell.
    OnDeath = "on_death" "(hit: Hit)", InEncounters, Ignored, Acts;
    /// The holder is about to walk in its turn. What this queues happens first, and may stop it.
    BeforeMove = "before_move" "(from: Point, to: Point)", InEncounters, Ignored, Acts;
    /// Returns the point that the holder really moves to.
    ModifyMove = "modify_move" "(to: Point): Point?", InEncounters, Table, Acts;
    /// The ability was used, and reached `targets`.
    OnUse = "on_use" "(targets: Unit[])", OnAbilities, Ignored, Acts;
    /// A unit was caught by an area or trail that the ability placed.
    OnEnter = "on_enter" "(unit: Unit)", OnAbilities, Ignored, Acts;
    /// Returns what `self.owner` does; nil passes. It may only read, and keep state.
    Choose = "choose" "(decision: Decision): Choice?", AsPolicy, Table, Decides;
    /// Queues what a round is made of. The default asks `next_turn` for turn after turn.
    PlayRound = "play_round" "()", AsRule, Ignored, Acts;
    /// Returns whose turn comes next; nil ends the round. The default goes once through everyone, by initiative.
    NextTurn = "next_turn" "(): Unit?", AsRule, Unit, Acts;
    /// Queues what a unit does with its turn, if it can act. The default has it move and use abilities.
    PlayTurn = "play_turn" "(unit: Unit)", AsRule, Ignored, Acts;
    /// Returns the ids of the abilities that a unit may choose from, in its turn or to react. It may only read.
    ListAbilities = "list_abilities" "(unit: Unit): string[]", AsRule, Table, Answers;
    /// Returns what one attack of an ability with `RollsToHit` comes to. The default rolls `Attack` against `Defence`.
    RollAttack = "roll_attack" "(hit: Hit): AttackResult", AsRule, AttackResult, Acts;
    /// Returns the damage of an attack that lands, before any hook; nil for none. The default rolls `Damage`.
    RollDamage = "roll_damage" "(hit: Hit): number?", AsRule, Number, Acts;
    /// Returns what the target's defences leave of damage. The default applies `Reduction`, and then armour.
    ReduceDamage = "reduce_damage" "(amount: number, hit: Hit): number", AsRule, Number, Acts;
    /// A hit left its target with no health. `"down"` keeps it in the fight, unable to act. The default is `"fall"`.
    TakeLethalHit = "take_lethal_hit" "(hit: Hit): Fate", AsRule, Fate, Acts;
    /// A side has no health left, or the rounds have run out. Returns the attacker's result; nil plays on.
    DecideWinner = "decide_winner" "(): Result?", AsRule, Result, Acts;
    /// A step that was queued, or a hook that a mod declares.
    Named = "(named)" "()", ByName, Any, Acts;
}

impl Hook {
    /// Those that a script defines under the names that they have here.
    pub fn listed() -> impl Iterator<Item = Hook> + Clone {
        Hook::ALL.iter().copied().filter(|hook| hook.runs() != Runs::ByName)
    }

    /// Whether nil is no answer.
    #[inline]
    pub fn needs_answer(self) -> bool {
        matches!(self, Hook::ListAbilities | Hook::RollAttack | Hook::ReduceDamage | Hook::TakeLethalHit)
    }

    pub fn named(name: &str) -> Option<Hook> {
        Hook::listed().find(|hook| hook.name() == name)
    }
}

/// A set of hooks. Declared ones share the bits that the engine's leave, so for those it may say yes in error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hooks(u64);

impl Hooks {
    #[inline]
    pub fn of(hook: Hook) -> Hooks {
        Hooks(1 << hook as u64)
    }

    #[inline]
    pub fn declared(hook: HookId) -> Hooks {
        const FIRST: usize = Hook::ALL.len();
        Hooks(1 << (FIRST + hook.index() % (u64::BITS as usize - FIRST)))
    }

    #[inline]
    pub fn meets(self, other: Hooks) -> bool {
        self.0 & other.0 != 0
    }

    /// The same with a bit for each of these.
    pub fn with_declared(mut self, declared: impl IntoIterator<Item = HookId>) -> Hooks {
        for hook in declared {
            self |= Hooks::declared(hook);
        }
        self
    }

    pub fn without(self, hook: Hook) -> Hooks {
        Hooks(self.0 & !Hooks::of(hook).0)
    }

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
