"""Tests the installed wheel, in a folder that bindings/tests/prepare has made."""

import gc
import json
import shutil
import tempfile
import threading
import types
import typing
import unittest
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import skillforge
from skillforge import Engine, Error

BEFORE = json.loads(Path("before.json").read_text(encoding="utf-8"))
AFTER = json.loads(Path("after.json").read_text(encoding="utf-8"))


def battle(engine):
    return engine.battle(["ada"], ["troll"], seed=7).value


class Playing(unittest.TestCase):
    def test_a_battle_matches_the_command_line_before_and_after_an_edit(self):
        with tempfile.TemporaryDirectory() as folder:
            mods = Path(shutil.copytree("mods", Path(folder, "möds")))
            with Engine([mods]) as engine:
                self.assertEqual(engine.diagnostics(), [])
                self.assertEqual(battle(engine), BEFORE)
                self.assertIsNone(engine.poll())
                shutil.copyfile("courage.lua", mods / "tavern/courage.lua")
                self.assertEqual(engine.poll(timeout_ms=60_000), {"applied": True, "diagnostics": []})
                self.assertEqual(battle(engine), AFTER)

    def test_a_saved_fight_goes_on_in_another_engine(self):
        with Engine("mods") as engine, engine.new_session(seed=2**64 - 1) as session:
            session.start_fight(["ada"], ["troll"], seed=7, played=["attacker"])
            self.assertEqual(session.decide({"type": "auto"}).value["fight"]["round"], 2)
            save = session.save()
        with Engine("mods") as engine:
            session = engine.load_session(save)
            self.assertEqual(session.seed, 2**64 - 1)
            while not (report := session.decide({"type": "auto"}).value["report"]):
                pass
            for key in "outcome", "attacker", "defender":
                self.assertEqual(report[key], BEFORE[key])

    def test_threads_share_an_engine(self):
        with Engine("mods") as engine, ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(battle, [engine] * 12)), [BEFORE] * 12)

    def test_refusals_are_exceptions(self):
        with self.assertRaisesRegex(ValueError, "unknown field `dise`"):
            Engine(limits={"dise": 1})
        with Engine() as engine:
            session = engine.new_session()
            with self.assertRaisesRegex(Error, "did you mean `surge`") as caught:
                session.grant_skill("surg")
            self.assertEqual(caught.exception.code, "unknown")
            with self.assertRaisesRegex(Error, "`skill` is wrong"):
                session.grant_skill(7)
            with self.assertRaisesRegex(Error, "not JSON"):
                session.grant_skill("\ud800")
        with self.assertRaisesRegex(Error, "has been closed"):
            engine.mods()
        session.close()

    def test_a_run_waits_for_a_declared_action_and_is_narrated(self):
        story = {"name": "story", "text": 'action pay gold=5\ntext "You have ${action.result}" key=purse'}
        german = {"name": "german", "files": {"locale/de.properties": "purse=Du hast ${action.result}"}}
        with tempfile.TemporaryDirectory() as folder:
            actions = Path(folder, "actions.json")
            actions.write_text('{"pay": {"gold": "integer"}}')
            # The options are read as leniently as a call's parameters.
            with Engine([german], scenarios=[story], actions_file=actions, limits={"dice": 3.0}, disable={}) as engine:
                session = engine.new_session(language="de")
                self.assertEqual(session.start_scenario("story").value["arguments"], {"gold": 5})
                self.assertEqual(session.narrate(session.answer_action(12).events).value, ["Du hast 12"])

    def test_each_option_has_its_effect(self):
        def mod(name, **files):
            return {"name": name, "files": {f"{file}.json": json.dumps(data).encode() for file, data in files.items()}}

        def enabled(mods=None, **options):
            with Engine(mods, **options) as engine:
                return [found["id"] for found in engine.mods() if found["enabled"]]

        a, b = mod("a", a={"Kind": "ruleset", "Id": "flat", "Variance": [1, 1]}), mod("b", b=[])
        needy = mod("c", manifest={"id": "c", "depends": ["gone"]})
        self.assertIn("stardust", enabled())
        self.assertEqual(enabled([]), [])
        self.assertEqual(enabled([a, b, {"optional": "nowhere"}]), ["a", "b"])
        self.assertEqual(enabled([a, b], load_order=["b"]), ["b", "a"])
        self.assertEqual(enabled([a, b], disable=["a"]), ["b"])
        self.assertEqual((enabled([needy]), enabled([needy], ignore_dependencies=True)), ([], ["c"]))
        with Engine([a], shipped_mods=True, rules="flat", limits={"dice": 3}, max_message_bytes=300) as engine:
            self.assertEqual(engine.battle(["recruit"], ["recruit"]).value["attacker"]["total"], 6000)
            self.assertRaisesRegex(Error, "limit", engine.roll, "4d6")
            self.assertRaisesRegex(Error, "limit of 300 bytes", engine.roll, "1" * 300)
        with Engine(language="tlh") as engine:
            self.assertIn("`tlh`", engine.diagnostics()[0]["message"])
        with tempfile.TemporaryDirectory() as folder:
            script, story = Path(folder, "heal.lua"), Path(folder, "story.scenario")
            script.write_text("return {")
            story.write_text('text "One"')
            with Engine([], behaviors_dir=folder) as engine:
                self.assertIn("syntax error", engine.diagnostics()[0]["message"])
            with (
                Engine([], scenarios=[story], poll_ms=10) as polled,
                Engine([], scenarios=[story], watch=False) as deaf,
            ):
                story.write_text('text "One more"')
                self.assertTrue(polled.poll(timeout_ms=60_000)["applied"])
                self.assertIsNone(deaf.poll(timeout_ms=200))


