// The JSON of the types that implement `Serialize` or `Deserialize` by hand. This file is read, and is not compiled.
// `#[serde(default)]` marks what may be missing.

/// A problem: what is wrong, where, and what to do about it.
struct Diagnostic {
    severity: Severity,
    message: String,
    r#mod: Option<String>,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    hint: Option<String>,
    /// Why a call was refused, such as `unknown` or `cooldown`.
    #[serde(default)]
    code: String,
    #[serde(default)]
    notes: Vec<String>,
    /// The same problem in other places.
    #[serde(default)]
    repeats: Vec<Diagnostic>,
}

/// Who and what made something happen.
#[serde(default)]
struct Cause {
    unit: String,
    unit_name: String,
    side: Side,
    slot: u32,
    skill: String,
    buff: String,
    ability: String,
    source_name: String,
}

/// One die of a roll.
struct Die {
    sides: u32,
    value: i32,
    kept: bool,
    #[serde(default)]
    fudge: bool,
}

/// A unit for a battle. It has exactly one of `id`, `character` and `entity`.
#[serde(default)]
struct Fighter {
    /// A unit from the game's own database.
    id: String,
    /// A fresh unit of this character.
    character: String,
    /// This entity of the session, with its skills, buffs and wounds.
    entity: String,
    name: String,
    stats: BTreeMap<String, f64>,
    skills: Vec<String>,
    abilities: Vec<String>,
    class: String,
    race: String,
    equipment: Vec<String>,
    /// By skill or ability.
    ranks: BTreeMap<String, u32>,
    /// One stack for each.
    buffs: Vec<String>,
    /// What it starts with. The stat of the same name is the maximum.
    resources: BTreeMap<String, f64>,
    position: Point,
}
