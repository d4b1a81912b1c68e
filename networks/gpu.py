"""Trains a chess network with a head on a GPU, with PyTorch. The model and the optimiser are those of `marid train`.

The command after `--` writes the samples, as `marid export` does. It is run again and again, so its files may still be
growing. `docs/formats.md` gives the layouts.
"""

import argparse
import contextlib
import itertools
import json
import socket
import struct
import subprocess
import threading
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import mse_loss, pad

HEADER = b"MARIDNET" + struct.pack("<I", 2)
GAME = b"chess".ljust(16, b"\0")
FEATURES, PLANES, SQUARES, BUCKETS, PAIRS = 768, 64, 64, 8, 32
HIDDEN_ONE, ACTIVATION_ONE, WEIGHT_ONE, MOST_WEIGHT = 255, 127, 64, 127
SUM_ONE = ACTIVATION_ONE * WEIGHT_ONE
SLOTS = 59
SAMPLES_READ_AT_ONCE = 1 << 18


def unpack(data: bytes) -> Iterator[int]:
    """Reads signed LEB128."""
    number = bits = 0
    for byte in data:
        number, bits = number | (byte & 127) << bits, bits + 7
        if byte < 128:
            yield number - ((byte >> 6) << bits)
            number = bits = 0


def pack(numbers: Tensor) -> bytes:
    """Writes it."""
    parts = numbers.int()[:, None] >> torch.arange(0, 28, 7)
    goes_on = (parts < -64) | (parts >= 64)
    return (parts & 127 | goes_on * 128)[pad(goes_on[:, :-1], (1, 0), value=True)].byte().cpu().numpy().tobytes()


def neurons(low: Tensor, high: Tensor) -> Tensor:
    """The transformer's rows, from those of the two neurons of each pair."""
    return torch.stack([half.unflatten(-1, (-1, PAIRS)) for half in (low, high)], -2).flatten(-3)


def pairs(rows: Tensor) -> list[Tensor]:
    """The reverse."""
    return [half.flatten(-2) for half in rows.reshape(*rows.shape[:-1], -1, 2, PAIRS).unbind(-2)]