class Callbacks(unittest.TestCase):
    def play(self, text, **options):
        engine = self.enterContext(Engine("mods", scenarios=[{"name": "story", "text": text}], **options))
        session = engine.new_session(seed=1)
        return session, session.start_scenario("story").events

    def test_an_action_reads_and_changes_the_game(self):
        def toast(context, to, cups):
            context.damage(to, 10 * cups)
            context.heal(to, 5)
            context.set_flag("left", context.health(who=to))
            context.run_action("character.add_skill", arguments={"skill_id": "courage"})

        session, events = self.play("action toast to=ada cups=2", actions={"toast": toast})
        self.assertEqual([event for event in events if event["type"] == "diagnostic"], [])
        self.assertEqual(session.flag("left").value, 25)
        self.assertEqual(session.collection().value, ["courage"])

    def test_a_function_reads_its_holder_and_changes_nothing(self):
        functions = {
            "times": lambda context, factor: factor * context.stat("Health"),
            "cheat": lambda context: context.damage(context.holder(), 1),
        }
        with Engine("mods", functions=functions) as engine:
            self.assertEqual(engine.roll("times(2) + 1", who="troll").value["value"], 181)
            self.assertRaisesRegex(Error, "`damage`", engine.roll, "cheat()", who="troll")

    def test_an_exception_becomes_a_diagnostic_and_its_changes_are_undone(self):
        def spill(context):
            context.set_flag("wet", True)
            raise LookupError("no more ale")

        session, events = self.play('text "Cheers"\naction spill', actions={"spill": spill})
        [problem] = [event for event in events if event["type"] == "diagnostic"]
        self.assertRegex(problem["message"], r"LookupError: no more ale \(.*test_engine.py, line \d+\)")
        self.assertEqual((problem["file"], problem["line"]), ("story.scenario", 2))
        self.assertIsNone(session.flag("wet").value)

    def test_ctrl_c_in_a_callback_reaches_the_caller(self):
        def interrupted(_):
            raise KeyboardInterrupt

        with self.assertRaises(KeyboardInterrupt):
            self.play("action wait", actions={"wait": interrupted})

    def test_a_callback_cannot_call_or_close_its_engine(self):
        functions = {"again": lambda _: engine.mods_hash(), "shut": lambda _: engine.close()}
        with Engine([], functions=functions) as engine:
            self.assertRaisesRegex(Error, "a callback cannot call the engine", engine.roll, "again()")
            self.assertRaisesRegex(Error, "cannot close an engine", engine.roll, "shut()")

    def test_an_engine_that_is_dropped_stops_its_simulations(self):
        called = threading.Event()
        things = [
            {"Kind": "ability", "Id": "zap", "Team": "enemy", "Damage": "volts()"},
            {"Kind": "character", "Id": "eel", "Health": 5, "Abilities": ["zap"]},
        ]
        mod = {"name": "pond", "files": {"pond.json": json.dumps(things)}}
        engine = Engine([mod], functions={"volts": lambda _: called.set() or 9})
        engine.start_simulation("endless", ["eel"], ["eel"], 10**12)
        self.assertTrue(called.wait(60))
        engine.close()
        called.clear()
        self.assertFalse(called.wait(0.2))
        reference = weakref.ref(engine)
        del engine
        gc.collect()
        self.assertIsNone(reference())


