//! Reads the language at the end of a locale file's name.

use language_tags::LanguageTag;

/// A language, a script and a region, and one variant.
const MOST_SUBTAGS: usize = 4;

/// The language tag that a name such as `pt_br`, `ui_en` or `cards_zh-Hant` ends in. `None` if it has none.
///
/// `pt_br` could as well be Breton after the prefix `pt`, and `my_de` Burmese as spoken in Germany. So what stands
/// before a language in another of the mod's `names` is taken for a prefix here too, as is `my`.
pub(super) fn language_of(name: &str, names: &[&str]) -> Option<LanguageTag> {
    let parts: Vec<&str> = name.split('_').collect();
    let last = parts.len() - 1;
    let is_prefix = |word: &str| {
        let after_it = |other: &&str| other.strip_prefix(word)?.strip_prefix('_').map(str::to_owned);
        word == "my"
            || names.iter().filter_map(after_it).any(|rest| is_language(&rest) && !is_registered(&[word, &rest]))
    };
    let starts_the_tag = |first: usize| match parts[first..] {
        // English is no prefix, also before a region that does not exist, as in `en_uk`.
        [language, _] if language.eq_ignore_ascii_case("en") => true,
        [language, region] if is_language(region) => {
            let is_marked = region.chars().all(|c| c.is_ascii_uppercase());
            language.len() == 2 && is_registered(&parts[first..]) && (is_marked || !is_prefix(language))
        }
        // `mod` and `hud` are languages too, and `pt` and `zh` extensions of one.
        [_, language, _, ..] if language.len() == 2 && is_registered(&parts[first + 1..]) => false,
        _ => is_registered(&parts[first..]),
    };
    let first = (parts.len().saturating_sub(MOST_SUBTAGS)..last).find(|&first| starts_the_tag(first)).unwrap_or(last);
    let tag = LanguageTag::parse(&parts[first..].join("-")).ok()?;
    (tag.primary_language().len() <= 3).then_some(tag)
}

/// Whether a word is the two-letter code of a language.
fn is_language(word: &str) -> bool {
    word.len() == 2 && is_registered(&[word])
}

fn is_registered(subtags: &[&str]) -> bool {
    LanguageTag::parse(&subtags.join("-")).is_ok_and(|tag| tag.is_valid() && tag.extended_language().is_none())
}
