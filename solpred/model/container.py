"""The model file's bytes: a pickle of one flat dictionary, which is read without unpickling."""

import hashlib
import io
import pickle
import pickletools
from collections.abc import Mapping

from solpred.errors import SolpredError

FORMAT = 1
MAX_BYTES = 2_000_000_000

Entries = Mapping[str, str | bytes]

_VALUES = frozenset(("BINUNICODE", "SHORT_BINBYTES", "BINBYTES", "BININT1"))
_STRUCTURE = frozenset(("PROTO", "EMPTY_DICT", "MARK", "SETITEM", "SETITEMS", "STOP"))


def pack(entries: Entries) -> bytes:
    """Add the format version and a checksum to some entries, and pickle them."""
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream, protocol=3)
    pickler.fast = True  # no memo, so no opcode refers to another
    pickler.dump({"solpred_format": FORMAT, "checksum": _checksum(entries), **entries})
    return stream.getvalue()


def unpack(data: bytes, name: str) -> Entries:
    """Return the entries of a file, taken from its opcodes' arguments: no code can run."""
    values = []
    whole = False
    try:
        for opcode, argument, position in pickletools.genops(data):
            if opcode.name in _VALUES:
                values.append(argument)
            elif opcode.name not in _STRUCTURE:
                break
            whole = opcode.name == "STOP" and position == len(data) - 1
    except Exception:  # genops has no one error for bytes that are no pickle
        whole = False
    if values[:1] != ["solpred_format"]:
        raise SolpredError(f"{name} is not a solpred model.")
    if len(values) > 1 and isinstance(values[1], int) and values[1] > FORMAT:
        raise SolpredError(
            f"{name} has format {values[1]}, from a newer solpred. Upgrade to open it."
        )
    entries = dict(zip(values[4::2], values[5::2], strict=False))
    if not whole or values[1:4] != [FORMAT, "checksum", _checksum(entries)]:
        raise SolpredError(f"{name} is damaged: it was cut short or altered after it was saved.")
    return entries  # type: ignore[return-value]


def _checksum(entries: Mapping[object, object] | Entries) -> str:
    digest = hashlib.sha256()
    for key, value in entries.items():
        body = value if isinstance(value, bytes) else str(value).encode(errors="replace")
        digest.update(f"{key!a} {type(value).__name__} {len(body)}\n".encode())
        digest.update(body)
    return digest.hexdigest()