@dataclass
class File:
    """A network with threats, in the integers of its file."""

    shape: dict[str, Any]
    pieces: Tensor
    relations: Tensor
    biases: Tensor
    layers: list[tuple[Tensor, Tensor]]  # The biases and the weights of each, by output bucket.

    @classmethod
    def read(cls, path: Path) -> "File":
        data = path.read_bytes()
        if not data.startswith(HEADER + struct.pack("<I", zlib.crc32(data[16:])) + GAME):
            raise SystemExit(f"{path} is not a sound chess network of version 2")
        end = 36 + int.from_bytes(data[32:36], "little")
        shape, numbers = json.loads(data[36:end]), unpack(data[end:])
        if "relations" not in shape:
            raise SystemExit(f"{path} has no relations")

        def take(*size: int) -> Tensor:
            return torch.tensor(list(itertools.islice(numbers, torch.Size(size).numel()))).view(size).float()

        width, head = shape["width"], shape["head"]
        pieces = take(max(shape["king_buckets"]) + 1, FEATURES, width)
        relations, biases = take(PLANES, SQUARES, shape["relations"]["width"]), take(width)
        first = take(BUCKETS, 1 + head[0], width) if head else take(BUCKETS, 1, 2 * width)
        later = [part for ins, outs in itertools.pairwise([*head, 1]) for part in ((outs,), (outs, ins))]
        buckets = [[take(*size) for size in [(first.shape[1],), *later]] for _ in range(BUCKETS)]
        first_biases, *rest = map(torch.stack, zip(*buckets))
        return cls(shape, pieces, relations, biases, [(first_biases, first), *zip(rest[::2], rest[1::2])])

    def write(self, path: Path) -> None:
        (first_biases, first), *later = self.layers
        buckets = torch.cat([part.flatten(1) for part in (first_biases, *itertools.chain(*later))], 1)
        numbers = torch.cat([part.flatten() for part in (self.pieces, self.relations, self.biases, first, buckets)])
        shape = json.dumps(self.shape, separators=(",", ":")).encode()
        body = GAME + struct.pack("<I", len(shape)) + shape + pack(numbers.round())
        draft = path.with_name(path.name + ".draft")
        draft.write_bytes(HEADER + struct.pack("<I", zlib.crc32(body)) + body)
        draft.replace(path)

    def add_head(self, head: list[int]) -> None:
        """Keeps the scores nearly as they are: a square is the product of two like neurons, set apart by some noise."""

        def random(*size: int, spread: float) -> Tensor:
            return (2 * torch.rand(size) - 1) * spread

        def layer(inputs: int, outputs: int) -> tuple[Tensor, Tensor]:
            bias, spread = (0.3 * SUM_ONE, WEIGHT_ONE / inputs**0.5) if outputs > 1 else (0.0, 1.0)
            return torch.full((BUCKETS, outputs), bias), random(outputs, inputs, spread=spread).expand(BUCKETS, -1, -1)

        noise = random(*self.pieces.shape[1:], spread=10)
        self.pieces = neurons(self.pieces + noise, self.pieces - noise)
        self.relations, self.biases = neurons(self.relations, self.relations), neurons(self.biases, self.biases)
        (bias, weights), unit = self.layers[0], WEIGHT_ONE / self.shape["output_one"]
        more_biases, more_weights = layer(len(self.biases), head[0])
        first = torch.cat([bias * unit * ACTIVATION_ONE / HIDDEN_ONE, more_biases], 1)
        later = itertools.starmap(layer, itertools.pairwise([*head, 1]))
        self.layers = [(first, torch.cat([weights * unit, more_weights], 1)), *later]
        self.shape.update(width=len(self.biases), head=head, output_one=WEIGHT_ONE)
        self.widen_relations(self.relations.shape[2])

    def widen_relations(self, width: int) -> None:
        self.relations = pad(self.relations, (0, width - self.relations.shape[2]))
        self.shape["relations"]["width"] = width

    def sort_pairs(self, activity: Tensor) -> None:
        """Puts the pairs that are often on together, so that the engine finds more groups of zeros to skip."""
        reached = self.relations.shape[2] // 2
        order = (activity + (torch.arange(len(activity)) < reached) * 2).argsort(descending=True)
        self.pieces, self.relations, self.biases = (
            neurons(*(half[..., order[: half.shape[-1]]] for half in pairs(rows)))
            for rows in (self.pieces, self.relations, self.biases)
        )
        biases, weights = self.layers[0]
        self.layers[0] = biases, weights[..., torch.cat([order, order + len(order)])]


def through(real: Tensor, rounded: Tensor) -> Tensor:
    """The rounded values, with the gradient of the real ones."""
    return real + (rounded - real).detach()


class Weights(torch.nn.Module):
    """Real numbers behind a part of a file, with a factoriser: what the rows along one dimension have in common."""

    def __init__(self, integers: Tensor, one: int, most: int, dimension: int = 0) -> None:
        super().__init__()
        shared = integers.mean(dimension, keepdim=True)
        self.shared, self.own = torch.nn.Parameter(shared / one), torch.nn.Parameter((integers - shared) / one)
        self.one, self.limit = one, most / one

    def forward(self) -> Tensor:
        scaled = (self.shared + self.own) * self.one
        return through(scaled, scaled.round())

    def clip(self) -> None:
        self.own.copy_((self.shared + self.own).clamp(-self.limit, self.limit) - self.shared)


