//! What mods define: the typed kinds, how JSON becomes them, and the frozen registry that holds them.

mod background;
mod data;
mod describe;
#[macro_use]
mod field;

mod declared;
mod hook;
mod json;
mod kind;
mod kinds;
mod locale;
mod registry;
mod resolved;
mod scalar;
mod shortcuts;
mod slot;
mod stat_code;
mod table;

pub(crate) use background::Background;
pub(crate) use data::{Data, number_json};
pub(crate) use declared::{
    BehaviorKeys, Declarations, Declaring, FormerIds, KIND_OF_KINDS, Key, KeyDeclaration, Keys, Numeric, Object,
    Reading, TYPE_WORDS, Type, engine_keys, find_given,
};
pub(crate) use describe::{fill_description, fill_description_at, fill_description_with};
pub(crate) use field::{Field, FieldInfo, Link, Reader, Record, Setting, Shape, Target, repeated_key};
pub(crate) use hook::{Answer, Hook, Hooks, Purity, Runs};
pub(crate) use json::{Json, Member, Node, fold_key, snake_case};
pub(crate) use kind::{Content, Kind, Registry, TableSource};
pub(crate) use kinds::*;
pub use kinds::{AppliesIn, Op, Rarity, Stacking};
pub(crate) use locale::{Locales, Translation};
pub(crate) use registry::{Binding, BindingId, Entry, Meta};
pub use registry::{Change, ChangeKind};
pub(crate) use resolved::{Giver, Grant, Passive, Prevents, Requirement};
pub(crate) use scalar::{
    Amount, Arithmetic, BehaviorRef, ByResource, Condition, Cost, Formula, Fraction, Named, Percent, Picture, Ref,
};
pub(crate) use shortcuts::{Bounds, Shortcuts, StatDefault};
pub(crate) use slot::{Slot, TypedValues, position_in_list};
pub(crate) use stat_code::StatCode;
pub(crate) use table::{
    AbilityId, BuffId, CharacterId, Entries, HookId, Item, ResourceId, RulesetId, SkillId, Table, unknown_item,
};

pub(crate) use crate::stat::{ENGINE_STATS, engine_stat, stat_code};
