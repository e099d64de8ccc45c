//! Loads 100 mods with 10,000 skills and 1,000 scripts, and a tenth of that. Time and memory may grow 12-fold.
//!
//! Each load runs in a process of its own, so that its peak memory is its own.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::json;
use skillforge::Engine;

const SKILLS_PER_MOD: usize = 100;
const SCRIPTS_PER_MOD: usize = 10;
/// Each figure is from the best of this many, and the two sizes take turns, so that a busy moment spoils no ratio.
const RUNS: usize = 11;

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
fn write_mod(directory: &Path, number: usize) {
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

/// Only Linux tells this without a dependency.
fn peak_megabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

fn load_once(directory: &str) {
    let start = Instant::now();
    let engine = Engine::builder().mods_dir(directory).load();
    let (seconds, megabytes) = (start.elapsed().as_secs_f64(), peak_megabytes());
    assert!(engine.diagnostics().is_empty(), "{:#?}", engine.diagnostics());
    assert_eq!(engine.list("skill").unwrap().len(), engine.mods().len() * SKILLS_PER_MOD);
    println!("{seconds} {}", megabytes.unwrap_or(f64::NAN));
}

/// The seconds and megabytes of one load.
fn load_in_child(directory: &Path) -> (f64, f64) {
    let output = Command::new(std::env::current_exe().unwrap()).arg("--load").arg(directory).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let figures = String::from_utf8(output.stdout).unwrap();
    let (seconds, megabytes) = figures.trim().split_once(' ').unwrap();
    (seconds.parse().unwrap(), megabytes.parse().unwrap())
}

fn main() {
    if let Some(directory) = std::env::args().skip_while(|argument| argument != "--load").nth(1) {
        return load_once(&directory);
    }
    let mut sizes = [10, 100].map(|mods| {
        let directory = tempfile::tempdir().unwrap();
        (0..mods).for_each(|number| write_mod(directory.path(), number));
        (mods, directory, (f64::MAX, 0.0))
    });
    for _ in 0..RUNS {
        for (_, directory, best) in &mut sizes {
            *best = std::cmp::min_by(*best, load_in_child(directory.path()), |a, b| a.0.total_cmp(&b.0));
        }
    }
    let [tenth, full] = sizes.map(|(mods, _, (seconds, megabytes))| {
        let (skills, scripts) = (mods * SKILLS_PER_MOD, mods * SCRIPTS_PER_MOD);
        println!("{mods} mods, {skills} skills, {scripts} scripts: {:.0} ms, peak {megabytes:.0} MB", seconds * 1e3);
        (seconds, megabytes)
    });
    println!("ten times the content: {:.1} times the time, {:.1} times the memory", full.0 / tenth.0, full.1 / tenth.1);
}
