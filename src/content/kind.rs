//! The kinds of thing that a mod defines. Each is one row of the table at the end.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::resolved::{AbilityLinks, BuffTraits, CharacterSheet, ItemLinks, ResourceLinks, RulesetLinks, SkillLinks};
use super::{
    Ability, BehaviorRef, Binding, BindingId, Buff, Character, Class, Data, Declarations, DeclaredHook, Entries,
    Equipment, FieldInfo, Locales, Meta, NamedFormula, Other, Perk, Race, Record, Resource, Ruleset, Shortcuts, Skill,
    Stat, Table, fold_key,
};
use crate::{Id, Limits};

/// The body of a definition of some kind.
pub(crate) trait Content: Record + Clone + Send + Sync + 'static {
    const KIND: Kind;

    /// What the rules need of it with every id looked up, which [`Registry::resolve`] works out.
    type Resolved: Clone + Default + Send + Sync;

    /// For a kind that can run a script: the behaviour that it names, and the data that it hands over.
    fn script(&self) -> Option<(Option<&BehaviorRef>, &Data)> {
        None
    }
}

/// Whatever can make the table of each kind.
pub(crate) trait TableSource {
    fn table<T: Content>(&mut self) -> Table<T>;
}

/// Each row has the variant, the record, the registry's field, and the name with its other spellings. After `resolved`
/// comes its [`Content::Resolved`], and after `script` its [`Content::script`].
macro_rules! kinds {
    ($($kind:ident($record:ty) in $table:ident = [$($name:literal),+] $(, resolved $resolved:ty)? $(, script $script:path)?;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Kind {
            $($kind,)+
            /// A kind of the host's, kept as written.
            Other,
        }

        impl Kind {
            pub const KNOWN: [Kind; [$(Kind::$kind),+].len()] = [$(Kind::$kind),+];

            /// The name, then the other spellings that files and folders use.
            pub fn names(self) -> &'static [&'static str] {
                match self {
                    $(Kind::$kind => &[$($name),+],)+
                    Kind::Other => &["definition"],
                }
            }

            /// The keys of this kind, beside those that every kind has.
            pub fn fields(self) -> &'static [FieldInfo] {
                match self {
                    $(Kind::$kind => <$record>::fields(),)+
                    Kind::Other => &[],
                }
            }
        }

        $(impl Content for $record {
            const KIND: Kind = Kind::$kind;
            type Resolved = kinds!(@or $($resolved,)? ());

            $(fn script(&self) -> Option<(Option<&BehaviorRef>, &Data)> {
                $script(self)
            })?
        })+

        /// Every definition, final and typed. A reload builds a new registry; nothing changes one in use.
        #[derive(Clone, Default)]
        pub(crate) struct Registry {
            $(pub $table: Table<$record>,)+
            pub others: BTreeMap<Id, Table<Other>>,
            pub declarations: Declarations,
            /// Indexed by [`BindingId`].
            pub bindings: Vec<Binding>,
            /// Plays the units for which neither their character nor the ruleset names a policy.
            pub default_policy: Option<BindingId>,
            /// The behaviours that a matchup can name as a policy.
            pub policies: BTreeMap<Id, BindingId>,
            /// Whether any script mentions `story`. If none does, battles need no copy of the story's flags.
            pub reads_story: bool,
            pub shortcuts: Shortcuts,
            /// The stats that a formula would otherwise take for dice, such as `dF`.
            pub die_like_stats: Vec<Id>,
            /// The text of each named formula whose id may stand inside another formula, as no stat has that name.
            pub inline_formulas: rustc_hash::FxHashMap<Id, Id>,
            pub locales: Arc<Locales>,
            pub language: Id,
            pub limits: Limits,
        }

        impl Registry {
            pub fn table(&self, kind: Kind) -> &dyn Entries {
                static NONE: LazyLock<Table<Other>> = LazyLock::new(Table::default);
                match kind {
                    $(Kind::$kind => &self.$table,)+
                    Kind::Other => &*NONE,
                }
            }

            pub fn metas_mut(&mut self) -> impl Iterator<Item = &mut Meta> {
                let others = self.others.values_mut().flat_map(|table| &mut table.items).map(|item| &mut item.meta);
                others$(.chain(self.$table.items.iter_mut().map(|item| &mut item.meta)))+
            }

            /// A registry with a table of each of the engine's kinds, and nothing else yet.
            pub fn from_tables(source: &mut impl TableSource) -> Registry {
                Registry { $($table: source.table(),)+ ..Registry::default() }
            }
        }
    };
    (@or $first:ty $(, $other:ty)?) => { $first };
}

kinds! {
    Skill(Skill) in skills = ["skill", "skills"], resolved SkillLinks, script Skill::script;
    Ability(Ability) in abilities = ["ability", "abilities", "action", "actions"], resolved AbilityLinks, script Ability::script;
    Buff(Buff) in buffs = ["buff", "buffs"], resolved BuffTraits, script Buff::script;
    Character(Character) in characters = ["character", "characters", "enemies"], resolved CharacterSheet, script Character::script;
    Class(Class) in classes = ["class", "classes"], script Class::script;
    Race(Race) in races = ["race", "races"], script Race::script;
    Perk(Perk) in perks = ["perk", "perks"], script Perk::script;
    Item(Equipment) in items = ["item", "items"], resolved ItemLinks, script Equipment::script;
    Stat(Stat) in stats = ["stat", "stats"];
    Formula(NamedFormula) in formulas = ["formula", "formulas"];
    Ruleset(Ruleset) in rulesets = ["ruleset", "rulesets"], resolved RulesetLinks, script Ruleset::script;
    Resource(Resource) in resources = ["resource", "resources"], resolved ResourceLinks;
    Hook(DeclaredHook) in hooks = ["hook", "hooks"];
}

impl Content for Other {
    const KIND: Kind = Kind::Other;
    type Resolved = ();
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The one name of a kind, the engine's or another, however a file spells it.
    pub fn own_name(written: &str) -> Id {
        Kind::named(written).map_or_else(|| super::snake_case(written).into(), |kind| kind.name().into())
    }

    pub fn named(name: &str) -> Option<Kind> {
        let folded = fold_key(name);
        Kind::KNOWN.into_iter().find(|kind| kind.names().contains(&folded.as_str()))
    }
}
