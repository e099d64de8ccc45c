//! Runs the manual's examples, and follows its links.
//!
//! Each page is played from top to bottom in an empty folder. A fenced block with `file=PATH` in its info string is
//! written there. In a `console` block each `$ skillforge ...` (or `$ cd DIR`) is run, and the lines under it must
//! appear in its output in that order, where `...` is a gap and runs of spaces count as one. A command must succeed
//! unless its expected output shows an error or a failure. One with `--watch` runs until the next command, and a
//! `console` block without a command is what it prints next.

mod support;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use support::Folder;

/// How long a command may be silent before its example counts as broken.
const PATIENCE: Duration = Duration::from_secs(60);

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<PathBuf> = docs.filter(|path| path.extension().is_some_and(|found| found == "md")).collect();
    pages.push(root.join("README.md"));
    pages.sort();
    pages
}

struct Block {
    line: usize,
    info: String,
    lines: Vec<String>,
}

/// The fenced blocks of a page, and the lines outside them.
fn split(page: &str) -> (Vec<Block>, Vec<&str>) {
    let (mut blocks, mut prose, mut lines) = (Vec::new(), Vec::new(), page.lines().zip(1..));
    while let Some((text, line)) = lines.next() {
        let Some((indent, info)) = text.split_once("```").filter(|(indent, _)| indent.trim().is_empty()) else {
            prose.push(text);
            continue;
        };
        let body = lines.by_ref().map(|(text, _)| text).take_while(|text| text.trim() != "```");
        let body = body.map(|text| text.strip_prefix(indent).unwrap_or(text).to_owned()).collect();
        blocks.push(Block { line, info: info.to_owned(), lines: body });
    }
    (blocks, prose)
}

