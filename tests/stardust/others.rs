//! Every other skill that acts in a battle, each with powers worked out from its description.

use skillforge::Outcome::{Draw, Loss, Win};

use crate::case::{case, skill_tests};

skill_tests! {
    anchor: [case("100 anchor, 100", "100").rules("default").draws(&[0.]).gives(&[110., 90.], &[90.])]
    vanguard: [case(", 100 vanguard, 100 vanguard", "1").gives(&[140., 100.], &[1.])]
    rearguard: [case("100 rearguard, 1, , 100 rearguard", "1").gives(&[100., 1., 124.], &[1.])]
    shield_wall: [case("100, 100 shield_wall, 100, 100", "100").gives(&[115., 100., 115., 100.], &[100.])]
    lone_wolf: [case("100 lone_wolf, , 100 lone_wolf, 100 lone_wolf, 1", "1").gives(&[150., 125., 100., 1.], &[1.])]
    duelist: [case("1, 1 duelist, 1 duelist", "100, 100").gives(&[1., 1., 1.], &[100., 78.])]
    pincer: [
        case("1 pincer", "100, 100, 100").gives(&[1.], &[94., 100., 94.]),
        case("1 pincer", "100").gives(&[1.], &[88.36]),
    ]
    relay: [case("100 relay, 100 relay, 100 relay", "1").gives(&[100., 150., 175.], &[1.])]
    crescendo: [case("100, 100 crescendo, 100", "1").gives(&[104.5, 109., 113.5], &[1.])]

    pack_hunter: [case("100 pack_hunter, 1, 100 pack_hunter", "100 pack_hunter").gives(&[122., 1., 122.], &[111.])]
    mentor: [case("100 mentor, 300, 200", "1").gives(&[100., 300., 224.], &[1.])]
    prism: [case("100 prism, 100 phoenix backlash", "1 revive").gives(&[106., 106.], &[1.])]
    amplifier: [case("100 amplifier surge, 100 amplifier", "1").gives(&[180., 120.], &[1.])]
    reflections: [case("100 reflections ^3", "1").gives(&[122.], &[1.])]
    veteran: [case("100 veteran", "1").gives(&[110.], &[1.])]
    star_iron: [
        case("1000 star_iron surge", "1").gives(&[2500.], &[1.]),
        case("1000 star_iron", "1 onyx_moon").gives(&[1000.], &[1.]),
    ]
    whetstone: [case("100 whetstone whetstone", "1").gives(&[125.44], &[1.])]
    rally: [case("100 rally, 200, 600", "1").gives(&[300., 300., 600.], &[1.])]

    war_banner: [
        case("100 war_banner, 200", "1").gives(&[109., 218.], &[1.]),
        case("100 war_banner kamikaze, 200", "1").gives(&[0., 200.], &[0.]),
    ]
    dread: [case("100 dread", "50, 100, 200").gives(&[100.], &[40., 100., 200.])]
    frostbind: [case("1 frostbind", "100, 100 anchor").gives(&[1.], &[92., 92.])]
    plague: [case("1 plague", "100, 100, 100, 100").draws(&[0.3]).gives(&[1.], &[82., 70., 82., 100.])]
    leech: [case("100 leech", "100, 500").gives(&[140.], &[100., 460.])]
    purify: [case("100 purify, 100", "1 duelist").gives(&[105., 100.], &[1.])]
    eclipse: [case("1 eclipse", "100 shield_wall surge, 100").gives(&[1.], &[125., 90.])]
    gravity_well: [case("1 gravity_well", "100, 200, 600").gives(&[1.], &[100., 200., 300.])]

    spellbreaker: [case("100 spellbreaker", "100 surge, 100 guard, 100 whetstone").gives(&[100.], &[125., 100., 112.])]
    hush: [case("100 hush", "100 surge guard, 100 whetstone").gives(&[100.], &[100., 112.])]
    disdain: [case("1 disdain", "100 surge, 100 whetstone anchor").gives(&[1.], &[125., 100.])]
    dead_silence: [
        case("100 dead_silence", "100 surge guard, 100 queen_of_the_zodiacs").draws(&[0.]).gives(&[70.], &[100., 120.]),
    ]
    defiance: [case("100 defiance, 100 surge guard", "1 dead_silence").gives(&[145., 100.], &[0.7])]
    backlash: [
        case("100 backlash surge", "100 onyx_moon surge guard whetstone").draws(&[0.]).gives(&[100.], &[112.]),
        case("1 backlash", "100 surge").gives(&[1.], &[125.]),
    ]
    vow_of_silence: [case("100 vow_of_silence surge, 100 surge whetstone", "1").gives(&[150., 112.], &[1.])]

    mimic: [case("100 mimic surge", "100 struggler surge guard").draws(&[0.]).gives(&[112.5], &[143.75 * 0.9])]
    spellthief: [case("100 spellthief", "100 surge").gives(&[125.], &[100.])]
    apprentice: [case("100 surge struggler, 100 apprentice, 100 apprentice", "1").gives(&[143.75, 125., 125.], &[1.])]
    mirror: [case("100 mirror, 500 mirror", "200, 200").gives(&[210., 500.], &[200., 200.])]
    understudy: [case("100 understudy, 200, 300", "900").gives(&[330., 200., 300.], &[900.])]
    wild_card: [
        case("100 wild_card", "100").draws(&[0.]).gives(&[125.], &[100.]),
        case("100 wild_card", "100").draws(&[0.3]).gives(&[100.], &[90.]),
        case("100 wild_card", "100").draws(&[0.6]).gives(&[100.], &[70.]),
        case("100 wild_card", "100").draws(&[0.9]).gives(&[100.], &[61.4125]),
    ]
    war_drums: [case("100 war_drums, 100 berserk", "100").draws(&[0.]).gives(&[150., 150.], &[100.])]

    martyr: [
        case("100 martyr, 100, 200", "1").gives(&[0., 136., 272.], &[1.]),
        case("100 martyr", "1").gives(&[100.], &[1.]),
    ]
    supernova: [
        case("100 supernova, 1", "100, 300").gives(&[0., 1.], &[50., 150.]),
        case("900 supernova, 1", "100").gives(&[0., 1.], &[0.]),
    ]
    blood_pact: [case("100 blood_pact, 300, 200", "1").gives(&[270., 300., 100.], &[1.])]
    necromancer: [case("100 necromancer, 200 kamikaze", "400").gives(&[400., 0.], &[0.])]
    phoenix: [case("100 phoenix kamikaze, 100 phoenix", "1").gives(&[150., 100.], &[0.])]
    field_medic: [case("1 field_medic, 100 kamikaze, 200 kamikaze", "1, 1").gives(&[1., 0., 180.], &[0., 0.])]
    assassin: [
        case("1 assassin", "100, 200").draws(&[0.549]).gives(&[1.], &[100., 0.]),
        case("1 assassin", "100, 200").draws(&[0.55]).gives(&[1.], &[100., 200.]),
    ]
    executioner: [
        case("300 executioner", "200, 100").gives(&[300.], &[200., 0.]),
        case("100 executioner", "200, 100").gives(&[100.], &[200., 100.]),
    ]

    bone_dice: [
        case("100 bone_dice", "1").draws(&[0.]).gives(&[102.], &[1.]),
        case("100 bone_dice", "1").draws(&[0.99]).gives(&[124.], &[1.]),
    ]
    hot_streak: [
        case("100 hot_streak", "1").draws(&[0.59]).gives(&[280.], &[1.]),
        case("100 hot_streak", "1").draws(&[0.6]).gives(&[100.], &[1.]),
    ]
    roulette: [
        case("1 roulette, 2", "3").draws(&[0.]).gives(&[1., 0.], &[3.]),
        case("1 roulette, 2", "3").draws(&[0.9]).gives(&[1., 2.], &[0.]),
    ]
    all_in: [
        case("100 all_in, 200", "1").draws(&[0.59]).gives(&[135., 270.], &[1.]),
        case("100 all_in, 200", "1").draws(&[0.6]).gives(&[80., 160.], &[1.]),
    ]
    meteor_shower: [case("1 meteor_shower", "100, 100").draws(&[0., 0.9]).gives(&[1.], &[85., 72.25])]
    twist_of_fate: [
        case("200 twist_of_fate, 100", "300, 500").gives(&[200., 500.], &[300., 100.]),
        case("100 twist_of_fate", "200").draws(&[0.75]).gives(&[100.], &[200.]),
        case("200 twist_of_fate", "100").gives(&[200.], &[100.]),
    ]
    hubris: [
        case("100 hubris", "153").gives(&[160.], &[153.]).ends(Draw, 1),
        case("100 hubris", "152").ends(Win, 1),
    ]

    underdog: [case("100 underdog", "101 underdog").gives(&[150.], &[101.])]
    giant_slayer: [case("100 giant_slayer", "100, 101, 900").gives(&[124.], &[100., 101., 900.])]
    desperation: [
        case("100 desperation", "100").gives(&[145.], &[100.]),
        case("100 desperation", "99").gives(&[100.], &[99.]),
    ]
    stalemate: [case("95 stalemate", "100").ends(Draw, 1), case("93 stalemate", "100").ends(Loss, 1)]
    photo_finish: [
        case("95 stalemate photo_finish", "100").ends(Win, 1),
        case("91 photo_finish", "100").ends(Win, 1),
        case("89 photo_finish", "100").ends(Loss, 1),
    ]
    second_wind: [
        case("100 second_wind", "110").gives(&[115.], &[110.]).ends(Win, 2),
        case("100 second_wind", "200").ends(Loss, 2),
    ]
    time_loop: [
        case("170 time_loop", "100, 80").gives(&[170.], &[75., 80.]).ends(Win, 2),
        case("1 time_loop", "100, 80").gives(&[1.], &[75., 60.]).ends(Loss, 3),
    ]

    quartermaster: [case("100 quartermaster, 200", "1 guard").gives(&[490., 580.], &[1.])]
    scholar: [case("100 scholar phoenix", "1").gives(&[114.], &[1.])]
    starlit_crown: [case("100 starlit_crown, 200, 300", "1").gives(&[240., 200., 300.], &[1.])]
}
