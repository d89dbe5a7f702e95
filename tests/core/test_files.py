import pytest
from hypothesis import given
from hypothesis import strategies as st

from gen_tasks.core.files import read_user_text

TEXTS = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r\ufeff"), max_size=60)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def read_back(data):
        file = tmp_path_factory.getbasetemp() / "saved.txt"
        file.write_bytes(data)
        return read_user_text(file)

    return read_back


@given(text=TEXTS, encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_any_text_reads_back_however_unlike_prose_it_is(saved, text, encoding):
    assert saved(text.encode(encoding)) == text


def test_a_stray_zero_does_not_make_it_utf16(saved):
    assert saved("title\nMüller\0 \n".encode()) == "title\nMüller\0 \n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_table_reads_back_without_a_mark(saved, encoding, end):
    text = "title;gross_pay\nMüller’s €;5\xa0000,00\n"
    assert saved(text.replace("\n", end).encode(encoding)) == text
