# ---
# description: >-
#   Write attention, a transformer block and LoRA as PyTorch modules, then
#   compare Naive Bayes, a linear probe and a fine-tuned DistilBERT.
# aliases:
#   - nn.Module
#   - DataLoader
#   - PyTorch training loop
#   - LoRA from scratch
# questions:
#   - How do I write multi-head attention in PyTorch? {#attention-module}
#   - How do I batch sequences of different lengths? {#dataset-and-dataloader}
#   - Does a fine-tuned BERT always beat Naive Bayes? {#comparison}
# data: sotu
# ---

# %% [markdown]
# # Fine-tune with PyTorch
#
# First we write attention, a transformer block and a training loop in PyTorch,
# as homework asks. Then we load DistilBERT's weights into that same block and
# fine-tune it with LoRA. Does a pretrained encoder succeed on the task where
# [Naive Bayes failed](classify-passages.py), predicting a new president's party?
#
# **Prerequisites:** that lab, [the transformer](../neural/transformer.md), and
# [pretraining and fine-tuning](../neural/pretraining-and-fine-tuning.md).
#
# The lab needs PyTorch and transformers, and downloads DistilBERT (270 MB) once.
# It runs in a few minutes without a GPU.

# %%
import copy
import json
import math
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import torch
from scipy import stats
from sklearn import linear_model
from torch import nn
from torch.utils.data import DataLoader, Dataset, TensorDataset

from snippets.ml.cross_validation import grouped_folds, k_fold
from snippets.neural.attention import multi_head_attention
from snippets.neural.checkpoints import DISTILBERT, download_checkpoint
from snippets.nlp.naive_bayes import NaiveBayes
from snippets.nlp.tokenization import tokenize

# %% [markdown]
# ## Multi-head attention as a module {#attention-module}
#
# A subclass of `nn.Module` creates its layers in `__init__` and uses them in
# `forward`. Assigning a layer to an attribute *registers* it, so that
# `parameters()` finds its weights. There is no backward pass to write: autograd
# derives it.
#
# One `nn.Linear` computes the queries of all the heads. We split its output
# into heads and move them to a batch axis, so that one matrix product scores
# every head. The queries come from `x`, and the keys and values from `source`.


# %%
class MultiHeadAttention(nn.Module):
    def __init__(self, d_model, head_count):
        super().__init__()
        self.head_count = head_count
        self.query = nn.Linear(d_model, d_model)
        self.key = nn.Linear(d_model, d_model)
        self.value = nn.Linear(d_model, d_model)
        self.output = nn.Linear(d_model, d_model)

    def split_heads(self, x):
        """(batch, tokens, d_model) -> (batch, heads, tokens, d_k)"""
        return x.unflatten(-1, (self.head_count, -1)).transpose(1, 2)

    def forward(self, x, source, mask=None):
        """`mask` is (batch, keys), and True means "may attend"."""
        Q = self.split_heads(self.query(x))
        K = self.split_heads(self.key(source))
        V = self.split_heads(self.value(source))
        # (batch, heads, queries, keys)
        scores = Q @ K.mT / math.sqrt(K.shape[-1])
        if mask is not None:
            scores = scores.masked_fill(~mask[:, None, None, :], -math.inf)
        head_outputs = scores.softmax(dim=-1) @ V
        # (batch, queries, d_model)
        concatenated = head_outputs.transpose(1, 2).flatten(2)
        return self.output(concatenated)


# %% [markdown]
# Test a layer before you train it, because a network with a wrong transpose or
# mask often still learns something. We compare ours with the
# [NumPy version](../neural/attention.md#several-heads), which has no biases.
# `nn.Linear` stores its weight as (output, input), hence the `.T`. Every axis
# has a different size, so that swapping two cannot go unnoticed.

# %%
torch.manual_seed(0)
layer = MultiHeadAttention(d_model=12, head_count=3)
projections = []
for linear in (layer.query, layer.key, layer.value, layer.output):
    nn.init.zeros_(linear.bias)
    projections.append(linear.weight.detach().numpy().T)

x = torch.randn(2, 5, 12)
source = torch.randn(2, 7, 12)
mask = torch.arange(7) < torch.tensor([[7], [4]])  # lengths 7 and 4
actual = layer(x, source, mask).detach().numpy()
for index in range(2):
    expected = multi_head_attention(
        x[index].numpy(),
        source[index].numpy(),
        projections,
        head_count=3,
        mask=mask[index].numpy(),
    )
    assert np.allclose(actual[index], expected.output, atol=1e-5)
