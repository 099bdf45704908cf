import random

import pytest

from regfuncs.output.text import distinct_labels


@pytest.mark.parametrize("most", [12, 24, 32])
def test_labels_are_cut_to_fit_and_differ_if_their_texts_do(most):
    rng = random.Random(most)
    for _ in range(200):
        texts = ["".join(rng.choices(["service ", "of", "a", "1"], k=rng.randint(1, 14))) for _ in range(30)]
        shown = distinct_labels(texts, most)
        assert len(set(shown)) == len(set(texts)) and max(map(len, shown)) <= most
