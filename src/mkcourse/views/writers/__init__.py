"""A writer turns rendered parts into HTML, with one method for each kind of node.

Writer              base.py       HTML that needs no script
  ExerciseWriter    ../learner/   a slide, with an editor for each exercise
    LearnerWriter   ../learner/   a page with glossary links and stored answers
  QuotingWriter     quoting.py    text quoted from another page, as in the schedule
  TextWriter        base.py       no links: contents, summaries
    SearchWriter    ../search.py  the same, for search
    PreviewWriter   quoting.py    no links, but math and pictures: a term's definition
  PortableWriter    portable.py   for use away from the site
    AnkiWriter, JupyterWriter
"""
