"""An encoder small enough to train in a test, with random weights."""

import string

WORDS = """add delete modify because so that is why it matters the a study found people like cats dogs nice very they
are we use phones schools should start later old new""".split()


def build(folder, positions=66):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "…", *string.punctuation, *WORDS, *letters]
    vocabulary = {piece: n for n, piece in enumerate(dict.fromkeys(pieces + [f"##{letter}" for letter in letters]))}
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    encoder = BertModel(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=positions, **sizes))
    encoder.save_pretrained(folder)
    BertTokenizer(vocabulary).save_pretrained(folder)
    return folder
