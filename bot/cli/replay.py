import asyncio
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from msgspec import Struct

from bot.channels.terminal import NO_REPLY, Conversation, as_json
from bot.cli.options import AsOfOption, MapOption, MappingFileOption, read_mapping
from bot.cli.trying import DirectoryOption, JsonOption, open_desk, print_json
from bot.sample import NOTICE
from retrieval.errors import InputError

EXAMPLE = '{"id": "a", "now": "2027-01-12T10:30", "turns": [{"text": "food in Derby"}]}'


class Said(Struct, frozen=True):
    text: str


class Scripted(Struct, frozen=True):
    id: str | int
    now: str
    turns: tuple[Said, ...]


def replay(
    script: Annotated[Path, typer.Argument(help=f"One new person a line: {EXAMPLE}")],
    directory: DirectoryOption = None,
    json: JsonOption = False,
    as_of: AsOfOption = None,
    pairs: MapOption = None,
    mapping: MappingFileOption = None,
) -> None:
    """Play scripted conversations through the text line."""
    people = _read_script(script)
    if directory is None:
        typer.echo(NOTICE, err=True)

    async def play() -> None:
        earliest = min((now for _, now in people), key=datetime.date)
        desk = await open_desk(directory, earliest, as_of, read_mapping(pairs, mapping))
        for person, now in people:
            conversation = Conversation(desk)
            for number, said in enumerate(person.turns, 1):
                reply = await conversation.say(said.text, now)
                if json:
                    print_json({"conversation": person.id, "turn": number} | as_json(reply))
                else:
                    print(f"{person.id}> {said.text}\n{reply.text or NO_REPLY}\n")

    asyncio.run(play())


def _read_script(path: Path) -> list[tuple[Scripted, datetime]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    people = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                person = msgspec.json.decode(line, type=Scripted)
                people.append((person, datetime.fromisoformat(person.now)))
            except (msgspec.DecodeError, ValueError) as error:
                raise InputError(f"{path}, line {number}: {error}. Write {EXAMPLE}") from None
    if not people:
        raise InputError(f"{path} holds no conversations. Write lines such as {EXAMPLE}")
    return people
