"""Writers for one page's words, shown on another."""

from markupsafe import Markup

from mkcourse.bibliography import Cluster
from mkcourse.views.writers.base import TextWriter, Writer


class QuotingWriter(Writer):
    """The works that these words cite are not in this page's list of references."""

    def cite(self, cluster: Cluster) -> Markup:
        return self.cite_unlinked(cluster)


class PreviewWriter(TextWriter):
    """Math and pictures, but no links."""

    write_formula = Writer.write_formula
    write_url = Writer.write_url
