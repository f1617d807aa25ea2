import numpy as np
import pytest
import torch
from transformers import get_linear_schedule_with_warmup

from alqa.core.errors import InputError
from alqa.core.settings import Training
from alqa.tasks.neural import training
from alqa.tasks.neural.batches import in_batches, shuffled

LENGTHS = np.random.default_rng(0).integers(20, 500, 403)
SEQUENCES = [range(length) for length in LENGTHS]
POINTS = torch.randn(20, 4, generator=torch.Generator().manual_seed(0))


def test_training_batches_hold_each_row_once_with_little_padding_in_random_order():
    rng = np.random.default_rng(0)
    epoch, next_epoch = shuffled(LENGTHS, 8, rng), shuffled(LENGTHS, 8, rng)
    assert sorted(np.concatenate(epoch)) == list(range(len(LENGTHS)))
    longest = [LENGTHS[rows].max() for rows in epoch]
    assert np.dot(longest, [len(rows) for rows in epoch]) < 1.15 * LENGTHS.sum()
    assert abs(np.corrcoef(longest, range(len(epoch)))[0, 1]) < 0.4
    assert len({frozenset(rows) for rows in epoch} & {frozenset(rows) for rows in next_epoch}) < 5


def test_inference_batches_stay_within_their_tokens():
    batches = [rows for rows, _ in in_batches(len, SEQUENCES, "fp32", "test", 450)]
    assert sorted(np.concatenate(batches)) == list(range(len(LENGTHS)))
    assert all(len(rows) == 1 or len(rows) * LENGTHS[rows].max() <= 450 for rows in batches)


def test_inference_that_runs_out_of_memory_goes_on_with_smaller_batches():
    def infer(batch):
        if len(batch) * max(map(len, batch)) > memory:
            raise torch.OutOfMemoryError
        return [len(each) for each in batch]

    memory = 1000
    rows, results = zip(*in_batches(infer, SEQUENCES, "fp32", "test", 8000), strict=True)
    assert sorted(np.concatenate(rows)) == list(range(len(LENGTHS)))
    assert np.array_equal(np.concatenate(results), LENGTHS[np.concatenate(rows)])
    memory = 400
    with pytest.raises(torch.OutOfMemoryError):
        list(in_batches(infer, SEQUENCES, "fp32", "test", 8000))


def test_training_that_runs_out_of_memory_takes_the_same_steps_in_parts():
    terms = np.arange(1, 21)

    def weights_after(most_rows):
        torch.manual_seed(0)
        model = torch.nn.Linear(4, 1)

        def loss_of(rows):
            if len(rows) > most_rows:
                raise torch.OutOfMemoryError
            return model(POINTS[rows.repeat(terms[rows])]).square().mean()

        settings = Training(batch_size=7, learning_rate=0.1)
        training.train(model, loss_of, LENGTHS[:20], settings, "fp32", 0, None, terms)
        return model.weight

    torch.testing.assert_close(weights_after(2), weights_after(7))
    with pytest.raises(torch.OutOfMemoryError):
        weights_after(0)


@pytest.mark.parametrize(
    ("most_tokens", "sizes"), [(700, [7]), (699, [4, 3]), (250, [2, 2, 2, 1]), (50, [1] * 7)]
)
def test_a_batch_of_too_many_tokens_makes_the_same_step_in_parts(most_tokens, sizes):
    def step(**limit):
        torch.manual_seed(0)
        model, seen = torch.nn.Linear(4, 1), []

        def loss_of(rows):
            seen.extend([len(rows)] * model.training)
            return model(POINTS[rows]).square().mean()

        settings = Training(epochs=3, batch_size=7, learning_rate=0.1)
        lengths = np.array([100] + [90] * 6)
        training.train(model, loss_of, lengths, settings, "fp32", 0, None, **limit)
        return model.weight, seen

    weights, seen = step(most_tokens=most_tokens)
    assert seen == sizes * 3
    torch.testing.assert_close(weights, step()[0])


def trained(resume=None, stop_after=None):
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(4, 8), torch.nn.Dropout(0.5), torch.nn.Linear(8, 1))
    steps = []

    def loss_of(rows):
        if len(steps) == stop_after:
            raise TimeoutError
        steps.extend([rows] * model.training)
        return model(POINTS[rows]).square().mean()

    settings = Training(epochs=3, batch_size=4, learning_rate=0.01)
    training.train(model, loss_of, LENGTHS[:20], settings, "fp32", 7, resume)
    return torch.nn.utils.parameters_to_vector(model.parameters()), len(steps)


def test_a_resumed_training_equals_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "SAVE_EVERY_SECONDS", 0)
    with pytest.raises(TimeoutError):
        trained(tmp_path / "state", stop_after=7)
    resumed, steps = trained(tmp_path / "state")
    assert steps == 15 - 7
    assert torch.equal(resumed, trained()[0])


@pytest.mark.parametrize(("min_updates", "updates"), [(0, 6), (6, 6), (7, 7), (30, 30)])
def test_too_few_updates_are_made_up_by_further_epochs(min_updates, updates):
    model, seen = torch.nn.Linear(4, 1), []

    def loss_of(rows):
        seen.extend([rows] * model.training)
        return model(POINTS[rows]).mean()

    settings = Training(epochs=2, batch_size=7, min_updates=min_updates)
    training.train(model, loss_of, LENGTHS[:20], settings, "fp32", 0, None)
    assert len(seen) == updates
    assert np.bincount(np.concatenate(seen[: updates // 3 * 3])).tolist() == [updates // 3] * 20


def test_the_rate_decays_linearly_from_its_full_value():
    # With a constant gradient, each step of Adam moves a weight by that step's learning rate.
    model = torch.nn.Linear(1, 1)
    before = model.bias.item()
    settings = Training(epochs=4, learning_rate=0.1)
    training.train(model, lambda rows: model.bias.sum(), np.ones(1), settings, "fp32", 0, None)
    assert before - model.bias.item() == pytest.approx(0.1 + 0.075 + 0.05 + 0.025, abs=1e-5)


@pytest.mark.parametrize(("warmup", "rising"), [(0, 0), (0.1, 3), (0.5, 13), (1, 25)])
def test_the_warm_up_is_that_of_transformers(warmup, rising):
    ours, theirs = torch.nn.Linear(1, 1), torch.zeros(1, requires_grad=True)
    torch.nn.init.zeros_(ours.bias)
    seen = []

    def loss_of(rows):
        seen.append(ours.bias.item())
        return ours.bias.sum()

    settings = Training(epochs=25, learning_rate=0.1, warmup=warmup)
    training.train(ours, loss_of, np.ones(1), settings, "fp32", 0, None)

    optimizer = torch.optim.Adam([theirs], lr=0.1)
    schedule = get_linear_schedule_with_warmup(optimizer, rising, 25)
    theirs.grad = torch.ones(1)
    for after in seen[1:]:
        optimizer.step()
        schedule.step()
        assert after == pytest.approx(theirs.item(), abs=1e-5)
    assert len(seen) == 26


@pytest.mark.parametrize("epochs", [1, 5])
def test_a_training_that_diverges_even_in_its_last_step_is_refused(epochs):
    model = torch.nn.Linear(1, 1)
    settings = Training(epochs=epochs, learning_rate=3e5)
    with pytest.raises(InputError, match=r"not finite.*training\.learning_rate, which is 300000"):
        training.train(
            model, lambda _: -model.bias.exp().sum(), np.ones(1), settings, "fp32", 0, None
        )
