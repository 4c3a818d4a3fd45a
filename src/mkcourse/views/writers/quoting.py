"""Writers for text from one page that is shown on another."""

from mkcourse.views.writers.base import TextWriter, Writer


class QuotingWriter(Writer):
    """Leaves citations unlinked, since the quoted works are not in this page's reference list."""

    links_citations = False


class PreviewWriter(TextWriter):
    """Writes a pop-up preview, which has math and pictures but no links."""

    write_formula = Writer.write_formula
    write_url = Writer.write_url
