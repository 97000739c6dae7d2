"""The workspace's files, as people attach them and as the bot uploads them."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote

from sandbox.slack.directory import MEMBERS, TEAM
from sandbox.slack.file_types import PICTURE_TYPES, type_of
from sandbox.slack.protocol import Json, SlackError, new_id, objects_in
from sandbox.slack.workspace import Workspace

Attachment = tuple[str, bytes]  # a name and its content


@dataclass
class Upload:
    """A file that the bot has announced and not yet completed."""

    name: str
    length: int
    content: bytes | None = None


class Files:
    def __init__(self, workspace: Workspace, origin: Callable[[], str]) -> None:
        self.uploads: dict[str, Upload] = {}
        self._workspace = workspace
        self._origin = origin

    def add(self, user: str, name: str, content: bytes, file_id: str = "", title: str = "") -> Json:
        file_id = file_id or new_id("F")
        filetype, mimetype = type_of(name, content)
        now = int(time.time())
        self._workspace.contents[file_id] = content
        self._workspace.files[file_id] = {
            "id": file_id,
            "created": now,
            "timestamp": now,
            "name": name,
            "title": title or name,
            "mimetype": mimetype,
            "filetype": filetype,
            "user": user,
            "user_team": MEMBERS[user].team,
            "size": len(content),
            "mode": "hosted",
            "is_external": False,
            "file_access": "visible",
        }
        return self.find(file_id)

    def find(self, file_id: str) -> Json:
        if (file := self._workspace.files.get(file_id)) is None:
            raise SlackError("file_not_found")
        return file | self._addresses(file)

    def content(self, file_id: str) -> bytes:
        return self._workspace.contents[file_id]

    def channels_with(self, file_id: str) -> list[str]:
        sharing = (
            entry.channel
            for entry in self._workspace.entries.values()
            if entry.is_public and any(f["id"] == file_id for f in entry.message.get("files", ()))
        )
        return list(dict.fromkeys(sharing))

    def check_images(self, blocks: list[Json], at: str, error: str) -> None:
        """Refuse an image block whose file is missing, incomplete or not a picture."""
        for index, block in enumerate(blocks):
            if block["type"] == "image":
                file = self._workspace.files.get(block["slack_file"]["id"], {})
                if file.get("filetype") not in PICTURE_TYPES:
                    pointer = f"[json-pointer:{at}/{index}/slack_file]"
                    raise SlackError(error, f"invalid slack file {pointer}")

    def readdress(self) -> None:
        """Point saved messages and events at this server, whose port may be a new one."""
        messages = [entry.message for entry in self._workspace.entries.values()]
        for node in objects_in([messages, self._workspace.unacked]):
            if "url_private" in node and node.get("id") in self._workspace.files:
                node.update(self._addresses(self._workspace.files[node["id"]]))

    def _addresses(self, file: Json) -> Json:
        folder = f"http://{self._origin()}/files-pri/{TEAM}-{file['id']}"
        name = quote(file["name"], safe="", errors="replace")
        return {
            "url_private": f"{folder}/{name}",
            "url_private_download": f"{folder}/download/{name}",
        }
