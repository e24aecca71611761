//! The spellings of a number that Godot reads alike.

use smol_str::format_smolstr;

use crate::Name;

/// Godot divides the digits by a power of ten. Up to this many, both are exact however many zeros follow.
const EXACT_DIGITS: usize = 15;

/// In lower case, and without zeros that say nothing. A `float` stays one.
pub fn shortest(digits: &Name) -> Name {
    if digits.starts_with("0x") {
        return digits.to_ascii_lowercase().into();
    }
    if let Some((mantissa, exponent)) = digits.split_once('e') {
        let sign = if exponent.starts_with('-') { "-" } else { "" };
        return match exponent.trim_start_matches(['-', '0', '_']) {
            "" if mantissa.contains('.') => shortest(&mantissa.into()),
            "" => format_smolstr!("{mantissa}.0"),
            power => format_smolstr!("{mantissa}e{sign}{power}"),
        };
    }
    match digits.split_once('.') {
        Some((whole, fraction)) if fraction.ends_with('0') && digits.len() <= EXACT_DIGITS + 1 => {
            let fraction = fraction.trim_end_matches(['0', '_']);
            format_smolstr!("{whole}.{}", if fraction.is_empty() { "0" } else { fraction })
        }
        _ => digits.clone(),
    }
}
