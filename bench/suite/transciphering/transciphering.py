#!/usr/bin/env python3
"""Each stage of the harness is a link to this file, and gets a size's number."""

import shutil
import subprocess
import sys
from pathlib import Path

BLOCK_DIGITS = 32
# The blocks of each size. One is in ECB mode, and more are in CTR mode.
INSTANCES = [("toy", 1), ("small", 16), ("medium", 256)]
# From so many blocks on they are decrypted under BGV, as programs.txt says, and then switched.
LEAST_SWITCHED = 256


def public_rows(blocks: str, iv: str | None) -> str:
    """The CSV for ciphertext in hex. ECB has no IV, and its circuit ignores the counters."""
    counter = int(iv or "0", 16)
    return "counter,block\n" + "".join(
        f"{(counter + index) % 2**128:#x},0x{blocks[first : first + BLOCK_DIGITS]}\n"
        for index, first in enumerate(range(0, len(blocks), BLOCK_DIGITS))
    )


def run(program: Path, command: str, rows: str = "", **options: Path | str) -> None:
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    subprocess.run([program, command, *flags], input=rows, text=True, check=True)


def to_decimal(table: Path, lines: Path) -> None:
    numbers = [int(cell, 16) for row in table.read_text().split()[1:] for cell in row.split(",")]
    lines.write_text("".join(f"{number}\n" for number in numbers))


class Stages:
    def __init__(self, name: str, blocks: int) -> None:
        self.decrypt = Path(f"submission/programs/decrypt-{blocks}")
        self.greatest = Path(f"submission/programs/greatest-{blocks}")
        self.dataset = Path("datasets", name)
        self.io = Path("io", name)
        self.switches = blocks >= LEAST_SWITCHED
        # Those of the first program, and those of the second.
        self.secret_key = self.io / "secret_key/decrypt/secret.key"
        self.eval_key = self.io / "public_keys/decrypt.key"
        self.tfhe_secret_key = (
            self.io / "secret_key/greatest/secret.key" if self.switches else self.secret_key
        )
        self.tfhe_eval_key = (
            self.io / "public_keys/greatest.key" if self.switches else self.eval_key
        )
        self.aes_key = self.io / "ciphertexts_upload/key.ct"
        self.upload = self.aes_key.parent
        self.values = self.io / "ciphertext_aes_download/values.ct"
        self.result = self.io / "ciphertexts_download/greatest.ct"

    def client_preprocess(self) -> None:
        for file in (self.eval_key, self.aes_key, self.values, self.result):
            file.parent.mkdir()

    def client_key_generation(self) -> None:
        run(self.decrypt, "keygen", keys=self.secret_key.parent)
        self.secret_key.with_name("eval.key").rename(self.eval_key)
        if self.switches:
            run(
                self.greatest,
                "keygen",
                keys=self.tfhe_secret_key.parent,
                switch_from=self.secret_key,
            )
            self.tfhe_secret_key.with_name("eval.key").rename(self.tfhe_eval_key)

    def client_encode_encrypt(self) -> None:
        rows = f"key\n0x{(self.dataset / 'aes_key.hex').read_text()}\n"
        run(self.decrypt, "encrypt", rows, key=self.secret_key, input="-", output=self.aes_key)
        for file in (self.dataset / "db.hex", *self.dataset.glob("aes_iv.hex")):
            shutil.copy(file, self.upload)

    def server_preprocess_dataset(self) -> None:
        """Nothing is done ahead of the timed stages."""

    def server_encrypted_aes_decryption(self) -> None:
        iv = self.upload / "aes_iv.hex"
        blocks = (self.upload / "db.hex").read_text()
        rows = public_rows(blocks, iv.read_text() if iv.exists() else None)
        files = {"key": self.eval_key, "input": self.aes_key, "output": self.values}
        run(self.decrypt, "eval", rows, public="-", **files)

    def server_encrypted_compute(self) -> None:
        values = self.io / "switched.ct" if self.switches else self.values
        if self.switches:
            run(self.greatest, "switch", key=self.tfhe_eval_key, input=self.values, output=values)
        run(self.greatest, "eval", key=self.tfhe_eval_key, input=values, output=self.result)

    def client_decrypt_decode_aes_decryption(self) -> None:
        table = self.io / "values.csv"
        run(self.decrypt, "decrypt", key=self.secret_key, input=self.values, output=table)

    def client_postprocess_aes_decryption(self) -> None:
        to_decimal(self.io / "values.csv", self.io / "result_aes.txt")

    def client_decrypt_decode(self) -> None:
        table = self.io / "greatest.csv"
        run(self.greatest, "decrypt", key=self.tfhe_secret_key, input=self.result, output=table)

    def client_postprocess(self) -> None:
        to_decimal(self.io / "greatest.csv", self.io / "result.txt")


if __name__ == "__main__":
    if int(sys.argv[1]) >= len(INSTANCES):
        sys.exit("this submission takes only the sizes 0 to 2")
    getattr(Stages(*INSTANCES[int(sys.argv[1])]), Path(sys.argv[0]).name)()
