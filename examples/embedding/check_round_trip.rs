//! A regression test that a game's own test suite could hold: every script must come back the same.
//!
//! `cargo run --example check_round_trip`

const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../coin-run");

fn main() {
    gdts::assert_round_trips(GAME);
    println!("Every script comes back.");
}

#[test]
fn the_game_comes_back() {
    gdts::assert_round_trips(GAME);
}