class Network(torch.nn.Module):
    """It computes in the engine's integers, so that it learns to make up for their rounding."""

    def __init__(self, file: File) -> None:
        super().__init__()
        self.shape = file.shape
        self.pieces = Weights(file.pieces, HIDDEN_ONE, 4 * HIDDEN_ONE)
        self.relations = Weights(file.relations, HIDDEN_ONE, MOST_WEIGHT, dimension=1)
        self.biases = Weights(file.biases, HIDDEN_ONE, 4 * HIDDEN_ONE)
        self.layer_biases = torch.nn.ModuleList(Weights(biases, SUM_ONE, 8 * SUM_ONE) for biases, _ in file.layers)
        self.layer_weights = torch.nn.ModuleList(Weights(rows, WEIGHT_ONE, MOST_WEIGHT) for _, rows in file.layers)

    def file(self) -> File:
        layers = [(biases(), weights()) for biases, weights in zip(self.layer_biases, self.layer_weights)]
        return File(self.shape, self.pieces(), self.relations(), self.biases(), layers)

    def forward(self, inputs: Tensor, buckets: Tensor) -> tuple[Tensor, Tensor]:
        """The scores in centipawns, and the products of the pairs."""
        file = self.file()
        pieces, relations = (rows.flatten(0, 1).to(inputs.dtype) for rows in (file.pieces, file.relations))
        sums = (inputs[:, : len(pieces)] @ pieces).float() + file.biases
        sums += pad(inputs[:, len(pieces) :][:, : len(relations)] @ relations, (0, sums.shape[1] - relations.shape[1]))
        products = torch.mul(*pairs(sums.clamp(0, HIDDEN_ONE))) / 512
        is_bucket = (buckets[:, None] == torch.arange(BUCKETS, device=buckets.device))[..., None]

        def dense(activations: Tensor, biases: Tensor, weights: Tensor) -> Tensor:
            return (((activations @ weights.flatten(0, 1).T).view(-1, *biases.shape) + biases) * is_bucket).sum(1)

        first = dense(through(products, (products + 0.5).floor()).view(len(buckets), -1), *file.layers[0])
        sums = first[:, 1:]
        for layer in file.layers[1:]:
            activations = (sums / WEIGHT_ONE).clamp(0, ACTIVATION_ONE)
            sums = dense(through(activations, activations.floor()), *layer)
        return (first[:, 0] + sums[:, 0]) * (self.shape["scale"] / SUM_ONE), products

    @torch.no_grad()
    def clip(self) -> None:
        """Keeps the weights within what the file allows."""
        for part in self.modules():
            if isinstance(part, Weights):
                part.clip()


