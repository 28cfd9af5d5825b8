from contextlib import suppress

import pytest

from fuzzing.parsers import FINDINGS, PARSERS, parse, seeds_of
from walkon import WalkonError


@pytest.mark.parametrize("kind", PARSERS)
def test_each_parser_reads_its_seeds(kind, tmp_path):
    assert seeds_of(kind)
    for seed in seeds_of(kind):
        parse(kind, seed.read_bytes(), tmp_path)


@pytest.mark.parametrize("path", sorted(FINDINGS.iterdir()), ids=lambda path: path.name)
def test_what_once_broke_a_parser_is_read_or_refused(path, tmp_path):
    with suppress(WalkonError):
        parse(path.name.partition(".")[2], path.read_bytes(), tmp_path)
