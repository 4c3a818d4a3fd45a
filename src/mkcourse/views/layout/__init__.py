"""What stands around a page's own text: header and foot, contents, references and cards."""
