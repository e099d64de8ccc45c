//! Turns the bytes of a file, however an editor or a shell saved it, into text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub(crate) struct Decoded {
    /// Without a byte-order mark, and with every line ending in `\n`.
    pub text: String,
    /// Where the first byte that was not UTF-8 stands, if the file had to be read as Windows-1252.
    pub guessed_at: Option<usize>,
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Decoded, String> {
    if bytes.starts_with(b"\xFF\xFE\0\0") || bytes.starts_with(b"\0\0\xFE\xFF") {
        return Err("the file is saved as UTF-32".to_owned());
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_encoding(bytes), 0));
    let body = &bytes[mark..];
    let decoded = match encoding.decode_without_bom_handling_and_without_replacement(body) {
        Some(text) => Decoded { text: tidy(&text), guessed_at: None },
        None if encoding == UTF_8 => {
            let (good, rest) = body.split_at(Encoding::utf8_valid_up_to(body));
            let good = String::from_utf8_lossy(good);
            let rest = WINDOWS_1252.decode_without_bom_handling(rest).0;
            Decoded { text: tidy(&format!("{good}{rest}")), guessed_at: Some(tidy(&good).len()) }
        }
        None => return Err(format!("the file starts as {} but is damaged", encoding.name())),
    };
    if memchr::memchr(0, decoded.text.as_bytes()).is_some() {
        return Err("the file holds binary data, or text in mixed encodings".to_owned());
    }
    Ok(decoded)
}

/// Every format that we read starts with ASCII, which UTF-16 pads with zeros.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ => UTF_8,
    }
}

fn tidy(text: &str) -> String {
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches(['\0', '\u{1A}']);
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return text.to_owned();
    }
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}
