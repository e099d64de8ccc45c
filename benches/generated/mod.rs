//! Mods of any number, for the benchmarks of loading and of editing.

use std::fs;
use std::path::Path;

use serde_json::json;

pub const SKILLS_PER_MOD: usize = 100;
pub const SCRIPTS_PER_MOD: usize = 10;

const SCRIPT: &str = "local skill = {}

function skill:on_battle_start(ctx)
  for _, enemy in ipairs(ctx:enemies()) do
    enemy:multiply(1 - self.value.bonus / 10)
  end
end

function skill:get_power_modifier(ctx, power)
  if ctx:chance(self.value.chance) then
    ctx:log(self.owner.name .. ' strikes')
    return 1 + self.value.bonus
  end
end

return skill
";

/// A mod with a file for each skill, translations, and a dependency on the mod before it, which it patches.
pub fn write_mod(directory: &Path, number: usize) {
    let write = |path: String, text: String| {
        let path = directory.join(format!("mod{number}")).join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    let mut locale = String::new();
    for index in 0..SKILLS_PER_MOD {
        let id = format!("skill_{number}_{index}");
        let skill = json!({
            "Kind": "skill",
            "Id": id,
            "Name": format!("skills/{id}_name"),
            "Description": format!("skills/{id}"),
            "Rare": index % 5,
            "Behavior": format!("script_{number}_{}", index % SCRIPTS_PER_MOD),
            "Value": { "chance": 0.25, "bonus": 0.5 },
            "Effects": [{ "Key": "recruit", "Value": 1, "Percent": true }],
        });
        write(format!("skills/{id}.json"), format!("{skill:#}"));
        locale += &format!("skills/{id}_name=Skill {index}\nskills/{id}={{value.chance:%}} to hit harder\n");
    }
    write("locale/en.properties".into(), locale);
    (0..SCRIPTS_PER_MOD).for_each(|index| write(format!("behaviors/script_{number}_{index}.lua"), SCRIPT.into()));
    let earlier = number.saturating_sub(1);
    let depends = Vec::from_iter((number > 0).then(|| format!("mod{earlier}>=1")));
    write("manifest.json".into(), json!({ "version": "1.0", "depends": depends }).to_string());
    write("patches/skill.json".into(), json!({ "Id": format!("skill_{earlier}_0"), "Priority": 1 }).to_string());
}
