"""Tables as spreadsheets save them."""

import numpy as np
import pytest

from fuzzing.parsers import SEEDS
from walkon.errors import InputError
from walkon.formats.gait_csv import read_gait_csv
from walkon.formats.sailing_log import read_log

LOG = (SEEDS / "yacht.log.csv").read_text()


@pytest.mark.parametrize("above", ["sep=,\n", "Sunday's race,,,\n,,,\n", "# by the logger\n", "Values, roll\n"])
def test_a_log_may_have_titles_above_its_header(above, tmp_path):
    (path := tmp_path / "log.csv").write_text(above + LOG)
    assert np.array_equal(read_log(path, 8), read_log(SEEDS / "yacht.log.csv", 8))


def test_a_spreadsheets_error_in_the_first_column_is_not_taken_for_a_comment(tmp_path):
    (path := tmp_path / "walk.csv").write_text((SEEDS / "series.gait.csv").read_text().replace("\n0.02,", "\n#DIV/0!,"))
    with pytest.raises(InputError, match="line 3: '#DIV/0!' is not a number"):
        read_gait_csv(path)