print("equal to the NumPy version, with shape", actual.shape)

# %% [markdown]
# Check the mask's convention whenever you change library. In
# `nn.MultiheadAttention`, `True` means the opposite: "may *not* attend".
#
# ## The transformer block and a classifier {#transformer-block}
#
# We use BERT's [post-norm](../neural/transformer.md#pre-norm-and-post-norm)
# block, without its dropout: each sublayer is followed by a residual connection
# and then by layer normalization. The argument `query_count` will save time in
# the second half of the lab.
#
# The classifier adds position embeddings, applies two blocks, and reads the
# output at a `[CLS]` token that starts every sequence. The blocks are in an
# `nn.ModuleList`. A plain list would not register them, and they would silently
# never be trained.


# %%
class TransformerBlock(nn.Module):
    def __init__(self, d_model, head_count):
        super().__init__()
        self.attention = MultiHeadAttention(d_model, head_count)
        self.attention_norm = nn.LayerNorm(d_model, eps=1e-12)
        self.feed_forward = nn.Sequential(
            nn.Linear(d_model, 4 * d_model),
            nn.GELU(),
            nn.Linear(4 * d_model, d_model),
        )
        self.output_norm = nn.LayerNorm(d_model, eps=1e-12)

    def forward(self, source, mask=None, query_count=None):
        """Return the first `query_count` tokens' outputs, or all if None."""
        x = source[:, :query_count]  # (batch, queries, d_model)
        x = self.attention_norm(x + self.attention(x, source, mask))
        return self.output_norm(x + self.feed_forward(x))


PAD, CLS, TOKEN_A, TOKEN_B = range(4)
VOCABULARY_SIZE = 10
MAX_LENGTH = 12


class TinyClassifier(nn.Module):
    def __init__(self, d_model=32, head_count=4, block_count=2):
        super().__init__()
        self.token_embedding = nn.Embedding(VOCABULARY_SIZE, d_model)
        self.position_embedding = nn.Embedding(MAX_LENGTH, d_model)
        self.blocks = nn.ModuleList(
            TransformerBlock(d_model, head_count) for _ in range(block_count)
        )
        self.head = nn.Linear(d_model, 2)

    def forward(self, token_ids):  # (batch, tokens)
        positions = torch.arange(token_ids.shape[1], device=token_ids.device)
        x = self.token_embedding(token_ids) + self.position_embedding(
            positions
        )
        for block in self.blocks:
            x = block(x, mask=token_ids != PAD)
        return self.head(x[:, 0])  # logits, (batch, 2)


# %% [markdown]
# ## Dataset and DataLoader {#dataset-and-dataloader}
#
# Our first task is synthetic: does `TOKEN_A` (id 2) come before `TOKEN_B` (id 3)?
# Every sequence contains each of them once, so a bag of words is of no use.
#
# A `Dataset` returns one example by its index. A `DataLoader` shuffles the
# indices and groups the examples into batches. Our sequences differ in length,
# so its `collate_fn` pads them with zeros, which the classifier masks.


# %%
class OrderDataset(Dataset):
    """Random sequences, labelled 1 if TOKEN_A precedes TOKEN_B."""

    def __init__(self, example_count, seed):
        rng = np.random.default_rng(seed)
        self.examples = []
        for _ in range(example_count):
            length = rng.integers(8, MAX_LENGTH + 1)
            token_ids = rng.integers(TOKEN_B + 1, VOCABULARY_SIZE, length)
            a_index, b_index = rng.choice(range(1, length), 2, replace=False)
            token_ids[[0, a_index, b_index]] = CLS, TOKEN_A, TOKEN_B
            label = int(a_index < b_index)
            self.examples.append((torch.tensor(token_ids), label))

    def __len__(self):
        return len(self.examples)

    def __getitem__(self, index):
        return self.examples[index]


def pad_batch(examples):
    sequences, labels = zip(*examples)
    token_ids = nn.utils.rnn.pad_sequence(
        sequences, batch_first=True, padding_value=PAD
    )
    return token_ids, torch.tensor(labels)


