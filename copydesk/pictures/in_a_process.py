"""Cleans a picture in a process of its own.

Pillow holds the interpreter's lock while it decodes a WebP, so even on a thread, a large one would
stop the event loop for a quarter of a second.
"""

import asyncio
import os
import sys

from copydesk.errors import Refused
from copydesk.pictures import cleaned

_REFUSED = 3


async def cleaned_in_a_process(content: bytes, name: str) -> bytes:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    answer, _ = await process.communicate(content)
    if process.returncode == _REFUSED:
        raise Refused(name + answer.decode())
    if process.returncode:
        raise Refused(f"{name} could not be converted. Save it as a PNG or a JPEG.")
    return answer


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(cleaned(sys.stdin.buffer.read(), name=""))
    except Refused as refusal:
        # Each refusal begins with the picture's name, which the caller puts in.
        sys.stdout.buffer.write(str(refusal).encode())
        sys.exit(_REFUSED)
