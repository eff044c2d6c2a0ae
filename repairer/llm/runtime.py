"""llama.cpp, reduced to what decoding needs: tokens in, odds for the next token out."""

import ctypes
import json
import os
import weakref
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np
from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter
from llama_cpp.llama_grammar import json_schema_to_gbnf

from repairer.core.deadline import Deadline
from repairer.core.errors import InputError, ModelError
from repairer.llm.decoding import TOP_TOKENS, Odds
from repairer.llm.text import encodable, one_line

BATCH = 32  # tokens between looks at the clock


class Runtime:
    """Keeps the tokens that it last read, so only what follows a shared prefix costs anything."""

    def __init__(self, weights: Path, context_tokens: int, threads: int) -> None:
        llama_cpp.llama_backend_init()
        self._model = _load_model(weights)
        weakref.finalize(self, llama_cpp.llama_model_free, self._model)
        self._context = _new_context(self._model, context_tokens, threads)
        weakref.finalize(self, llama_cpp.llama_free, self._context)
        self._vocabulary = llama_cpp.llama_model_get_vocab(self._model)
        self._batch = llama_cpp.llama_batch_init(BATCH, 0, 1)
        self._held: list[int] = []
        self.tokens_run = 0
        self.context_tokens = min(context_tokens, llama_cpp.llama_model_n_ctx_train(self._model))

    def encode(self, messages: Sequence[tuple[str, str]], opening: str) -> list[int]:
        """The conversation in the model's own template, with the start of its answer."""
        vocabulary = self._vocabulary
        ends = llama_cpp.llama_vocab_bos(vocabulary), llama_cpp.llama_vocab_eos(vocabulary)
        begin, end = (
            self.spell(token, special=True).decode(errors="replace") if token >= 0 else ""
            for token in ends
        )
        own = llama_cpp.llama_model_chat_template(self._model, None)
        template = own.decode() if own else CHATML_CHAT_TEMPLATE
        template = "{% set enable_thinking = false %}" + template  # it would cost minutes
        turns: Any = [{"role": role, "content": text} for role, text in messages]
        try:
            text = Jinja2ChatFormatter(template, end, begin)(messages=turns).prompt + opening
        except Exception as error:  # the template is the model's own code
            raise ModelError(f"the model's chat template failed: {one_line(error)}") from None
        data = encodable(text).encode()
        room = (llama_cpp.llama_token * (len(data) + 8))()  # a token is a byte or more, or a prefix
        count = llama_cpp.llama_tokenize(vocabulary, data, len(data), room, len(room), False, True)
        return list(room[:count])

    def spell(self, token: int, *, special: bool = False) -> bytes:
        buffer = ctypes.create_string_buffer(1024)
        size = llama_cpp.llama_token_to_piece(self._vocabulary, token, buffer, 1024, 0, special)
        return buffer.raw[: max(0, size)]

    def is_end(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self._vocabulary, token))

    def odds(self, tokens: Sequence[int], last: int, deadline: Deadline) -> list[Odds]:
        """What may follow each of the `last` tokens."""
        found, size = [], llama_cpp.llama_vocab_n_tokens(self._vocabulary)
        for row in self._read(tokens, last, deadline):
            pointer = llama_cpp.llama_get_logits_ith(self._context, row)
            logits = np.ctypeslib.as_array(pointer, shape=(size,))
            top = np.argpartition(logits, -TOP_TOKENS)[-TOP_TOKENS:]
            top = top[np.argsort(-logits[top], kind="stable")]
            found.append(Odds(top.tolist(), logits[top].tolist()))
        return found

    def follow_schema(
        self,
        prompt: Sequence[int],
        schema: Mapping[str, Any],
        temperature: float,
        seed: int,
        deadline: Deadline,
    ) -> Iterator[int]:
        """Tokens that a grammar keeps to the schema."""
        rules = json_schema_to_gbnf(json.dumps(dict(schema))).encode()
        grammar = llama_cpp.llama_sampler_init_grammar(self._vocabulary, rules, b"root")
        if not grammar:
            raise ModelError("llama.cpp cannot make a grammar of the answer's schema")
        chain = llama_cpp.llama_sampler_chain_init(llama_cpp.llama_sampler_chain_default_params())
        try:
            for stage in (
                grammar,
                llama_cpp.llama_sampler_init_top_k(TOP_TOKENS),
                llama_cpp.llama_sampler_init_temp(temperature),
                llama_cpp.llama_sampler_init_dist(seed % 2**31),
            ):
                llama_cpp.llama_sampler_chain_add(chain, stage)
            tokens = list(prompt)
            while True:
                (row,) = self._read(tokens, 1, deadline)
                tokens.append(llama_cpp.llama_sampler_sample(chain, self._context, row))
                yield tokens[-1]
        finally:
            llama_cpp.llama_sampler_free(chain)

    def _read(self, tokens: Sequence[int], last: int, deadline: Deadline) -> Iterator[int]:
        """Runs the model, and yields the row of the current batch for each of the last tokens."""
        wanted = len(tokens) - last
        shared, limit = 0, min(wanted, len(self._held))
        while shared < limit and tokens[shared] == self._held[shared]:
            shared += 1
        memory = llama_cpp.llama_get_memory(self._context)
        if not llama_cpp.llama_memory_seq_rm(memory, 0, shared, -1):  # recurrent: cannot rewind
            llama_cpp.llama_memory_clear(memory, True)
            shared = 0
        del self._held[shared:]
        batch = self._batch
        for start in range(shared, len(tokens), BATCH):
            deadline.check()
            part = tokens[start : start + BATCH]
            batch.n_tokens = len(part)
            for row, token in enumerate(part):
                batch.token[row], batch.pos[row] = token, start + row
                batch.n_seq_id[row], batch.seq_id[row][0] = 1, 0
                batch.logits[row] = start + row >= wanted
            if status := llama_cpp.llama_decode(self._context, batch):
                raise ModelError(f"llama.cpp failed while reading the prompt (status {status})")
            self._held += part
            self.tokens_run += len(part)
            yield from range(max(0, wanted - start), len(part))


def _load_model(weights: Path) -> Any:
    settings = llama_cpp.llama_model_default_params()
    # As GCC 12 builds them, the kernels for Intel's AMX end the process on their first use.
    settings.use_extra_bufts = b"AMX" not in llama_cpp.llama_print_system_info()
    if not (model := llama_cpp.llama_model_load_from_file(os.fsencode(weights), settings)):
        raise InputError(f"{weights}: not a model that llama.cpp can load")
    return model


def _new_context(model: Any, tokens: int, threads: int) -> Any:
    settings = llama_cpp.llama_context_default_params()
    settings.n_ctx = tokens
    settings.n_batch = settings.n_ubatch = BATCH
    settings.n_threads = settings.n_threads_batch = threads
    settings.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
    if not (context := llama_cpp.llama_init_from_model(model, settings)):
        raise ModelError("llama.cpp has too little memory for the model's context")
    return context


# Every failure is reported in a line of our own, so llama.cpp's pages of log are dropped.
_discard_log = llama_cpp.llama_log_callback(lambda level, text, data: None)
llama_cpp.llama_log_set(_discard_log, ctypes.c_void_p(0))