training_loader = DataLoader(
    OrderDataset(2000, seed=0),
    batch_size=32,
    shuffle=True,
    collate_fn=pad_batch,
)
test_ids, test_labels = pad_batch(OrderDataset(500, seed=1).examples)
for token_ids, label in zip(test_ids[:3], test_labels):
    print(token_ids.tolist(), "->", label.item())

# %% [markdown]
# ## The training loop {#training-loop}
#
# Each step clears the gradients, computes the loss, backpropagates and updates
# the weights. Here the learning rate also decays linearly to zero. Three details
# cause most bugs:
#
# - `backward` *adds* to each gradient, so every step needs `zero_grad`.
# - `cross_entropy` takes logits. Do not apply a softmax first.
# - `model.eval()` turns off dropout, in a model that has it, and `torch.no_grad`
#   stops recording the computation graph. Neither does the other's job.


# %%
def train_model(model, loader, epoch_count, learning_rate):
    """Train the unfrozen parameters, and return each epoch's mean loss."""
    trainable = [p for p in model.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW(trainable, lr=learning_rate)
    scheduler = torch.optim.lr_scheduler.LinearLR(
        optimizer, 1.0, 0.0, total_iters=epoch_count * len(loader)
    )
    model.train()
    epoch_losses = []
    for _ in range(epoch_count):
        total_loss = 0.0
        for inputs, labels in loader:
            optimizer.zero_grad()
            loss = nn.functional.cross_entropy(model(inputs), labels)
            loss.backward()
            optimizer.step()
            scheduler.step()
            total_loss += loss.item() * len(labels)
        epoch_losses.append(total_loss / len(loader.dataset))
    return epoch_losses


@torch.no_grad()
def compute_logits(model, inputs):
    model.eval()
    return torch.cat([model(batch) for batch in inputs.split(64)])


torch.manual_seed(0)
tiny_model = TinyClassifier()
losses = train_model(
    tiny_model, training_loader, epoch_count=5, learning_rate=3e-3
)
test_logits = compute_logits(tiny_model, test_ids)
test_accuracy = (test_logits.argmax(dim=1) == test_labels).float().mean()
print("training loss by epoch:", *(f"{loss:.2f}" for loss in losses))
print(f"test accuracy: {test_accuracy:.0%}")

assert test_accuracy > 0.95

# %% [markdown]
# The modules work, and the model has learned to use word order.
#
# ## The passage task {#passage-task}
#
# We take the passages and the five speaker-grouped folds of the
# [classification lab](classify-passages.py#hold-out-whole-presidents), so no
# model is tested on a president whose text it was trained to classify. To keep
# the run short, we sample 50 passages from each president. That also balances
# the parties: random guessing scores 50%.

# %%
PASSAGE_LENGTH = 150
PASSAGES_PER_SPEAKER = 50
TOKEN_COUNT = 64

all_passages = []
all_speakers = []
party_of = {}
for file in sorted(Path("sotu").glob("*.json")):  # oldest first
    address = json.loads(file.read_bytes())
    if address["year"] >= 1946:
        words = tokenize(address["text"])
        party_of[address["name"]] = address["party"]
        for end in range(PASSAGE_LENGTH, len(words) + 1, PASSAGE_LENGTH):
            all_passages.append(" ".join(words[end - PASSAGE_LENGTH : end]))
            all_speakers.append(address["name"])

presidents = list(party_of)
rng = np.random.default_rng(0)
sample = []
for president in presidents:
    indices = np.flatnonzero(np.array(all_speakers) == president)
    sample.extend(rng.choice(indices, PASSAGES_PER_SPEAKER, replace=False))
speakers = np.array(all_speakers)[sample]
is_republican = np.array([party_of[name] == "Republican" for name in speakers])

# Each fold is a pair: training indices and held-out indices, into `sample`.
speaker_folds = []
for fold in grouped_folds(all_speakers, 5):
    is_held_out = np.isin(sample, fold.validation)
    speaker_folds.append(
        (np.flatnonzero(~is_held_out), np.flatnonzero(is_held_out))
    )
print(f"{len(sample)} of {len(all_passages):,} passages")
print(f"{len(presidents)} presidents, {is_republican.mean():.0%} Republican")

assert is_republican.mean() == 0.5
for training, held_out in speaker_folds:
    assert set(speakers[training]).isdisjoint(speakers[held_out])

# %% [markdown]
# A pretrained model needs its own tokenizer. Every passage has 150 words, and we
# truncate it to 64 tokens, so all have the same length and need no padding. For a
# fair comparison, we decode those tokens and give Naive Bayes the same truncated
# text. As in the earlier lab, the text has lost its punctuation, which DistilBERT
# did see in pretraining.

# %%
# In a notebook without ipywidgets, importing transformers warns.
warnings.filterwarnings("ignore", message="IProgress not found")
import transformers

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
model_directory = download_checkpoint(DISTILBERT)
tokenizer = transformers.AutoTokenizer.from_pretrained(model_directory)
encoder = transformers.AutoModel.from_pretrained(model_directory)
encoder.requires_grad_(False)

passage_ids = tokenizer(
    [all_passages[index] for index in sample],
    truncation=True,
    max_length=TOKEN_COUNT,
    return_tensors="pt",
)["input_ids"]
texts = tokenizer.batch_decode(passage_ids, skip_special_tokens=True)
documents = [tokenize(text.replace(" ' ", "'")) for text in texts]
print("token ids:", tuple(passage_ids.shape))
print(f"words per passage: {np.mean(list(map(len, documents))):.0f}")

# %% [markdown]
# ## Loading pretrained weights {#pretrained-weights}
#
# DistilBERT has six blocks. We will adapt only the top one, which allows two
# savings:
#
# - The five frozen blocks below it give the same activations in every epoch and
#   fold, so we compute them once. This uses no labels, so nothing leaks.
# - The classifier reads only the output at `[CLS]`. The top block needs every
#   token's key and value, but only one query and one feed-forward pass.
#
# For the top block we use our own `TransformerBlock`, with DistilBERT's weights
# copied into it.

# %%
*lower_blocks, pretrained_block = encoder.transformer.layer
batches = []
with torch.no_grad():
    for batch in passage_ids.split(16):
        hidden = encoder.embeddings(batch)
        for block in lower_blocks:
            hidden = block(hidden)
        batches.append(hidden)
activations = torch.cat(batches)  # (passages, tokens, d_model)

D_MODEL = encoder.config.dim
top_block = TransformerBlock(D_MODEL, encoder.config.n_heads)
for name, pretrained_name in {
    "attention.query": "attention.q_lin",
    "attention.key": "attention.k_lin",
    "attention.value": "attention.v_lin",
    "attention.output": "attention.out_lin",
    "attention_norm": "sa_layer_norm",
    "feed_forward.0": "ffn.lin1",
    "feed_forward.2": "ffn.lin2",
    "output_norm": "output_layer_norm",
}.items():
    weights = pretrained_block.get_submodule(pretrained_name).state_dict()
    top_block.get_submodule(name).load_state_dict(weights)
top_block.requires_grad_(False)

features = top_block(activations, query_count=1)[:, 0]  # (passages, d_model)
expected = encoder(passage_ids[:8]).last_hidden_state[:, 0]
assert torch.allclose(features[:8], expected, atol=1e-4)
print(
    "our block reproduces DistilBERT's [CLS] vectors:", tuple(features.shape)
)

# %% [markdown]
# ## Linear probe and LoRA {#linear-probe-and-lora}
#
# A [linear probe](../neural/pretraining-and-fine-tuning.md#linear-probing) is
# logistic regression on those frozen vectors.
# [LoRA](../neural/pretraining-and-fine-tuning.md#lora) also changes the vectors.
# It keeps a weight matrix $W$ frozen and learns an update of rank at most $r$:
#
# $$h = Wx + \frac{\alpha}{r} BAx.$$
#
# $A$ has $r$ rows, $B$ has $r$ columns, and $\alpha$ scales the update. We adapt
# the query and value projections. $B$ starts at zero, and we initialize the
# classification head from the fitted probe. So fine-tuning starts from exactly
# the probe's predictions, and any difference is due to the further training.


# %%
class LoRALinear(nn.Module):
    def __init__(self, frozen, rank=8, alpha=16):
        super().__init__()
        self.frozen = frozen
        d_out, d_in = frozen.weight.shape
        self.A = nn.Parameter(torch.randn(rank, d_in) / math.sqrt(d_in))
        self.B = nn.Parameter(torch.zeros(d_out, rank))
        self.scale = alpha / rank

    def forward(self, x):
        return self.frozen(x) + self.scale * (x @ self.A.T) @ self.B.T


class LoRAClassifier(nn.Module):
    def __init__(self, frozen_block, probe):
        super().__init__()
        self.block = copy.deepcopy(frozen_block)
        self.block.attention.query = LoRALinear(self.block.attention.query)
        self.block.attention.value = LoRALinear(self.block.attention.value)
        self.head = nn.Linear(D_MODEL, 2)
        # Logits (-z/2, z/2) give class 1 the probe's probability, sigmoid(z).
        halves = torch.tensor([-0.5, 0.5])
        with torch.no_grad():
            self.head.weight[:] = halves[:, None] * torch.tensor(probe.coef_)
            self.head.bias[:] = halves * probe.intercept_.item()

    def forward(self, activations):  # (batch, tokens, d_model)
        return self.head(self.block(activations, query_count=1)[:, 0])


def fit_probe(indices, labels):
    probe = linear_model.LogisticRegression(max_iter=1000)
    return probe.fit(features[indices].numpy(), labels[indices])


def count_parameters(model):
    return sum(p.numel() for p in model.parameters() if p.requires_grad)


probe = fit_probe(speaker_folds[0][0], is_republican)
untrained = LoRAClassifier(top_block, probe)
print(f"DistilBERT:       {encoder.num_parameters():10,} parameters")
print(f"LoRA and head:    {count_parameters(untrained):10,} trainable")

assert count_parameters(untrained) == 2 * (2 * 8 * 768) + 2 * (768 + 1)
assert np.allclose(
    compute_logits(untrained, activations[:8]).softmax(dim=1).numpy(),
    probe.predict_proba(features[:8].numpy()),
    atol=1e-4,
)

# %% [markdown]
# ## Comparison on held-out speakers {#comparison}
#
# Every model gets the same training and held-out passages. The hyperparameters
# are ordinary values, fixed before the first run: choosing them by held-out
# accuracy would leak the test speakers into training.
#
# Passages by one speaker are not independent, so our sample size is 14, not 700.
# We compute the accuracy on each president, and report the mean with a 95%
# $t$ interval. To compare two models, we do the same with their *paired*
# differences. The intervals are approximate, because the folds share training
# data, and they do not cover a different sample or seed.

# %%
MODEL_NAMES = ["majority class", "Naive Bayes", "linear probe", "LoRA"]


def predict_fold(labels, training, held_out):
    """Return the held-out predictions of each model in MODEL_NAMES."""
    majority = np.full(len(held_out), labels[training].mean() > 0.5)
    naive_bayes = NaiveBayes().fit(
        [documents[index] for index in training], labels[training]
    )
    probe = fit_probe(training, labels)

    torch.manual_seed(0)
    model = LoRAClassifier(top_block, probe)
    dataset = TensorDataset(
        activations[training], torch.tensor(labels[training]).long()
    )
    loader = DataLoader(dataset, batch_size=32, shuffle=True)
    losses = train_model(model, loader, epoch_count=3, learning_rate=1e-3)
    assert losses[-1] < losses[0] and model.block.attention.value.B.any()
    return [
        majority,
        naive_bayes.predict([documents[index] for index in held_out]),
        probe.predict(features[held_out].numpy()),
        compute_logits(model, activations[held_out]).argmax(dim=1).numpy(),
    ]


def evaluate_models(labels, folds):
    """Return each model's held-out accuracy on each of the presidents."""
    predictions = np.empty((len(MODEL_NAMES), len(labels)), dtype=bool)
    for training, held_out in folds:
        predictions[:, held_out] = predict_fold(labels, training, held_out)
    is_correct = predictions == labels
    by_speaker = is_correct.reshape(len(MODEL_NAMES), len(presidents), -1)
    return dict(zip(MODEL_NAMES, by_speaker.mean(axis=2)))


def compute_margin(values):
    """Return the half-width of a 95% t interval for the mean of `values`."""
    return stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)