def mismatches(value, kind, path):
    """Where a value is not what its annotation says."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if kind is typing.Any:
        return []
    if origin in (types.UnionType, typing.Union):
        tagged = [each for each in arguments if typing.is_typeddict(each) and "type" in each.__annotations__]
        same = [each for each in tagged if not mismatches(value["type"], typing.get_type_hints(each)["type"], "")]
        return min((mismatches(value, each, path) for each in same or arguments), key=len)
    if origin is typing.Literal:
        return [] if value in arguments else [f"{path}: {value!r}"]
    if origin is typing.NotRequired:
        return mismatches(value, arguments[0], path)
    if origin is list and isinstance(value, list):
        return [found for item in value for found in mismatches(item, arguments[0], f"{path}[]")]
    if origin is dict and isinstance(value, dict):
        return [found for item in value.values() for found in mismatches(item, arguments[1], f"{path}{{}}")]
    if typing.is_typeddict(kind) and isinstance(value, dict):
        hints = typing.get_type_hints(kind, include_extras=True)
        required = {key for key, hint in hints.items() if typing.get_origin(hint) is not typing.NotRequired}
        found = [f"{path}.{key} is missing from {kind.__name__}" for key in value.keys() - hints.keys()]
        found += [f"{path}.{key} is not always in {kind.__name__}" for key in required - value.keys()]
        return found + [
            each for key in value.keys() & hints for each in mismatches(value[key], hints[key], f"{path}.{key}")
        ]
    is_right = type(value) is kind or (kind is float and type(value) is int)
    return [] if is_right else [f"{path}: {type(value).__name__} for {kind}"]


class Types(unittest.TestCase):
    def check(self, method, *arguments, **options):
        result = method(*arguments, **options)
        kind = typing.get_type_hints(method)["return"]
        if isinstance(result, skillforge.Reply):
            self.assertEqual(set(mismatches(result.events, list[skillforge.types.Event], "events")), set())
            result, kind = result.value, typing.get_args(kind)[0] or types.NoneType
        self.assertEqual(set(mismatches(result, kind, method.__name__)), set())
        return result

    def test_a_wrong_value_is_caught(self):
        for wrong in {"x": 1}, {"x": 1, "y": "2"}, {"x": 1, "y": 2, "z": 3}, None:
            self.assertEqual(len(mismatches(wrong, skillforge.types.Point, "")), 1)

    def test_every_method_is_there(self):
        with Engine([]) as engine:
            for method in engine.methods():
                self.assertTrue(hasattr(Engine, method["name"]) or hasattr(skillforge.Session, method["name"]))

    def test_replies_have_their_declared_types(self):
        story = {"name": "story", "text": 'text "Hi"\nselect "Well?"\noption "Yes" -> :yes\n:yes\naction nonesuch'}
        with Engine([{"name": "bad", "files": {"a.json": "{"}}], shipped_mods=True, scenarios=[story]) as engine:
            for method in engine.methods, engine.mods, engine.diagnostics, engine.scenarios, engine.reload:
                self.check(method)
            self.check(engine.show, "skill", "surge")
            self.check(engine.roll, "4d6kh3 + 1dF + STR", stats={"STR": 2})
            self.check(engine.distribution, "2d6")
            self.check(engine.simulate, ["mira"], ["coco"], 20, seed=1)
            self.check(engine.start_simulation, "run", ["brenna"], ["pit_rat"], 3, seed=1)
            self.check(engine.poll_simulation, "run", timeout_ms=60_000)
            teams = ["brenna", "fenn", "ilyra", "osric", "tock"], ["grukk", "marsh_witch", "scrapper", "arbalest"]
            for seed in range(2):
                self.check(engine.battle, *teams, seed=seed, explain=True)
                self.check(engine.battle, ["moth", "clockmaker", "nyx"], ["cinder", "ashka"], seed=seed, explain=True)

            session = engine.new_session(seed=1)
            self.check(session.narrate_styled, session.grant_skill("guard").events)
            self.check(session.grant_skill, "surge")
            self.check(session.collection_totals)
            self.check(session.contributions, "brenna", "Armour")
            self.check(session.link, "dame_isolde", "squire_tam")
            self.check(session.start_scenario, "story")
            self.check(session.choose, 1)
            state = self.check(session.start_fight, *teams, seed=1, played=["attacker"])
            while state["fight"]:
                state = self.check(session.decide, {"type": "auto"})
