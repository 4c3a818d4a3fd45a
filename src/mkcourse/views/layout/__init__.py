"""What surrounds a page's own text: header and footer, contents, references and cards."""
