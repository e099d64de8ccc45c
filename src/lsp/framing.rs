//! Reads messages from a stream. The protocol crate's own reader gives up at the first that is malformed.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

const LENGTH_HEADER: &str = "content-length:";
const LONGEST_HEADER: u64 = 1 << 16;
const LONGEST_MESSAGE: u64 = 1 << 28;

pub(super) type Frame = Result<Message, Malformed>;

pub(super) struct Malformed {
    /// That of the request, if it has one.
    id: Value,
    code: ErrorCode,
    reason: String,
}

/// The next message. Whatever stands before its length is passed over. `None` at the end of the stream.
pub(super) fn read(input: &mut impl BufRead) -> Option<Frame> {
    let malformed = |code, reason: String| Malformed { id: Value::Null, code, reason };
    let mut length = None;
    let length = loop {
        let mut line = Vec::new();
        if input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok()? == 0 {
            return None;
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (line.rsplit_once(LENGTH_HEADER), length) {
            (Some((_, digits)), _) => match digits.trim().parse::<u64>() {
                Ok(bytes @ ..=LONGEST_MESSAGE) => length = Some(bytes),
                _ => {
                    let reason = format!("`Content-Length` takes a number up to {LONGEST_MESSAGE}");
                    return Some(Err(malformed(ErrorCode::ParseError, reason)));
                }
            },
            (None, Some(bytes)) if line.trim().is_empty() => break bytes,
            (None, _) => {}
        }
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    // Half of an emoji, as an editor may hold while one is typed, is read as a stand-in of the same width.
    let value = serde_json::from_slice(&body).or_else(|_| serde_json::from_str(&without_lone_surrogates(&body)));
    Some(value.map_err(|error| malformed(ErrorCode::ParseError, format!("this is no JSON: {error}"))).and_then(message))
}

fn message(value: Value) -> Frame {
    let id = value.get("id").cloned().unwrap_or_default();
    match serde_json::from_value(value) {
        Ok(Message::Notification(_)) if !id.is_null() => None,
        parsed => parsed.ok(),
    }
    .ok_or_else(|| Malformed {
        id: if id.is_number() || id.is_string() { id } else { Value::Null },
        code: ErrorCode::InvalidRequest,
        reason: "this is no request, response or notification".to_owned(),
    })
}

fn without_lone_surrogates(body: &[u8]) -> String {
    const ESCAPE: usize = "\\uD800".len();

    let unit = |text: &str| u16::from_str_radix(text.get(..ESCAPE)?.strip_prefix("\\u")?, 16).ok();
    let body = String::from_utf8_lossy(body);
    let mut sound = String::new();
    let mut rest = &*body;
    while let Some(at) = rest.find('\\') {
        sound += &rest[..at];
        rest = &rest[at..];
        let (kept, length) = match unit(rest) {
            Some(0xD800..0xDC00) if matches!(unit(&rest[ESCAPE..]), Some(0xDC00..0xE000)) => (None, 2 * ESCAPE),
            Some(0xD800..0xE000) => (Some("\u{FFFD}"), ESCAPE),
            _ => (None, rest.ceil_char_boundary(2)),
        };
        sound += kept.unwrap_or(&rest[..length]);
        rest = &rest[length..];
    }
    sound + rest
}

impl Malformed {
    /// The protocol crate has no response without an id.
    pub fn answer(self, output: &mut dyn Write) -> io::Result<()> {
        let error = json!({ "code": self.code as i32, "message": self.reason });
        let body = json!({ "jsonrpc": "2.0", "id": self.id, "error": error }).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        output.flush()
    }
}
