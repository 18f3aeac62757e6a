"""-config: SystemDS's file of settings."""

import pytest
from harness import Ferry

PRECISION = "sysds.floating.point.precision"
SHOW = ("-config", "c.xml", "-s", "print(sum(matrix(0.1, 1, 1)))")
SINGLE, DOUBLE = "0.10000000149011612\n", "0.1\n"


def setting(value: str) -> str:
    return f"<{PRECISION}>{value}</{PRECISION}>"


def test_one_line_names_the_settings_that_are_ignored(ferry: Ferry) -> None:
    (ferry.folder / "c.xml").write_text(
        f"<root><a.b>1</a.b>{setting('single')}<c/><a.b>2</a.b></root>"
    )
    note = "ferry: note: ignoring these settings in c.xml: "
    done = ferry.call(*SHOW)
    assert (done.stdout, done.stderr) == (SINGLE, f"{note}a.b, c\n")
    done = ferry.call("--precision", "double", *SHOW)
    assert (done.stdout, done.stderr) == (DOUBLE, f"{note}a.b, {PRECISION}, c\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_all_the_ways_of_writing_xml(ferry: Ferry, encoding: str) -> None:
    value = "\r\n\ts&#105;<!-- double -->n&#x67;<![CDATA[le]]> "
    document = f"""<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r
        <!-- é {setting("double")} --> <!DOCTYPE root SYSTEM "a>b.dtd">\r
        <root a='/>' b = "&lt;"><!--{setting("double")}--><group>\r
        <{PRECISION} note="double">{value}</{PRECISION} ></group></root><!-- end -->"""
    (ferry.folder / "c.xml").write_bytes(document.encode(encoding))
    done = ferry.call(*SHOW)
    assert (done.stdout, done.stderr) == (SINGLE, "")


def test_no_settings(ferry: Ferry) -> None:
    (ferry.folder / "c.xml").write_text("<root>\n</root>\n")
    done = ferry.call(*SHOW)
    assert (done.stdout, done.stderr) == (DOUBLE, "")


MALFORMED = {
    "": "c.xml:1: expected XML",
    f"{PRECISION}=single": "c.xml:1: expected XML",
    "<root>\r\n<a>1</b></root>": "c.xml:2: expected </a>, not </b>",
    "<root>\r<a>\r1": "c.xml:2: <a> is never closed",
    "<root><a": "the file ends inside a tag",
    "<root><a <b/></root>": "expected > to end the tag",
    "<root a=1/>": "expected a value in quotes",
    "<root>\n<!-- \n</root>": "c.xml:2: a comment has no closing -->",
    "<root>a & b</root>": "write it as &amp;",
    "<root>&#0;</root>": "begins no entity",
    "<a/><b/>": "follows the root element",
    "<!DOCTYPE r [<!ENTITY e 'x'>]><r/>": "a DOCTYPE that has definitions",
    "<a>" * 65: "nested more than 64 deep",
    f"<{'a' * 256}/>": "longer than 255 bytes",
    f"<r>\n{setting('&lt;half&gt;')}</r>": f":2: {PRECISION} takes single or double, not '<half>'",
    f"<r>{setting('single')}{setting('double')}</r>": "both single and double",
    "<r>\0</r>": "is not text",
    " " * (2**20 + 1): "too large",
}


def test_malformed_files(ferry: Ferry) -> None:
    assert "cannot open c.xml" in ferry.fail("x = 1", "-config", "c.xml")
    assert "is a folder" in ferry.fail("x = 1", "-config", ".")
    for document, message in MALFORMED.items():
        (ferry.folder / "c.xml").write_bytes(document.encode())
        assert message in ferry.fail("x = 1", "-config", "c.xml")