/// A command's words, as a shell would split them.
fn words(command: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for c in command.chars() {
        match (c, quote) {
            ('"' | '\'', None) => (quote, word) = (Some(c), Some(word.unwrap_or_default())),
            (_, Some(open)) if c == open => quote = None,
            (' ', None) => words.extend(word.take()),
            ('#', None) if word.is_none() => break,
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    words
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A command under way, with stdout and stderr as one stream, as a terminal shows them.
struct Running {
    child: Child,
    lines: Receiver<String>,
    seen: String,
    /// How much of `seen` has been matched.
    position: usize,
}

impl Running {
    fn start(arguments: &[String], folder: &Path) -> Running {
        let ((reader, writer), (sender, lines)) = (std::io::pipe().unwrap(), mpsc::channel());
        let mut command = Command::new(env!("CARGO_BIN_EXE_skillforge"));
        command.args(arguments).current_dir(folder).env_remove("RUST_LOG").env_remove("CLICOLOR_FORCE");
        command.stdin(std::process::Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let child = command.spawn().unwrap();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|l| sender.send(l))
        });
        Running { child, lines, seen: String::new(), position: 0 }
    }

    fn read_line(&mut self) -> bool {
        self.lines.recv_timeout(PATIENCE).map(|line| self.seen += &(squeezed(&line) + "\n")).is_ok()
    }

    fn expect(&mut self, lines: &[String]) -> Result<(), String> {
        for piece in lines.iter().flat_map(|line| line.split("...")).map(squeezed) {
            self.position += loop {
                match self.seen[self.position..].find(&piece) {
                    Some(start) => break start + piece.len(),
                    None if self.read_line() => {}
                    None => return Err(format!("`{piece}` is missing from, or out of order in:\n{}", self.seen)),
                }
            };
        }
        Ok(())
    }

    fn finish(mut self, may_fail: bool) -> Result<(), String> {
        while self.read_line() {}
        if self.lines.try_recv() != Err(mpsc::TryRecvError::Disconnected) {
            return Err(format!("it does not end:\n{}", self.seen));
        }
        match self.child.wait().unwrap().code() {
            Some(0) => Ok(()),
            Some(1 | 2) if may_fail => Ok(()),
            status => Err(format!("its exit status is {status:?}:\n{}", self.seen)),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

struct Reader {
    folder: Folder,
    inside: PathBuf,
    watching: Option<Running>,
    commands: usize,
}

impl Reader {
    fn follow(&mut self, block: &Block) -> Result<(), String> {
        if let Some(path) = block.info.split_whitespace().find_map(|word| word.strip_prefix("file=")) {
            self.folder.write(self.inside.join(path).to_str().unwrap(), block.lines.join("\n") + "\n");
        } else if block.info.trim() == "console" {
            for step in block.lines.chunk_by(|_, next| !next.starts_with("$ ")) {
                match step[0].strip_prefix("$ ") {
                    Some(command) => self.run(command, &step[1..]).map_err(|why| format!("$ {command}\n{why}"))?,
                    None => self.watching.as_mut().ok_or("this output has no command")?.expect(step)?,
                }
            }
        }
        Ok(())
    }

    fn run(&mut self, command: &str, expected: &[String]) -> Result<(), String> {
        self.watching = None;
        let words = words(command);
        match words[0].as_str() {
            "cd" => self.inside.push(&words[1]),
            "skillforge" => {
                self.commands += 1;
                let mut running = Running::start(&words[1..], &self.folder.path(&self.inside));
                running.expect(expected)?;
                if words.iter().any(|word| word == "--watch" || word == "serve") {
                    self.watching = Some(running);
                } else {
                    let shows_failure = |line: &String| ["error", "FAIL"].iter().any(|word| line.contains(word));
                    running.finish(expected.iter().any(shows_failure))?;
                }
            }
            _ => return Err("only `skillforge` and `cd` are run; fence other commands as `sh`".to_owned()),
        }
        Ok(())
    }
}

/// How many commands were run.
fn play(page: &str) -> Result<usize, String> {
    let mut reader = Reader { folder: Folder::with(&[]), inside: PathBuf::new(), watching: None, commands: 0 };
    for block in split(page).0 {
        reader.follow(&block).map_err(|why| format!("{}: {why}", block.line))?;
    }
    Ok(reader.commands)
}

/// `SKILLFORGE_PAGE=tutorial` plays just that page.
#[test]
fn every_example_does_what_its_page_says() {
    let only = std::env::var("SKILLFORGE_PAGE").ok();
    let mut pages = pages();
    pages.retain(|path| only.as_ref().is_none_or(|name| path.file_stem().unwrap() == name.as_str()));
    let play_page = |path: &PathBuf| {
        play(&std::fs::read_to_string(path).unwrap()).map_err(|why| format!("{}:{why}", path.display()))
    };
    let outcomes: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = pages.iter().map(|path| scope.spawn(move || play_page(path))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let failures: Vec<&str> =
        outcomes.iter().filter_map(|outcome| outcome.as_ref().err().map(String::as_str)).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
    assert!(outcomes.iter().flatten().sum::<usize>() > 0, "no example was run");
}

#[test]
fn a_wrong_example_is_caught() {
    let page = |lines: &str| play(&format!("```console\n{lines}\n```"));
    assert_eq!(page("$ skillforge roll '20 + 22'  # a comment\n42"), Ok(1));
    assert!(page("$ skillforge roll '20 + 22' --seed 1\n43").unwrap_err().contains("`43` is missing"));
    assert!(page("$ skillforge roll '20 +'").unwrap_err().contains("exit status"));
}

/// The anchors that a Markdown viewer gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = split(page).1.into_iter().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let text = heading.trim_start_matches('#').trim().to_lowercase();
        text.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_relative_link_leads_somewhere() {
    let (mut broken, mut followed) = (Vec::new(), 0);
    for path in pages() {
        let page = std::fs::read_to_string(&path).unwrap();
        let without_code = |line: &str| line.split('`').step_by(2).collect::<String>();
        let prose: String = split(&page).1.into_iter().map(without_code).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split([')', ' ']).next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = || anchors(&std::fs::read_to_string(&target).unwrap()).iter().any(|found| found == anchor);
            if !target.exists() || !anchor.is_empty() && !has_anchor() {
                broken.push(format!("{}: {link}", path.display()));
            }
            followed += 1;
        }
    }
    assert!(broken.is_empty() && followed > 0, "\n{}", broken.join("\n"));
}
