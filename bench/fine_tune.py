"""Fine-tunes a small chat model, on a CPU. It needs `pip install torch transformers`."""

import random
from collections.abc import Sequence
from pathlib import Path

Chat = Sequence[tuple[str, str]]  # roles and texts; the last is the answer to learn

CHATS_PER_STEP = 4
LEARNING_RATE = 1.5e-4  # high, since there are only some hundred steps
WARM_UP = 0.1  # of the steps


def fine_tune(name: str, chats: Sequence[Chat], epochs: int, folder: Path, seed: int) -> None:
    """Leaves the weights in `folder`, which `--model` can then name."""
    import torch
    import transformers

    torch.manual_seed(seed)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32).train()
    model.get_input_embeddings().requires_grad_(False)
    rng = random.Random(seed)
    order = [chat for _ in range(epochs) for chat in rng.sample(chats, len(chats))]
    steps = len(order) // CHATS_PER_STEP
    optimiser = torch.optim.AdamW(model.parameters(), LEARNING_RATE, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimiser, WARM_UP * steps, steps)
    for count, (*asked, (_, answer)) in enumerate(order, 1):
        turns = [{"role": role, "content": text} for role, text in asked]
        prompt = tokenizer.apply_chat_template(turns, add_generation_prompt=True, tokenize=False)
        given, wanted = (tokenizer.encode(t) for t in (prompt, answer + tokenizer.eos_token))
        logits = model(torch.tensor([given + wanted[:-1]]), logits_to_keep=len(wanted)).logits
        torch.nn.functional.cross_entropy(logits[0].float(), torch.tensor(wanted)).backward()
        if count % CHATS_PER_STEP == 0:
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