class Buffer:
    """The latest samples. A GPU learns faster than they come, so each is drawn several times."""

    def __init__(self, command: list[str], gigabytes: float) -> None:
        size = SAMPLES_READ_AT_ONCE, 2 + 2 * SLOTS
        self.samples = torch.empty(int(gigabytes * 1e9) // (2 * size[0] * size[1]), *size, dtype=torch.int16)
        self.reads = 0
        self.reader = threading.Thread(target=self.fill, args=[command], daemon=True)
        self.reader.start()
        while self.reads == 0 and self.reader.is_alive():
            time.sleep(0.1)

    def fill(self, command: list[str]) -> None:
        samples = torch.empty(self.samples.shape[1:], dtype=torch.int16, device="cpu", pin_memory=self.samples.is_cuda)
        if self.samples.is_cuda:
            # Or each copy would wait for all the steps in the queue. The odd sample drawn half-written does no harm.
            torch.cuda.set_stream(torch.cuda.Stream())
        for seed in itertools.count():
            words = [*command, f"--seed={seed}", f"--slots={SLOTS}"]
            # A pipe is read in small parts, and each would have to wait for the interpreter's lock.
            ours, theirs = socket.socketpair()
            self.export = subprocess.Popen(words, stdout=theirs.fileno())
            with self.export, ours:
                theirs.close()
                while ours.recv_into(samples.numpy(), 0, socket.MSG_WAITALL) == samples.nbytes:
                    self.samples[self.reads % len(self.samples)] = samples
                    self.reads += 1
            if self.export.returncode != 0 or self.reads == 0:
                return

    def close(self) -> None:
        """PyTorch aborts if a thread is still inside it at the exit."""
        while self.reader.is_alive():
            self.export.kill()
            self.reader.join(0.1)

    def draw(self, count: int, inputs: int) -> tuple[Tensor, Tensor, Tensor]:
        """A batch: a row of zeros and ones for each side of each sample, the output buckets, and the targets."""
        if not self.reader.is_alive():
            raise SystemExit(f"the command has failed, or gave fewer than {SAMPLES_READ_AT_ONCE} samples")
        filled = self.samples[: self.reads].flatten(0, 1)
        words = filled[torch.randint(len(filled), (count,))].long() & 0xFFFF
        # Empty slots go to spare columns. A dense product does far more than is needed, but on the matrix units.
        rows = torch.zeros(2 * count, inputs + 64, dtype=torch.bfloat16)
        rows.scatter_(1, words[:, 2:].clamp(max=inputs).view(-1, SLOTS), 1)
        return rows, words[:, 1].contiguous(), words[:, 0] / 0xFFFF


def train(network: Network, buffer: Buffer, flags: argparse.Namespace) -> None:
    """Learns until the time is up, and writes after each tenth of it."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=flags.decay, fused=True)
    inputs = len(network.pieces.own) * FEATURES + PLANES * SQUARES

    @torch.compile
    def losses(rows: Tensor, buckets: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        """That of the chances, and a smooth measure of how many products are not zero."""
        scores, products = network(rows, buckets)
        return mse_loss((scores / flags.scale).sigmoid(), targets), (products / (products + 4)).mean()

    clip, end, steps = torch.compile(network.clip), time.monotonic() + 60 * flags.minutes, 0
    for tenth in reversed(range(10)):
        total, first = torch.zeros(()), steps
        while (left := (end - time.monotonic()) / (60 * flags.minutes)) > tenth / 10:
            # The rate rises while there is little data, and then falls in a straight line.
            optimiser.param_groups[0]["lr"] = flags.rate * min(left, 10 * (1 - left), steps / 1000)
            loss, density = losses(*buffer.draw(flags.batch, inputs))
            # A new head needs time to find a use for the neurons, before they are charged for.
            (loss + density * (flags.sparsity * min(1, 2 * (1 - left)))).backward()
            optimiser.step()
            optimiser.zero_grad()
            clip()
            total, steps = total + loss.detach(), steps + 1
        with torch.no_grad():
            file, activity = network.file(), (network(*buffer.draw(flags.batch, inputs)[:2])[1] >= 0.5).float().mean(0)
            file.sort_pairs(activity)
            file.write(flags.out)
        counts = f"{buffer.reads * SAMPLES_READ_AT_ONCE} samples read, {steps * flags.batch} drawn"
        print(f"{counts}, loss {total / (steps - first):.6f}, {activity.mean():.1%} of the products on", flush=True)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resume", type=Path, required=True, help="a network with threats")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--head", type=int, nargs="+", default=[15, 32], help="if it has none; its width then doubles")
    parser.add_argument("--relations", type=int, help="how many neurons the threats are to reach")
    parser.add_argument("--scale", type=int, default=250, help="the same as the command's")
    parser.add_argument("--batch", type=int, default=65536)
    parser.add_argument("--rate", type=float, default=0.001)
    parser.add_argument("--decay", type=float, default=0.02)
    parser.add_argument("--sparsity", type=float, default=0.0005, help="the loss that stands for the head's time")
    parser.add_argument("--buffer", type=float, default=60, help="its size in gigabytes")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("command", nargs="+")
    return parser.parse_args()


def main(flags: argparse.Namespace) -> None:
    file = File.read(flags.resume)
    if not file.shape["head"]:
        file.add_head(flags.head)
    file.widen_relations(max(flags.relations or 0, file.relations.shape[2]))
    torch.set_default_device(flags.device)
    torch.set_float32_matmul_precision("high")
    with contextlib.closing(Buffer(flags.command, flags.buffer)) as buffer:
        train(Network(file).to(flags.device), buffer, flags)


if __name__ == "__main__":
    main(arguments())
