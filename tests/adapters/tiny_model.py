"""A model and a tokenizer small enough to train in a test, made here so that nothing is downloaded."""

from importlib.resources import files

import torch
from tokenizers import ByteLevelBPETokenizer, Tokenizer
from transformers import PreTrainedTokenizerFast, Qwen3Config, Qwen3ForCausalLM

START, END, PAD = "<|im_start|>", "<|im_end|>", "<|endoftext|>"


def tiny_tokenizer(texts):
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(texts, vocab_size=1000, special_tokens=[PAD, START, END], show_progress=False)
    template = (files("trl") / "chat_templates/qwen3.jinja").read_text()
    return PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(pieces.to_str()),
        eos_token=END,
        pad_token=PAD,
        chat_template=template,
    )


def tiny_model(tokenizer, say=None):
    """Real weights to train. Given `say`, it generates `say(the conversation so far)` whatever they are."""
    torch.manual_seed(7)
    # With no attention layer, a long episode costs little.
    sizes = {"hidden_size": 8, "num_hidden_layers": 0, "max_position_embeddings": 200_000}
    model = Qwen3ForCausalLM(Qwen3Config(vocab_size=len(tokenizer), use_cache=False, **sizes))

    def generate(input_ids, **_):
        turns = [say(text) for text in tokenizer.batch_decode(input_ids)]
        said = tokenizer(turns, padding=True, padding_side="right", return_tensors="pt")
        return torch.cat([input_ids, said["input_ids"]], dim=1)

    if say:
        model.generate = generate
    return model
