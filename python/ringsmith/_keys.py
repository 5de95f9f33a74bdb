"""Keys, as the bytes of their files."""

from dataclasses import dataclass
from pathlib import Path

from ringsmith._errors import BadInput
from ringsmith._files import PathLike, atomic_file, create_folder, parse_header


class Key:
    """A program keeps a key on its device for as long as this object lives."""

    def __init__(self, data: bytes, name: str = "the key") -> None:
        self._data = bytes(data)
        header = parse_header(self._data, name)
        if header["kind"] == "ciphertext":
            raise BadInput(f"{name}: this is a ciphertext, but a key is needed")
        self.kind: str = header["kind"]
        """`secret_key`, `public_key` or `eval_key`."""

    @staticmethod
    def load(path: PathLike) -> "Key":
        return Key(Path(path).read_bytes(), str(path))

    def save(self, path: PathLike) -> None:
        """Raises FileExistsError rather than replace a file. Only its owner can read a secret."""
        mode = 0o600 if self.kind == "secret_key" else 0o666
        with atomic_file(Path(path), replaces=False, mode=mode) as file:
            file.write(self._data)

    def __bytes__(self) -> bytes:
        return self._data

    def __repr__(self) -> str:
        return f"<ringsmith.Key: {self.kind}, {len(self._data):,} bytes>"


@dataclass(frozen=True)
class Keys:
    """What `keygen` makes."""

    secret: Key
    public: Key
    eval: Key

    @staticmethod
    def load(folder: PathLike) -> "Keys":
        return Keys(*(Key.load(path) for path in _paths(folder)))

    def save(self, folder: PathLike) -> None:
        """Writes secret.key, public.key and eval.key, unless any of them is there."""
        for path in _paths(folder):
            if path.exists():
                raise FileExistsError(f"{path} already exists, and no key is ever replaced")
        create_folder(Path(folder))
        for key, path in zip((self.secret, self.public, self.eval), _paths(folder), strict=True):
            key.save(path)


def _paths(folder: PathLike) -> list[Path]:
    return [Path(folder, f"{name}.key") for name in ("secret", "public", "eval")]
