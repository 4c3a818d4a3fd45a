"""Writers for text from one page that is shown on another."""

from markupsafe import Markup

from mkcourse.bibliography import Cluster
from mkcourse.views.writers.base import TextWriter, Writer


class QuotingWriter(Writer):
    """Leaves citations unlinked, since the quoted works are not in this page's reference list."""

    def cite(self, cluster: Cluster) -> Markup:
        return self.cite_unlinked(cluster)


class PreviewWriter(TextWriter):
    """Writes a pop-up preview, which has math and pictures but no links."""

    write_formula = Writer.write_formula
    write_url = Writer.write_url