def print_accuracies(accuracies):
    rows = dict(accuracies)
    for name in ("Naive Bayes", "linear probe"):
        rows[f"LoRA - {name}"] = accuracies["LoRA"] - accuracies[name]
    for name, values in rows.items():
        print(
            f"{name:<20} {values.mean():z4.0%} ± {compute_margin(values):.0%}"
        )


party_grouped = evaluate_models(is_republican, speaker_folds)
print_accuracies(party_grouped)

grouped_means = [party_grouped[name].mean() for name in MODEL_NAMES[1:]]
assert max(grouped_means) < 0.5 and np.ptp(grouped_means) < 0.06
assert party_grouped["majority class"].mean() < 0.4

# %% [markdown]
# **No model beats random guessing.** LoRA has the highest mean of the three
# trained models, but the intervals of both paired differences contain 0, so this
# is a tie. The majority-class baseline is lower still, which is an artifact of
# the folds. Holding out more presidents of one party makes the other party the
# majority of the training set. The earlier lab explains
# [why a trained model can also score below 50%](classify-passages.py#why-worse-than-a-coin).
#
# ## A positive control {#positive-control}
#
# A bug could also give such scores. A *positive control* runs the same code
# where we know that there is something to learn. Shuffled folds provide one,
# since a model can recognize a speaker and recall his party.

