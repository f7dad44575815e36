"""The whole sampling loop, in the subset of Python that TorchScript compiles.

A step costs about as much in dispatch as in arithmetic, so it uses few operations, in place, on
views that are made once a block.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from engine.lstm import utf8
from engine.lstm.network import Network
from engine.lstm.ngrams import Ngrams
from engine.text.stream import BOUNDARY


class Sampler(nn.Module):
    def __init__(
        self, network: Network, ngrams: Ngrams, linear: Callable[[Tensor, Tensor], nn.Module]
    ) -> None:
        """`linear` makes a layer from a weight and a bias, in whatever precision it likes."""
        super().__init__()
        weights = network.state_dict()
        self.width, self.units = network.lstm.input_size, network.lstm.hidden_size
        self.boundary, self.block = BOUNDARY[0], 8
        self.masks, self.ngrams = network.masks, ngrams
        after, self.bans = utf8.tables()
        self.after = after.flatten()

        # Inputs and outputs share one int8 range, so the inputs are shrunk to about +-1.
        # The outputs are kept negated, which spares a step one operation.
        scale = 3 * float(network.table[32:127].std())
        columns = torch.cat([torch.full((self.width,), scale), -torch.ones(self.units)])
        self.table = (network.table / scale).half()
        self.speakers = network.speakers / scale
        # tanh(x) = 2 sigmoid(2x) - 1, and sigmoid is far faster. So the cell is kept doubled, and
        # with the third gate doubled one sigmoid serves all four.
        rows = torch.tensor([1.0, 1.0, 2.0, 1.0]).repeat_interleave(self.units)
        matrix = torch.cat([weights["lstm.weight_ih_l0"], weights["lstm.weight_hh_l0"]], 1)
        bias = weights["lstm.bias_ih_l0"] + weights["lstm.bias_hh_l0"]
        self.gates = linear(matrix * columns * rows[:, None], bias * rows)
        self.head = linear(weights["head.weight"] * columns, weights["head.bias"])

    def forward(
        self,
        prompts: list[list[int]],
        lengths: list[int],
        temperatures: list[float],
        stops: list[bool],
        noise: Tensor,
        blend: bool = False,
        trace: bool = False,
        voices: Tensor | None = None,
    ) -> tuple[list[list[int]], list[Tensor]]:
        """Continue each prompt's bytes by so many characters, or to a boundary if it `stops`.

        `noise` is [steps, lanes], uniform in [0, 1); sampling also ends when it runs out. Returns
        each lane's new bytes and, with `trace`, the logits of every step. `voices` is
        [lanes, speakers], the weight of each speaker's row.
        """
        lanes = list(range(len(prompts)))  # those still running
        longest = max([len(prompt) for prompt in prompts])
        forced = torch.full((longest, len(lanes), 1), -1, dtype=torch.long)
        for lane, prompt in enumerate(prompts):
            forced[: len(prompt), lane, 0] = torch.tensor(prompt, dtype=torch.long)
        sharpness = torch.tensor(temperatures).clamp(min=1e-6).reciprocal().unsqueeze(1)
        noise = noise.unsqueeze(2) * 0.999998  # stays below a sum that rounding leaves short of 1
        if voices is None:
            voices = torch.zeros(len(lanes), self.speakers.size(0))
        memory = self._blank(voices)

        written = [prompt[:0] for prompt in prompts]
        left = lengths.copy()
        traced: list[Tensor] = []
        running = torch.arange(len(lanes))
        start = 0
        while len(lanes) > 0 and start < noise.size(0):
            steps = _steps_of(noise, start, self.block, running)
            given = _steps_of(forced, start, self.block, running)
            drawn, logits = self._run(memory, sharpness, steps, given, blend)
            if trace:
                traced += logits
            keep: list[int] = []
            for row, lane in enumerate(lanes):
                fresh = drawn[row][max(0, len(prompts[lane]) - start) :]
                left[lane] = self._write(written[lane], fresh, left[lane], stops[lane])
                if left[lane] >= 0:
                    keep.append(row)
            if len(keep) < len(lanes):
                lanes = [lanes[row] for row in keep]
                kept = torch.tensor(keep, dtype=torch.long)
                memory = [part[kept] for part in memory]
                sharpness, running = sharpness[kept], running[kept]
            start += self.block
        return written, traced

    @torch.jit.export
    def read(self, prompt: list[int], voice: Tensor) -> list[Tensor]:
        """The memory of one lane that has read the prompt."""
        memory = self._blank(voice)
        given = list(torch.tensor(prompt, dtype=torch.long).view(-1, 1, 1).unbind(0))
        noise = list(torch.zeros(len(prompt), 1, 1).unbind(0))
        self._run(memory, torch.ones(1, 1), noise, given, False)
        return memory

    @torch.jit.export
    def words(
        self,
        memory: list[Tensor],
        parents: list[int],
        temperature: float,
        noise: Tensor,
        blended: int,
    ) -> tuple[list[Tensor], list[list[int]]]:
        """New lanes that each go on from a parent by a word, and the gap or boundary after it.

        `noise` is [steps, lanes]; a word that outlasts it is left without its gap. The n-grams
        have a say in the first `blended` bytes.
        """
        chosen = torch.tensor(parents)
        memory = [part.index_select(0, chosen) for part in memory]
        after = [part.clone() for part in memory]
        written = [parents[:0] for _ in parents]
        running = torch.arange(len(parents))
        lanes = list(range(len(parents)))
        sharpness = torch.full((1, 1), 1 / max(temperature, 1e-6))
        unforced: list[Tensor] = []
        for step, uniform in enumerate((noise.unsqueeze(2) * 0.999998).unbind(0)):
            drawn, _ = self._run(
                memory, sharpness, [uniform[: len(lanes)]], unforced, step < blended
            )
            keep: list[int] = []
            for row, lane in enumerate(lanes):
                written[lane].append(drawn[row][0])
                if drawn[row][0] > 0x20 and drawn[row][0] != self.boundary:
                    keep.append(row)
            if len(keep) < len(lanes):
                for number, part in enumerate(after):
                    part.index_copy_(0, running, memory[number])
                if len(keep) == 0:
                    break
                kept = torch.tensor(keep)
                memory = [part.index_select(0, kept) for part in memory]
                lanes, running = [lanes[row] for row in keep], running.index_select(0, kept)
        return after, written

    def _blank(self, voices: Tensor) -> list[Tensor]:
        lanes = voices.size(0)
        return [
            torch.zeros(lanes, self.width + self.units),  # the input, then the LSTM's output
            torch.zeros(lanes, self.units),  # its cell
            torch.full((lanes, 1), self.boundary, dtype=torch.long),  # the last few bytes
            torch.zeros(lanes, dtype=torch.long),  # where each is in a UTF-8 character
            voices @ self.speakers,
        ]

    def _run(
        self,
        memory: list[Tensor],  # as `_blank` makes it
        sharpness: Tensor,  # [lanes, 1]
        noise: list[Tensor],  # [lanes, 1] for each step
        forced: list[Tensor],  # likewise, while any prompt lasts; -1 for a free step
        blend: bool,
    ) -> tuple[list[list[int]], list[Tensor]]:
        """One block of steps. The memory is updated in place."""
        signal, cell, history, state, voice = memory
        inputs, outputs = signal[:, : self.width], signal[:, self.width :]
        gates = torch.empty(signal.size(0), 4 * self.units)
        enter, stay, new, leave = gates.chunk(4, 1)
        slots = torch.empty(signal.size(0), self.masks.size(0), dtype=torch.long)
        rows = torch.tensor(self.table.size(0))
        flat_slots = slots.view(-1)
        found = torch.empty(flat_slots.size(0), self.width, dtype=torch.half)
        by_lane = found.view(signal.size(0), -1, self.width)
        drawn: list[Tensor] = []
        traced: list[Tensor] = []
        for step, uniform in enumerate(noise):
            torch.bitwise_and(history, self.masks, out=slots).remainder_(rows)
            torch.index_select(self.table, 0, flat_slots, out=found)
            torch.sum(by_lane, [1], dtype=torch.float, out=inputs).add_(voice)
            torch.sigmoid(self.gates(signal), out=gates)
            cell.mul_(stay).addcmul_(enter, new, value=4).sub_(enter, alpha=2)
            torch.addcmul(leave, leave, cell.sigmoid(), value=-2, out=outputs)
            logits = self.head(signal)
            if blend:
                logits = self.ngrams(history, logits)
            chances = self.bans.index_select(0, state).addcmul_(logits, sharpness).softmax(1)
            byte = torch.searchsorted(chances.cumsum_(1), uniform, right=True)
            if step < len(forced):
                byte = torch.where(forced[step] < 0, byte, forced[step])
            torch.add(byte, history, alpha=256, out=history)
            torch.take(self.after, byte.view(-1).add(state, alpha=256), out=state)
            drawn.append(byte)
            traced.append(logits)
        by_row: list[list[int]] = torch.cat(drawn, 1).tolist()
        return by_row, traced

    def _write(self, written: list[int], fresh: list[int], left: int, stops: bool) -> int:
        """Add bytes to a lane's text. Returns how many characters it may still take, or -1."""
        for byte in fresh:
            if byte & 0xC0 != 0x80:
                left -= 1
            if left < 0:
                return -1
            written.append(byte)
            if stops and byte == self.boundary and len(written) > 1:
                return -1
        return left


def _steps_of(values: Tensor, start: int, count: int, lanes: Tensor) -> list[Tensor]:
    """Some steps of [steps, all lanes, 1] values, for the lanes that still run."""
    return list(values[start : start + count].index_select(1, lanes).unbind(0))
