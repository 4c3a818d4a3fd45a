site_name: Coincidences
site_description: A short course on why unlikely things keep happening.
# site_url: https://example.org/my-course/  # the workflow fills this in for GitHub Pages

theme:
  name: material

hooks:
  - hooks/course.py

# Pages follow the order of their files, unless you add `nav:`.

# mkcourse's settings, all optional:
# extra:
#   course:
#     term_start: 2027-09-06  # dates the weeks, and `release: week 2 Fri 17:00` in any page
#     timezone: Europe/Berlin
#     publish_solutions: true