# %%
party_shuffled = evaluate_models(is_republican, k_fold(len(sample), 5))
print_accuracies(party_shuffled)

shuffled_means = [party_shuffled[name].mean() for name in MODEL_NAMES[1:]]
assert min(shuffled_means) > 0.55 and np.ptp(shuffled_means) < 0.05
assert min(shuffled_means) > max(grouped_means) + 0.1

# %% alt="Accuracy of Naive Bayes, the linear probe and LoRA, with 95% intervals. All three score a little over 0.4 with folds grouped by speaker, and about 0.6 with shuffled folds. Within each kind of fold, the intervals overlap almost entirely."
figure, axes = plt.subplots(figsize=(5.4, 2.6))
for label, accuracies, offset, marker in [
    ("grouped by speaker", party_grouped, -0.12, "o"),
    ("shuffled", party_shuffled, 0.12, "D"),
]:
    axes.errorbar(
        [accuracies[name].mean() for name in MODEL_NAMES[1:]],
        np.arange(3) + offset,
        xerr=[compute_margin(accuracies[name]) for name in MODEL_NAMES[1:]],
        fmt=marker,
        label=label,
    )
axes.axvline(0.5, color="C2", linestyle=":")
axes.set_yticks(range(3), MODEL_NAMES[1:])
axes.set(xlabel="held-out accuracy", xlim=(0.25, 0.75), ylim=(2.5, -0.5))
axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
plt.show()

