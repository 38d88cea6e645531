import copy

from modiste.errors import BadFileError


def test_an_error_can_be_rebuilt_in_another_process():
    error = copy.deepcopy(BadFileError("a.csv", "is wrong.", row=3))
    assert (type(error), str(error), error.row) == (BadFileError, "a.csv, row 3: is wrong.", 3)
