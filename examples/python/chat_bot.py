"""A chat-bot game: players learn skills, fight and find gold, and a modder changes a skill while the bot runs.

Run it with `python3 examples/python/chat_bot.py [PATH_TO_SKILLFORGE]`.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from skillforge_client import Fighter, RpcError, Session, Skillforge

MONSTER: Fighter = {"id": "troll", "name": "Troll", "stats": {"Power": 150}}
# Declares `gold.give`. With `skillforge check --actions FILE`, modders check their scenarios against it.
ACTIONS = Path(__file__).with_name("host_actions.json")


class Bot:
    """Answers chat messages. Each player has a session; their stats and gold stay in the bot's own database."""

    def __init__(self, server: Skillforge, powers: dict[str, float]) -> None:
        self.server = server
        self.powers = powers
        self.gold: Counter[str] = Counter()
        self.sessions: dict[str, Session] = {}

    def answer(self, player: str, message: str) -> str:
        if player not in self.sessions:
            self.sessions[player] = self.server.new_session(seed=len(self.sessions))
        try:
            match message.split():
                case ["!learn", skill]:
                    return self.learn(player, skill)
                case ["!fight"]:
                    return self.fight(player)
                case ["!search"]:
                    return self.play(player, "cellar")
                case ["!language", language]:
                    self.server.call("set_language", session=self.sessions[player].name, language=language)
                    return "OK."
                case _:
                    return "Try !learn SKILL, !fight, !search or !language CODE."
        except RpcError as error:
            return f"Sorry: {error}"

    def learn(self, player: str, skill: str) -> str:
        for event in self.sessions[player].grant_skill(skill):
            if event["type"] == "skill_granted":
                return f"{player} learns {event['name']}."
        return f"{player} knows that already."

    def fight(self, player: str) -> str:
        hero: Fighter = {"id": player, "stats": {"Power": self.powers.get(player, 100)}}
        report = self.sessions[player].battle([hero], [MONSTER])
        return "\n".join(self.sessions[player].narrate(report["events"]))

    def play(self, player: str, scenario: str) -> str:
        """The scenario waits at each `gold.give` until the bot has paid."""
        session = self.sessions[player]
        progress, events = session.start_scenario(scenario)
        while progress["type"] == "action":
            self.gold[player] += progress["arguments"]["amount"]
            progress, more = session.answer_action(progress["number"], self.gold[player])
            events += more
        return "\n".join(session.narrate(events))

    def news(self, timeout_ms: int = 0) -> str | None:
        """A real bot asks this between messages, without waiting."""
        reload = self.server.poll(timeout_ms)
        if reload is None:
            return None
        if reload["applied"]:
            return "The mods were reloaded."
        return f"A mod is broken, so the last good version stays: {reload['diagnostics'][0]['message']}"


CELLAR = """
text "Behind a barrel lies a purse." key=cellar.purse
action gold.give amount=25
text "You have ${action.result} gold." key=cellar.gold
"""
GERMAN = """
cellar.purse=Hinter einem Fass liegt ein Beutel.
cellar.gold=Du hast ${action.result} Gold.
narrator.battle_started.clash={attackers} gegen {defenders}
narrator.powers=Stärke: {attackers} | {defenders}
narrator.attempt_resolved=
narrator.battle_ended.clash=Ergebnis: {outcome}
narrator.word.WIN=Sieg
narrator.word.LOSS=Niederlage
"""


def write_mod(folder: Path, bonus: float) -> None:
    """What a modder would do in an editor."""
    files = {
        "behaviors/courage.lua": "return { get_power_modifier = function(self) return 1 + self.value end }",
        "rules.json": json.dumps({"Kind": "ruleset", "Id": "default", "Variance": [1, 1]}),
        "skills.json": json.dumps({"Kind": "skill", "Id": "courage", "Value": bonus}),
        "cellar.scenario": CELLAR,
        "locale/de.properties": GERMAN,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def main(program: str = "skillforge") -> None:
    with tempfile.TemporaryDirectory() as temporary:
        mods = Path(temporary)
        write_mod(mods / "tavern", bonus=0.25)
        with Skillforge([mods], program, ACTIONS) as server:
            bot = Bot(server, powers={"Ada": 100, "Bo": 120})

            def chat(player: str, message: str) -> None:
                print(f"<{player}> {message}\n<bot> {bot.answer(player, message)}")

            chat("Ada", "!learn corage")
            chat("Ada", "!learn courage")
            chat("Ada", "!fight")
            print("A modder raises Courage from +25% to +100%, and saves.")
            write_mod(mods / "tavern", bonus=1.0)
            print(f"<bot> {bot.news(timeout_ms=10_000)}")
            chat("Ada", "!fight")
            chat("Ada", "!search")
            chat("Ada", "!search")
            chat("Bo", "!language de")
            chat("Bo", "!fight")
            chat("Bo", "!search")


if __name__ == "__main__":
    main(*sys.argv[1:2])
