//! The pieces of Markdown that the reference pages are made of.

/// A link to the heading of this name.
pub(super) fn link(name: &str) -> String {
    format!("[{name}](#{})", name.to_lowercase().replace(' ', "-").replace('.', ""))
}

pub(super) fn code(text: &str) -> String {
    format!("`{text}`")
}

/// A Markdown table, after a blank line.
pub(super) fn table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let mut text = format!("\n| {} |\n|{}\n", headings.join(" | "), "---|".repeat(N));
    for row in rows {
        text += &format!("| {} |\n", row.map(|cell| cell.trim().replace('|', "\\|")).join(" | "));
    }
    text
}
