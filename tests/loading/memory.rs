//! Memory follows what a mod keeps, up to a limit.

use skillforge::Limits;

use crate::*;

fn within_one_mib(files: Vec<(String, String)>) -> Engine {
    let mut limits = Limits::default();
    limits.mod_bytes = 1 << 20;
    let files = files.into_iter().chain([("z.json".to_owned(), card("own"))]);
    builder(&[("healthy/a.json", &card("healthy"))]).mod_files("m", files).limits(limits).load()
}

#[test]
fn the_hosts_own_json_takes_no_memory_and_still_counts_for_the_hash() {
    let maps = |tile: &str| {
        let shapes = [
            format!(r#"{{ "tiles": [{}0] }}"#, tile.repeat(100_000)),
            format!("[{}[]]", "[{\"x\":1}],".repeat(20_000)),
        ];
        quiet(within_one_mib((0..6).map(|n| (format!("map{n}.json"), shapes[n % 2].clone())).collect()))
    };
    assert_eq!(ids(&maps("0,"), "skill"), ["healthy", "own"]);
    assert_ne!(maps("0,").mods_hash(), maps("1,").mods_hash());
}

#[test]
fn the_hosts_own_json_can_be_included_and_its_mistakes_are_reported() {
    let engine = load(&[
        ("m/a.json", r#"{ "Kind": "skill", "Id": "a", "Value": ${table} }"#),
        ("m/table.json", "[1, 2]"),
        ("m/broken.json", r#"{ "tiles": [1 2] }"#),
        ("m/late.json", r#"[[], { "x": 1, " KIND ": "skill", "I\u0064": "late" }]"#),
    ]);
    assert_eq!(ids(&engine, "skill"), ["a", "late"]);
    assert_eq!(skill(&engine, "a")["Value"], serde_json::json!([1, 2]));
    assert_problems(&engine, &["Error: m/broken.json:1:14 ... expected comma"]);
}

#[test]
fn whatever_would_take_too_much_is_refused_by_name_and_the_rest_loads() {
    let zeros = "0,".repeat(20_000);
    let items: String = (0..1100).map(|n| format!("{{ \"Id\": \"s{n}\" }},")).collect();
    let cases = [
        ("commented.json", format!("// a map\n[{zeros}]")),
        ("rows.json", format!("[{}]", "{ \"id\": 1 },".repeat(10_000))),
        ("held.json", format!(r#"{{ "Kind": "map", "Id": "a", "Tiles": [{zeros}] }}"#)),
        ("many.json", format!(r#"{{ "Kind": "skill", "Items": [{items}] }}"#)),
        ("sum.json", format!(r#"{{ "Kind": "formula", "Id": "f", "Formula": "{}1" }}"#, "1+".repeat(10_000))),
        ("long.lua", format!("--{}", " ".repeat(600_000))),
        ("long.scenario", "end\n".repeat(3_000)),
        ("locale/en.properties", "a=1\n".repeat(10_000)),
    ];
    for (path, text) in cases {
        let engine = within_one_mib(vec![(path.to_owned(), text)]);
        assert_problems(&engine, &[&format!("Error: m/{path} ... limit of 1 MiB of memory")]);
        assert_eq!(ids(&engine, "skill"), ["healthy", "own"], "{path}");
    }
}

/// Built in memory, each of these maps would take 100 MB.
#[cfg(target_os = "linux")]
#[test]
fn a_small_zip_of_large_maps_loads_under_a_cap_on_memory() {
    let folder = Folder::with(&[]);
    let map = format!(r#"{{"tiles":[{}0]}}"#, "0,".repeat(2_000_000));
    folder.write("mods/maps.zip", zip((0..4).map(|n| (format!("{n}.json"), &map))));
    let mut shell = std::process::Command::new("sh");
    shell.args([
        "-c",
        "ulimit -c 0; ulimit -v 262144; exec \"$0\" check --mods mods",
        env!("CARGO_BIN_EXE_skillforge"),
    ]);
    let output = support::Output::from(shell.current_dir(folder.path("")).output().unwrap());
    assert!(output.status == Some(0) && output.stdout.contains("no problems"), "{}", output.stderr);
}
