//! The 21 named skills, each with powers worked out from its rule.

use skillforge::Outcome::{Draw, Loss, Win};

use crate::case::{Case, case, skill_tests};

/// The queen draws sign `number` of twelve, from 0, and every later pick takes the last candidate.
fn queen(number: u8) -> Case {
    case("100 queen_of_the_zodiacs, 200, 300", "1000, 400 surge").draws(&[(f64::from(number) + 0.5) / 12.0, 0.99])
}

fn souls(number: u8) -> Case {
    case("1000 entwined_souls, 2000 @kyo", "1000, 400 surge").draws(&[(f64::from(number) + 0.5) / 6.0, 0.99])
}

skill_tests! {
    surge: [case("100 surge, 100", "100").gives(&[125., 100.], &[100.])]
    berserk: [
        case("100 berserk", "1").draws(&[0.249]).gives(&[150.], &[1.]),
        case("100 berserk", "1").draws(&[0.25]).gives(&[100.], &[1.]),
    ]
    golden_egg: [
        case("100 golden_egg", "1").draws(&[0.009]).gives(&[300.], &[1.]),
        case("100 golden_egg", "1").draws(&[0.01]).gives(&[100.], &[1.]),
    ]
    lucky_7: [
        case("100 lucky_7", "1").draws(&[0.069]).gives(&[877.], &[1.]),
        case("100 lucky_7", "1").draws(&[0.07]).gives(&[7877.], &[1.]),
        case("100 lucky_7 surge", "1 guard").draws(&[0.769]).gives(&[112.5 + 7777.], &[1.]),
        case("100 lucky_7", "1").draws(&[0.77]).gives(&[100.], &[1.]),
    ]
    joker: [
        case("100 joker", "1").draws(&[0.499]).gives(&[175.], &[1.]),
        case("100 joker", "1").draws(&[0.5]).gives(&[25.], &[1.]),
    ]
    amber_sun: [
        case("100 amber_sun, 200 @agott, 300", "1").gives(&[115., 230., 300.], &[1.]),
        case("100 amber_sun @agott", "1").gives(&[115.], &[1.]),
        case("100 amber_sun, 100 amber_sun, 200 @agott", "1").gives(&[115., 115., 230.], &[1.]),
        case("100 amber_sun", "100 @agott").gives(&[100.], &[100.]),
    ]
    eternity: [
        case("100 eternity, 200 @himmel", "1").gives(&[118., 200.], &[1.]),
        case("100 eternity", "100 @himmel").gives(&[100.], &[100.]),
    ]
    feline_fealty: [
        case("100 feline_fealty, 200 @tohru", "1000").gives(&[110., 220.], &[975.]),
        case("100 feline_fealty @tohru", "1000").gives(&[110.], &[975.]),
        case("100 feline_fealty", "1000").gives(&[100.], &[1000.]),
    ]
    ephemerality: [
        case("100 ephemerality, 200 @frieren ephemerality", "1").gives(&[106., 212.], &[1.]),
        case("100 ephemerality", "1").gives(&[100.], &[1.]),
    ]
    guard: [case("100 guard, 100 guard", "100, 200").gives(&[100., 100.], &[90., 180.])]
    kamikaze: [
        case("100 kamikaze, 50", "100, 200 lucky_7").gives(&[0., 50.], &[100., 0.]),
        case("1 kamikaze, 2 kamikaze, 3 kamikaze", "100, 200").gives(&[0., 0., 3.], &[0., 0.]),
        // Absolute goes first, so this one is already eliminated.
        case("100 kamikaze, 100 absolute", "100").gives(&[0., 225.], &[100.]),
    ]
    onyx_moon: [
        case("100 onyx_moon", "100 guard, 100 surge").draws(&[0.]).gives(&[100.], &[100., 125.]),
        case("100 onyx_moon", "100 surge, 100 surge").gives(&[100.], &[100., 100.]),
        case("100 onyx_moon, 1 @coco", "100 surge, 100 surge").draws(&[0.9]).gives(&[100., 1.], &[100., 75.]),
        case("1 onyx_moon, 1 onyx_moon", "100 surge, 100 guard").draws(&[0.]).gives(&[1., 1.], &[100., 100.]),
        case("100 onyx_moon @coco", "100 queen_of_the_zodiacs, 100 defiance").draws(&[0.]).gives(&[100.], &[120., 105.]),
    ]
    queen_of_the_zodiacs: [
        queen(0).gives(&[120., 200., 300.], &[1000., 500.]),
        queen(1).gives(&[100., 200., 300.], &[1000., 400.]),
        queen(2).gives(&[105., 210., 315.], &[1000., 500.]),
        queen(3).gives(&[100., 200., 300.], &[930., 465.]),
        queen(4).gives(&[110., 200., 300.], &[1000., 500.]).ends(Loss, 1),
        queen(5).gives(&[100., 200., 300.], &[1000., 500.]).ends(Draw, 1),
        case("100 queen_of_the_zodiacs", "1").draws(&[5.5 / 12.]).ends(Win, 1),
        queen(6).gives(&[90., 200., 390.], &[1000., 500.]),
        queen(7).gives(&[1000., 200., 300.], &[1000., 500.]),
        queen(8).gives(&[500., 200., 300.], &[1000., 100.]),
        case("100 queen_of_the_zodiacs", "300, 0").draws(&[8.5 / 12., 0.99]).gives(&[300.], &[100., 0.]),
        queen(9).gives(&[109.18, 206., 309.], &[1000., 500.]),
        queen(10).gives(&[300., 200., 300.], &[1000., 500.]),
        queen(11).gives(&[100., 200., 300.], &[1000., 400.]),
    ]
    entwined_souls: [
        souls(0).gives(&[1000., 2000.], &[1000., 380.]),
        souls(1).gives(&[1060., 2120.], &[1000., 500.]),
        souls(2).gives(&[1000., 2000.], &[916., 458.]),
        souls(3).gives(&[1036. * 1.072, 2072.], &[1000., 500.]),
        souls(4).gives(&[1000., 2000.], &[1000., 400.]),
        souls(5).gives(&[880., 2720.], &[1000., 500.]),
        case("100 entwined_souls", "100").draws(&[0.]).gives(&[100.], &[100.]),
    ]
    revive: [
        case("1 revive", "100").draws(&[0.249]).ends(Win, 1),
        case("1 revive", "100").draws(&[0.25]).ends(Loss, 1),
        case("1 revive", "100 onyx_moon").draws(&[0.]).ends(Loss, 1),
    ]
    almighty: [
        case("100 almighty, 100 surge guard, 100 surge", "10").gives(&[120., 60., 60.], &[10.]).ends(Win, 1),
        case("100 almighty ^14, 100 surge", "10").gives(&[115., 60.], &[10.]),
        case("100 almighty surge, 100 surge", "10").gives(&[110., 60.], &[10.]),
        case("100 almighty, 100 balance surge, 100 struggler", "10").gives(&[100., 125., 69.], &[10.]),
        case("100 almighty", "160").gives(&[175.], &[160.]).ends(Win, 4),
        case("100 almighty", "9000").gives(&[225.], &[9000.]).ends(Loss, 6),
        case("100 almighty ^5", "9000").gives(&[275.], &[9000.]).ends(Loss, 8),
    ]
    balance: [
        case("100 balance", "50").rules("default").draws(&[0.]).gives(&[100.], &[50.]),
        // Rolls of 0.9, 1.05 and 1.05 are 0.2 from 1 in all.
        case("100 balance, 100 almighty", "50").rules("default").draws(&[0., 0.75]).gives(&[120., 100.], &[50.]),
    ]
    runaway: [
        case("100 absolute, 100, 100 runaway", "1").gives(&[225., 0., 110.], &[1.]),
        case("100 absolute, 100 runaway", "1").gives(&[225., 0.], &[1.]),
        case("100 runaway", "1 guard").gives(&[110.], &[1.]),
        case("100 runaway surge", "1").gives(&[125.], &[1.]),
    ]
    absolute: [
        case("100 absolute, 200, 100 struggler, 300", "1").gives(&[100., 0., 165. + 800., 0.], &[1.]),
        case("100 absolute, 200", "1").gives(&[350., 0.], &[1.]),
    ]
    struggler: [
        case("100 struggler", "1 dead_silence onyx_moon").gives(&[115.], &[0.7]),
        case("100 struggler, 1 kamikaze", "1").gives(&[140., 0.], &[0.]),
    ]
    sidus_tenebrosum: [case("100 sidus_tenebrosum, 100 surge", "100 surge berserk").gives(&[120., 125.], &[125.])]
}
