import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from walkon.formats.numerals import plain_table
from walkon.motion.inbetweens import between_poses


def test_poses_between_others_turn_evenly_the_short_way():
    (a, b), shares = (Rotation.random(500, random_state=seed) for seed in (1, 2)), np.linspace(0, 1, 500)
    each = np.arange(500)
    found = between_poses(a.as_quat()[:, None], each, b.as_quat()[:, None], each, shares)[:, 0]
    exact = a * Rotation.from_rotvec((a.inv() * b).as_rotvec() * shares[:, None])
    assert (exact.inv() * Rotation.from_quat(found)).magnitude().max() < 5e-6
    np.testing.assert_allclose(np.linalg.norm(found, axis=1), 1, atol=3e-6)


@given(
    st.lists(
        st.text("0123456789.-eE+", min_size=1, max_size=7) | st.floats(-1e3, 1e3).map(repr), min_size=2, max_size=2
    )
)
def test_a_plain_table_is_read_as_python_reads_it_or_not_at_all(words):
    assert plain_table("1.5 -2e-3\n\n.25 3.", 2, 2).tolist() == [[1.5, -0.002], [0.25, 3.0]]
    if (table := plain_table(" ".join(words), 1, 2)) is not None:
        np.testing.assert_allclose(table[0], [float(word) for word in words], rtol=1e-15)
