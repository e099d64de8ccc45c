//! The transport of `skillforge rpc`: a message on each line.

use std::io::{self, BufRead, Read, Write};

use super::Server;

impl Server {
    /// Answers each line of `input` with a line on `output`, until the input ends. Blank lines are skipped.
    ///
    /// A line past the message limit gets an error, and is never held in memory whole.
    ///
    /// # Errors
    /// If reading or writing fails.
    pub fn serve_lines(&self, mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
        let with_line_end = |bytes: usize| (bytes as u64).saturating_add("\r\n".len() as u64);
        loop {
            let mut line = Vec::new();
            if input.by_ref().take(with_line_end(self.message_bytes)).read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            }
            let most = with_line_end(self.limit_for(&line));
            if !line.ends_with(b"\n") {
                input.by_ref().take(most - line.len() as u64).read_until(b'\n', &mut line)?;
            }
            let message = match line.strip_suffix(b"\n") {
                Some(whole) => whole.strip_suffix(b"\r").unwrap_or(whole),
                None if line.len() as u64 == most => {
                    input.skip_until(b'\n')?;
                    &line
                }
                None => &line,
            };
            if message.len() <= self.message_bytes && message.trim_ascii().is_empty() {
                continue;
            }
            if let Some(reply) = self.handle(message) {
                output.write_all((reply + "\n").as_bytes())?;
                output.flush()?;
            }
        }
    }
}