# %% [markdown]
# With shuffled folds all three models beat random guessing, the dotted line,
# and they tie again. LoRA lowers the training loss in every fold, but its
# held-out accuracy stays at that of the probe it started from. Naive Bayes
# scores less than in the earlier lab, which had more passages and longer ones.
# Changing the folds moves accuracy by more than ten points, while changing the
# model moves it by a few at most.
#
# Pretraining supplies features, but it cannot supply more presidents. Our
# experiment does not show that LoRA is useless: we adapted one block, for three
# epochs, on a few hundred passages. It shows why to **run the cheap baseline
# first, on the split that matches how the model will be used**. Here 66 million
# pretrained parameters gave no measurable gain over counting words.
#
# ## Further experiments {#further-experiments}
#
# The assertions describe the run above, so expect to break some.
#
# - Remove the position embeddings from `TinyClassifier`. Why can no amount of
#   training make up for them?
# - Initialize both `A` and `B` to zero. Which gradients vanish?
# - Predict the era instead of the party, with
#   `evaluate_models(np.isin(speakers, presidents[7:]), speaker_folds)`. Does
#   pretraining help with that label?
# - Tune LoRA's learning rate and rank by grouped cross-validation *inside* each
#   training fold. Give the probe's regularization the same treatment.
# - With a GPU, use every passage at full length and adapt all six blocks. Why
#   can the activations no longer be cached?
#
# ## Sources
#
# - Hu et al., [LoRA: Low-Rank Adaptation of Large Language Models](https://arxiv.org/abs/2106.09685)
#   (2021): the method, compared with full fine-tuning on much larger models.
# - Sanh et al., [DistilBERT, a distilled version of BERT](https://arxiv.org/abs/1910.01108)
#   (2019): how our encoder was distilled from BERT during pretraining.
